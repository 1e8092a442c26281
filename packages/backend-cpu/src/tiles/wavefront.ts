/**
 * Orders the bands of consecutive commands so that each runs soon after those that it depends on.
 *
 * In the first phase, each task takes a stretch of the grid, and every band there that depends on no other task. Later
 * commands reach less far, which leaves a wedge at each seam. The tasks of the second phase take those.
 */
import { inPieces, type Steps } from '@lanewise/core/stepwise';
import type { Region } from '@lanewise/runtime';
import type { Address } from '../commands/batch-encoder.js';
import type { Band, Bands } from './bands.js';
import { BAND_BYTES, LIVE_BYTES } from './sizes.js';

export interface Banded extends Bands {
  readonly regions: readonly Region<Address>[];
}

export interface Wavefront {
  /** How many of the commands it runs. */
  readonly depth: number;
  /** A table for each, as `addon/commands.h` describes it. */
  readonly phases: readonly Uint32Array[];
}

/** The ledger's grain. Bands that share a cell are ordered as if they shared a byte. */
const CELL_BYTES = BAND_BYTES / 32;
/** A longer stretch loses less at its seams, but keeps its worker from other streams for longer. */
const STRETCH_BYTES = 8 * LIVE_BYTES;
/** So that others can make up for a slow core. */
const LEAST_TASKS_PER_WORKER = 3;

const BANDS_PER_STEP = 256;

/** An owner is `NOBODY`, or counts up through each phase's tasks and then one that stands for several of them. */
const NOBODY = 0;

/** When and where a band runs. Its time is the part of the grid that the first command has passed by then. */
interface Slot {
  readonly owner: number;
  readonly time: number;
}

interface Piece extends Slot {
  readonly command: number;
  readonly band: Band;
}

/** A slot for each cell. */
interface Column {
  readonly owners: Int32Array;
  readonly times: Float64Array;
}

function cellAt(byte: number): number {
  return (byte / CELL_BYTES) | 0;
}

/** For each cell of memory, the last who wrote it, and the last who touched it. */
class Ledger {
  readonly #several: number;
  /** Where each region starts, in bytes from the first cell. */
  readonly #starts = new Map<Region<Address>, number>();
  readonly #writers: Column;
  readonly #users: Column;

  constructor(regions: ReadonlySet<Region<Address>>, tasks: number) {
    this.#several = tasks + 1;
    // Regions that overlap share their cells, and others share none.
    let [cells, origin, end] = [0, 0, 0];
    for (const region of [...regions].toSorted((a, b) => a.memory + a.offset - (b.memory + b.offset))) {
      const start = region.memory + region.offset;
      if (start >= end) origin = start - cells * CELL_BYTES;
      end = Math.max(end, start + region.bytes);
      cells = Math.ceil((end - origin) / CELL_BYTES);
      this.#starts.set(region, start - origin);
    }
    const column = (): Column => ({ owners: new Int32Array(cells), times: new Float64Array(cells) });
    [this.#writers, this.#users] = [column(), column()];
  }

  /** The latest of the bands that this one must follow. */
  before({ extents }: Band, regions: Banded['regions']): Slot {
    const slot = { owner: NOBODY, time: 0 };
    for (const { buffer, start, end, writes } of extents) {
      const { owners, times } = writes ? this.#users : this.#writers;
      const base = this.#starts.get(regions[buffer]!)!;
      const last = cellAt(base + end - 1);
      for (let cell = cellAt(base + start); cell <= last; cell++) {
        if (owners[cell] !== slot.owner) slot.owner = this.#later(slot.owner, owners[cell]!);
        if (times[cell]! > slot.time) slot.time = times[cell]!;
      }
    }
    return slot;
  }

  enter(piece: Piece, regions: Banded['regions']): void {
    for (const { buffer, start, end, writes } of piece.band.extents) {
      const base = this.#starts.get(regions[buffer]!)!;
      this.#mark(this.#users, cellAt(base + start), cellAt(base + end - 1), piece);
      if (writes) this.#mark(this.#writers, cellAt(base + start), cellAt(base + end - 1), piece);
    }
  }

  #mark({ owners, times }: Column, first: number, last: number, { owner, time }: Slot): void {
    for (let cell = first; cell <= last; cell++) {
      if (owners[cell] !== owner) owners[cell] = this.#later(owners[cell]!, owner);
      if (times[cell]! < time) times[cell] = time;
    }
  }

  /** Of two that differ. */
  #later(a: number, b: number): number {
    const low = Math.min(a, b);
    const high = Math.max(a, b);
    if (low === NOBODY || (low <= this.#several && high > this.#several)) return high;
    return high > this.#several ? 2 * this.#several : this.#several;
  }
}

function* tableOf(tasks: readonly Piece[][], depth: number): Steps<Uint32Array> {
  const lists = tasks
    .map((task) => task.filter(({ command }) => command < depth))
    .filter(({ length }) => length);
  const table = new Uint32Array(lists.reduce((sum, { length }) => sum + 3 * length + 1, 1));
  let at = (table[0] = lists.length + 1);
  for (const [task, pieces] of lists.entries()) {
    // The sort is stable, so bands of one time keep the order of their commands.
    for (const { command, band } of pieces.sort((a, b) => a.time - b.time)) {
      table[at++] = command;
      table[at++] = band.begin;
      table[at++] = band.end;
    }
    table[task + 1] = at;
    yield;
  }
  return table;
}

/** Takes as many of the commands as find their data in cache. Gives none if that is only the first. */
export function* planWavefront(commands: readonly Banded[], workers: number): Steps<Wavefront | undefined> {
  const stretches = Math.round(commands[0]!.bytes / STRETCH_BYTES / workers);
  const tasks = workers * Math.max(stretches, workers === 1 ? 1 : LEAST_TASKS_PER_WORKER);
  const several = tasks + 1;
  const ledger = new Ledger(new Set(commands.flatMap(({ regions }) => regions)), tasks);
  const owned = Array.from({ length: 2 * several }, (): Piece[] => []);
  let depth = 0;
  for (const [command, { list, bytes, regions }] of commands.entries()) {
    const pieces: Piece[] = [];
    let [punctual, followers] = [0, 0];
    yield* inPieces(list.length, BANDS_PER_STEP, (start, end) => {
      for (let index = start; index < end; index++) {
        const [band, place] = [list[index]!, (index + 0.5) / list.length];
        let { owner, time } = ledger.before(band, regions);
        if (owner === NOBODY) [owner, time] = [1 + Math.floor(place * tasks), place];
        else followers++;
        // The two ends of the grid count as one seam, for the sake of periodic edges.
        if (owner === several) owner += 1 + (Math.round(place * tasks) % tasks);
        if (owner < several && Math.abs(time - place) * bytes <= LIVE_BYTES) punctual++;
        pieces.push({ owner, time, command, band });
      }
    });
    if (2 * punctual < list.length || pieces.some(({ owner }) => owner === 2 * several)) break;
    // Bands of one command do not wait for each other, so they are entered only now.
    yield* inPieces(pieces.length, BANDS_PER_STEP, (start, end) => {
      for (const piece of pieces.slice(start, end)) {
        ledger.enter(piece, regions);
        owned[piece.owner]!.push(piece);
      }
    });
    yield;
    if (2 * followers > list.length && bytes > LIVE_BYTES) depth = command + 1;
  }
  if (depth === 0) return undefined;
  const phases = [
    yield* tableOf(owned.slice(0, several), depth),
    yield* tableOf(owned.slice(several), depth),
  ];
  return { depth, phases: phases.filter(({ length }) => length > 1) };
}
