import { ALIGNMENT, type Slice } from './slice.js';

const CLASSES_PER_DOUBLING = 8;
/** A class mixes nearby sizes, so a search looks at a few of its slices and then moves up. */
const TRIES_PER_CLASS = 8;

function classOf(size: number): number {
  const units = size / ALIGNMENT;
  if (units >= 2 ** 31) return 24 * CLASSES_PER_DOUBLING + classOf(size / 2 ** 24);
  if (units < CLASSES_PER_DOUBLING) return units | 0;
  const dropped = 28 - Math.clz32(units);
  return dropped * CLASSES_PER_DOUBLING + (units >> dropped);
}

/** Free slices by size class. No operation takes longer when there are more of them. */
export class FreeLists {
  readonly #heads: (Slice | undefined)[] = [];

  add(slice: Slice): void {
    const index = classOf(slice.size);
    while (this.#heads.length <= index) this.#heads.push(undefined);
    slice.isFree = true;
    slice.next = this.#heads[index];
    if (slice.next) slice.next.previous = slice;
    this.#heads[index] = slice;
  }

  remove(slice: Slice): void {
    if (slice.previous) slice.previous.next = slice.next;
    else this.#heads[classOf(slice.size)] = slice.next;
    if (slice.next) slice.next.previous = slice.previous;
    slice.previous = slice.next = undefined;
    slice.isFree = false;
  }

  /** Removes a slice of `least` to `most` bytes, from the lowest class that has one. */
  take(least: number, most = Infinity): Slice | undefined {
    const last = most === Infinity ? this.#heads.length - 1 : classOf(most);
    for (let index = classOf(least); index <= last; index++) {
      let slice = this.#heads[index];
      for (let tries = 0; slice && tries < TRIES_PER_CLASS; tries++, slice = slice.next) {
        if (slice.size < least || slice.size > most) continue;
        this.remove(slice);
        return slice;
      }
    }
    return undefined;
  }
}
