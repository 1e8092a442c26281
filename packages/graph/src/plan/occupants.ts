import type { Allocation, View } from '@lanewise/runtime/internal';

interface Occupant {
  readonly view: View;
  readonly index: number;
}

/** Finds which of some views share memory with another, quickly even if all are parts of one buffer. */
export class Occupants {
  /** Each list is in the order of the bytes. */
  readonly #byAllocation = new Map<Allocation, Occupant[]>();

  constructor(views: readonly View[]) {
    views.forEach((view, index) => {
      if (view.start < view.end && !this.#byAllocation.get(view.allocation)?.push({ view, index }))
        this.#byAllocation.set(view.allocation, [{ view, index }]);
    });
    for (const list of this.#byAllocation.values()) list.sort((a, b) => a.view.start - b.view.start);
  }

  /** The later index of two that overlap, if any do. */
  get clash(): number | undefined {
    for (const list of this.#byAllocation.values()) {
      const at = list.findIndex(({ view }, i) => i > 0 && view.start < list[i - 1]!.view.end);
      if (at > 0) return Math.max(list[at - 1]!.index, list[at]!.index);
    }
    return undefined;
  }

  /** There must be no clash. */
  meeting({ allocation, start, end }: View): Occupant[] {
    const list = this.#byAllocation.get(allocation) ?? [];
    let [first, past] = [0, list.length];
    while (first < past) {
      const middle = (first + past) >> 1;
      if (list[middle]!.view.end <= start) first = middle + 1;
      else past = middle;
    }
    while (past < list.length && list[past]!.view.start < end) past++;
    return list.slice(first, past);
  }
}
