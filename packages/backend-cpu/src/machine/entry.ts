/** What stands around a program's statements: its arguments, its memory, and the walk over rows of items. */
import { ELEMENTS, FALSE, int, type ElementType, type Value } from '@lanewise/core/compiler';
import { isDue, toSteps, type Steps } from '@lanewise/core/stepwise';
import { CACHE_LINE } from '../limits.js';
import type { Input, VectorProgram } from '../lowering/program.js';
import { Cells, SPILL_BYTES, type Site, type Start } from './cells.js';
import { divide } from './division.js';
import type { Atomics } from './orders.js';
import { PrivateTotals } from './private-totals.js';
import type { MachineProgram } from './program.js';
import { Sums } from './sums.js';
import type { MachineWriter } from './writer.js';

export function linesFor(bytes: number): number {
  return Math.ceil(bytes / CACHE_LINE);
}

export class Entry {
  readonly site: Site;
  readonly arrays: Cells[] = [];
  readonly tables: MachineProgram['tables'][number][] = [];
  tableBytes = 0;
  scratchBytes: number = CACHE_LINE;
  readonly #program: VectorProgram;
  readonly #writer: MachineWriter;
  readonly #lengths: Value[] = [];
  readonly #scalars: Value[] = [];
  readonly #totals: PrivateTotals;
  readonly #isPrivate = new Map<number, Value>();
  readonly #isAlone: Value;
  #contends = false;
  #run: readonly Value[] = [];

  constructor(program: VectorProgram, writer: MachineWriter) {
    this.#program = program;
    this.#writer = writer;
    this.site = { writer, sums: new Sums(writer), spill: this.#reserve(SPILL_BYTES, 'lanes') };
    this.#totals = new PrivateTotals(new Cells(this.site, this.#startOf('scratch', 0, 0, 'orders'), 'i32'));
    this.#isAlone = this.#totals.hasDuty('alone');
  }

  get atomics(): Atomics {
    const keepsTotals = !this.#totals.isEmpty;
    return { contends: this.#contends || keepsTotals, keepsTotals };
  }

  /** For a contended update: whether this call has the buffer to itself after all. */
  ownsBuffer(array: number): Value {
    this.#contends = true;
    // The lowering has asked already about a buffer with private totals.
    return this.#isPrivate.has(array) ? FALSE : this.#isAlone;
  }

  input({ name, index }: Input): Value {
    switch (name) {
      case 'scalar':
        return this.#scalars[index]!;
      case 'length':
        return this.#lengths[index]!;
      case 'threads':
        return this.#writer.input('threads', index, 'i32');
      case 'run':
        return this.#run[index]!;
      case 'private':
        return this.#isPrivate.get(index)!;
    }
  }

  /** Writes the whole function. `writeRun` writes the work for one run of items along a row. */
  *write(writeRun: () => Steps): Steps {
    const [totals, { arrays, kernel }] = [this.#totals, this.#program];
    for (const array of arrays.keys()) {
      this.arrays.push(this.#place(array));
      if (isDue()) yield;
    }
    for (const [index, { element }] of kernel.scalars.entries())
      this.#scalars.push(this.#argument(2 * this.#lengths.length + index, element));
    const merges = totals.isEmpty ? FALSE : totals.hasDuty('merge');
    const walk = (): Steps => this.#walkRows(writeRun);
    yield* toSteps(this.#writer.branch(merges, () => totals.merge(), walk));
  }

  *#walkRows(writeRun: () => Steps): Steps {
    const [w, { axes, span }] = [this.#writer, this.#program];
    const [width, height] = axes.map((axis) =>
      divide(w, 'divU', w.op('add', w.input('threads', axis, 'i32'), int(span[axis] - 1)), int(span[axis])),
    ) as [Value, Value];
    const startRun = (run: readonly Value[]): Steps => {
      this.#run = run;
      return writeRun();
    };
    const starts = axes.map((_, order) => w.input('start', order, 'i32'));
    yield* w.loop([...starts, w.input('count', 0, 'i64')], function* ({ params, exit }) {
      const [x, y, z, left] = params as [Value, Value, Value, Value];
      const room = w.exactly('extend', 'i64', w.op('sub', width, x));
      const length = w.exactly('wrap', 'i32', w.exactly('min', 'i64', left, room));
      yield* startRun([x, w.op('add', x, length), y, z]);
      exit(w.exactly('le', 'bool', left, room));
      const nextRow = w.op('add', y, int(1));
      const wraps = w.op('eq', nextRow, height);
      return [
        int(0),
        w.op('select', wraps, int(0), nextRow),
        w.op('select', wraps, w.op('add', z, int(1)), z),
        w.exactly('sub', 'i64', left, room),
      ];
    });
  }

  #place(array: number): Cells {
    const [w, { arrays, combinable }] = [this.#writer, this.#program];
    const info = arrays[array]!;
    const { element, name } = info;
    const { bytes } = ELEMENTS[element];
    const cellsAt = (start: Start): Cells => new Cells(this.site, start, element);
    if (info.space === 'table') {
      const [index, offset] = [this.tables.length, this.tableBytes];
      this.tables.push({ table: info, offset });
      // Even an empty one has an element 0 to read.
      this.tableBytes += linesFor(info.values.length * bytes + 1) * CACHE_LINE;
      return cellsAt(this.#startOf('table', index, offset, name));
    }
    if (info.space !== 'buffer') return cellsAt(this.#reserve(info.length * bytes, name));

    const length = this.#argument(2 * array + 1, 'i32');
    this.#lengths.push(length);
    const real = cellsAt({ base: w.input('buffer', info.memory, w.pointerForm, name), bytes: 0 });
    const op = combinable.get(array);
    if (!op) return real;
    const { cells, isPrivate } = this.#totals.add(real, length, op);
    this.#isPrivate.set(array, isPrivate);
    return cells;
  }

  #argument(word: number, element: ElementType): Value {
    const base = this.#writer.input('arguments', 0, this.#writer.pointerForm);
    const words = new Cells(this.site, { base, bytes: 0 }, element);
    return words.load('one', [words.fixed((8 * word) / words.bytes)]);
  }

  #reserve(bytes: number, label: string): Start {
    const offset = this.scratchBytes;
    this.scratchBytes += Math.max(1, linesFor(bytes)) * CACHE_LINE;
    return this.#startOf('scratch', offset, offset, label);
  }

  #startOf(name: 'table' | 'scratch', index: number, bytes: number, label: string): Start {
    const w = this.#writer;
    return w.target.addressing === 'flat'
      ? { base: w.input(name, 0, 'i32'), bytes }
      : { base: w.input(name, index, 'pointer', label), bytes: 0 };
  }
}
