import { memoryOf, writtenArrays } from '../ir/aliases.js';
import { ELEMENTS } from '../ir/elements.js';
import type { KernelIR } from '../ir/nodes.js';

export const READ = 0;
export const WRITE = 1;
export const ATOMIC = 2;
export type Access = typeof READ | typeof WRITE | typeof ATOMIC;

/** An earlier access that nothing orders before the present one. */
export interface Conflict {
  readonly thread: number;
  readonly site: number;
}

/** Records are kept in pages that are made on first touch, so a large buffer costs only what is used of it. */
const PAGE_BITS = 10;
const PAGE_CELLS = 1 << PAGE_BITS;

/** What has been done to one memory, whichever array named it. */
interface History {
  /** Shared memory is new for each group. */
  readonly perGroup: boolean;
  /** For each kind of access, then page: a cell's thread number plus one, and its phase and site in one number. */
  readonly pages: readonly (Float64Array | undefined)[][];
}

/**
 * Finds accesses that no barrier orders. It relies on the interpreter's order: groups run one after another,
 * and between two barriers so do threads. An access that is unordered with the present one then stays so
 * with all that a newer one would be, and one record of each kind per cell finds every race.
 */
export class RaceDetector {
  /** Threads are numbered in the order in which they start. */
  thread = 0;
  readonly #siteCount: number;
  readonly #histories: (History | undefined)[];
  /** Aliases may differ in element type: a cell is the smallest of their elements. */
  readonly #cellsPerElement: number[];
  #groupStart = 0;
  #phaseStart = 0;

  constructor(ir: KernelIR, siteCount: number) {
    const written = writtenArrays(ir);
    const cellBytes = ir.arrays.map(({ element }) => ELEMENTS[element].bytes);
    const histories = ir.arrays.map(({ space }, array) => {
      const memory = memoryOf(ir, array);
      cellBytes[memory] = Math.min(cellBytes[memory]!, cellBytes[array]!);
      return written.has(array) && space !== 'local'
        ? { perGroup: space === 'shared', pages: [[], [], []] }
        : undefined;
    });
    this.#siteCount = siteCount;
    this.#histories = ir.arrays.map((_, array) => histories[memoryOf(ir, array)]);
    this.#cellsPerElement = ir.arrays.map(
      ({ element }, array) => ELEMENTS[element].bytes / cellBytes[memoryOf(ir, array)]!,
    );
  }

  startGroup(firstThread: number): void {
    this.#groupStart = firstThread;
    this.#phaseStart = 0;
  }

  passBarrier(): void {
    this.#phaseStart += this.#siteCount;
  }

  /** `repeats` says that a write left the element as it was: that does not race with the write before it. */
  record(array: number, index: number, access: Access, site: number, repeats: boolean): Conflict | undefined {
    const history = this.#histories[array];
    if (!history) return undefined;
    const cells = this.#cellsPerElement[array]!;
    for (let cell = index * cells; cell < (index + 1) * cells; cell++) {
      const pageNumber = Math.floor(cell / PAGE_CELLS);
      const slot = 2 * (cell & (PAGE_CELLS - 1));
      for (let other = READ; other <= ATOMIC; other++) {
        let page = history.pages[other]![pageNumber];
        if (page && this.#isUnordered(page, slot, history.perGroup)) {
          if (other === access && (access !== WRITE || repeats)) continue;
          return { thread: page[slot]! - 1, site: page[slot + 1]! % this.#siteCount };
        }
        if (other !== access) continue;
        page ??= history.pages[other]![pageNumber] = new Float64Array(2 * PAGE_CELLS);
        page[slot] = this.thread + 1;
        page[slot + 1] = this.#phaseStart + site;
      }
    }
    return undefined;
  }

  #isUnordered(page: Float64Array, slot: number, perGroup: boolean): boolean {
    const thread = page[slot]! - 1;
    if (thread < this.#groupStart) return thread >= 0 && !perGroup;
    return thread !== this.thread && page[slot + 1]! >= this.#phaseStart;
  }
}
