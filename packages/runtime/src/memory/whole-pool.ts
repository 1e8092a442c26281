import { FreeLists } from './free-lists.js';
import { Slice, type Pool, type Storage } from './slice.js';

/** Gives each allocation a block of its own, and keeps released blocks for requests of about their size. */
export class WholePool implements Pool {
  readonly #storage: Storage;
  readonly #slack: number;
  readonly #free = new FreeLists();
  /** Released longest ago first. */
  readonly #spare = new Set<Slice>();
  #spareBytes = 0;
  #usedBytes = 0;
  #peakUsedBytes = 0;

  /** A block serves a request when it is at most `slack` times as large. */
  constructor(storage: Storage, slack: number) {
    this.#storage = storage;
    this.#slack = slack;
  }

  reuse(size: number): Slice | undefined {
    const slice = this.#free.take(size, size * this.#slack);
    if (!slice) return undefined;
    this.#spare.delete(slice);
    this.#spareBytes -= slice.size;
    return this.#lend(slice);
  }

  grow(size: number): Slice | undefined {
    // Spare blocks are worth keeping only up to what the program has ever used at once.
    for (const slice of this.#spare) {
      if (this.#spareBytes <= this.#peakUsedBytes || !slice.isIdle) break;
      this.#drop(slice);
    }
    const memory = this.#storage.allocate(size);
    if (memory === undefined) return undefined;
    return this.#lend(new Slice(this, memory, 0, size, !this.#storage.allocatesZeros));
  }

  release(slice: Slice): void {
    this.#usedBytes -= slice.size;
    this.#spareBytes += slice.size;
    this.#spare.add(slice);
    this.#free.add(slice);
  }

  trim(busyToo: boolean): void {
    for (const slice of this.#spare) if (busyToo || slice.isIdle) this.#drop(slice);
    this.#peakUsedBytes = this.#usedBytes;
  }

  #lend(slice: Slice): Slice {
    this.#usedBytes += slice.size;
    this.#peakUsedBytes = Math.max(this.#peakUsedBytes, this.#usedBytes);
    return slice;
  }

  #drop(slice: Slice): void {
    this.#free.remove(slice);
    this.#spare.delete(slice);
    this.#spareBytes -= slice.size;
    this.#storage.release(slice);
  }
}
