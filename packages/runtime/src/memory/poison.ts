import type { LanewiseError } from '@lanewise/core';

interface Range {
  readonly start: number;
  readonly end: number;
  readonly cause: LanewiseError;
  /** Lower is earlier. */
  readonly order: number;
}

/** The bytes of an allocation that failures left without a value, as sorted and disjoint ranges. */
export class Poison {
  readonly #ranges: Range[] = [];
  #failures = 0;

  /** What is poisoned in any of them. */
  static union(original: Poison, ...others: readonly Poison[]): Poison {
    const copy = new Poison();
    for (const range of original.#ranges) copy.#ranges.push(range);
    copy.#failures = original.#failures;
    for (const other of others)
      for (const { start, end, cause } of other.#ranges) copy.add(start, end, cause);
    return copy;
  }

  causeWithin(start: number, end: number): LanewiseError | undefined {
    let first: Range | undefined;
    const [from, to] = this.#overlapping(start, end);
    for (let i = from; i < to; i++)
      if (!first || this.#ranges[i]!.order < first.order) first = this.#ranges[i];
    return first?.cause;
  }

  causesWithin(start: number, end: number): LanewiseError[] {
    return this.#ranges.slice(...this.#overlapping(start, end)).map(({ cause }) => cause);
  }

  /** Bytes that are poisoned already keep their first cause. */
  add(start: number, end: number, cause: LanewiseError): void {
    const order = this.#failures++;
    const [from, to] = this.#overlapping(start, end);
    let open = end;
    for (let i = to - 1; i >= from - 1; i--) {
      const gap = i >= from ? this.#ranges[i]!.end : start;
      if (gap < open) this.#ranges.splice(i + 1, 0, { start: gap, end: open, cause, order });
      if (i >= from) open = this.#ranges[i]!.start;
    }
  }

  clear(start: number, end: number): void {
    const [from, to] = this.#overlapping(start, end);
    if (from === to) return;
    const ends = [
      { ...this.#ranges[from]!, end: start },
      { ...this.#ranges[to - 1]!, start: end },
    ];
    this.#ranges.splice(from, to - from, ...ends.filter((range) => range.start < range.end));
  }

  #overlapping(start: number, end: number): [from: number, to: number] {
    let from = 0;
    for (let above = this.#ranges.length; from < above;) {
      const middle = (from + above) >> 1;
      if (this.#ranges[middle]!.end <= start) from = middle + 1;
      else above = middle;
    }
    let to = from;
    while (start < end && to < this.#ranges.length && this.#ranges[to]!.start < end) to++;
    return [from, to];
  }
}
