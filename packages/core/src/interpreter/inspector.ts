import { NO_INDEX } from '../ir/arrays.js';
import type { LanewiseError } from '../errors.js';
import type { Atomic, Load, Store } from '../ir/nodes.js';
import { errorAt, quoteSource } from '../ir/source.js';
import type { Program } from './assemble.js';
import type { Grid } from './grid.js';
import { RaceDetector, type Conflict } from './races.js';

type MemoryAccess = Load | Store | Atomic;

const VERBS: Readonly<Record<MemoryAccess['kind'], string>> = {
  load: 'reads',
  store: 'writes',
  atomic: 'atomically updates',
};

/** What a strict run adds: it watches for races, and words each fault. A `site` is an instruction's number. */
export class Inspector {
  readonly races: RaceDetector;
  readonly #program: Program;
  readonly #grid: Grid;

  constructor(program: Program, grid: Grid) {
    this.races = new RaceDetector(program.ir, program.sites.length);
    this.#program = program;
    this.#grid = grid;
  }

  outOfBounds(site: number, index: number, length: number): LanewiseError {
    const access = this.#program.sites[site] as MemoryAccess;
    const shift = this.#shiftOf(access);
    let place =
      index === NO_INDEX ? 'an index that is fractional, NaN or past 32 bits' : `index ${index >> shift}`;
    if (shift > 0 && index < 0) place = 'an index that is negative, fractional, NaN or past 30 bits';
    return errorAt(
      'out-of-bounds',
      `Out of bounds: the thread at ${this.#grid.describe(this.races.thread)} ${VERBS[access.kind]} ${place} of ` +
        `${this.#nameOf(access)}, whose length is ${length >> shift}. Test the index first, or launch fewer threads.`,
      access.at,
    );
  }

  race(site: number, index: number, conflict: Conflict): LanewiseError {
    const access = this.#program.sites[site] as MemoryAccess;
    const other = this.#program.sites[conflict.site] as MemoryAccess;
    const { groupSize } = this.#grid;
    const sameGroup = Math.floor(conflict.thread / groupSize) === Math.floor(this.races.thread / groupSize);
    const what = other.array === access.array ? 'it' : `the same bytes through ${this.#nameOf(other)}`;
    const advice = sameGroup
      ? 'Put a barrier() between the two, or make both atomic.'
      : 'Nothing orders different groups: make both atomic, or write to another buffer, or use two launches.';
    return errorAt(
      'data-race',
      `Data race: the thread at ${this.#grid.describe(this.races.thread)} ${VERBS[access.kind]} index ${index >> this.#shiftOf(access)} of ` +
        `${this.#nameOf(access)}, and the thread at ${this.#grid.describe(conflict.thread)} ${VERBS[other.kind]} ` +
        `${what}. ${advice}\n  the other access is in ${quoteSource(other.at)}`,
      access.at,
    );
  }

  /** From words to the elements that the kernel's author counts. */
  #shiftOf({ array }: MemoryAccess): number {
    return this.#program.ir.arrays[array]!.pairs ? 1 : 0;
  }

  #nameOf({ array }: MemoryAccess): string {
    const { space, name } = this.#program.ir.arrays[array]!;
    return `${space === 'shared' || space === 'local' ? `${space} array` : space} ${JSON.stringify(name)}`;
  }
}
