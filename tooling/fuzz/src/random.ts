/** A thing to make, and how often. A weight of 0 or `false` rules it out. */
export type Choice<T> = readonly [weight: number | false, make: () => T];

/** A seeded source of choices. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x2c1b3c6d);
  }

  /** Any i32. */
  word(): number {
    const state = (this.#state = (this.#state + 0x9e3779b9) | 0);
    const mixed = Math.imul(state ^ (state >>> 16), 0x45d9f3b);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d);
    return again ^ (again >>> 16);
  }

  fraction(): number {
    return (this.word() >>> 0) / 2 ** 32;
  }

  /** Both ends are included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<const T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)]!;
  }

  choose<T>(...choices: readonly Choice<T>[]): T {
    let ticket = this.fraction() * choices.reduce((sum, [weight]) => sum + Number(weight), 0);
    return choices.find(([weight]) => (ticket -= Number(weight)) < 0)![1]();
  }

  shuffled<T>(items: readonly T[]): T[] {
    const keyed = items.map((item) => ({ item, key: this.fraction() }));
    return keyed.toSorted((a, b) => a.key - b.key).map(({ item }) => item);
  }

  several<T>(low: number, high: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index));
  }
}
