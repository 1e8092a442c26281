/** The code around a program's statements: its parameters, its memory, and the loop over rows. */
import { ELEMENTS, tableBytes } from '@lanewise/core/compiler';
import { charge, isDue, toSteps, type Steps } from '@lanewise/core/stepwise';
import { CACHE_LINE } from '../../limits.js';
import { identityBits, MAX_PRIVATE_ELEMENTS, PRIVATE_ELEMENTS_PER_THREAD } from '../../private-totals.js';
import type { Input, VectorProgram } from '../../lowering/program.js';
import { Builder, type Node, type Place } from './builder.js';
import { laneOf } from './registers.js';
import { integerExtreme } from './scalar-ops.js';
import { updateElement } from './updates.js';

const WORD_BYTES = 8;
const PROBE_DIVISIONS = 32;

const PARAMETERS = ['args', 'scratch', 'tables', 'x', 'y', 'z', 'first', 'row', 'layer', 'count'] as const;
export type Parameters = Readonly<Record<(typeof PARAMETERS)[number], Node>>;

function wholeLines(bytes: number): number {
  return Math.ceil(bytes / CACHE_LINE) * CACHE_LINE;
}

/** Starts a function of the type `Entry`. */
export function newEntry(): { code: Builder; parameters: Parameters } {
  const code = new Builder(PARAMETERS.length);
  const parameters = Object.fromEntries(PARAMETERS.map((name, index) => [name, code.parameters[index]!]));
  return { code, parameters: parameters as Parameters };
}

/** The loop that `Entry` promises for a count of 0. A baseline compiler keeps its divisions, and others drop them. */
function writeTierProbe(code: Builder, { first, count }: Parameters): void {
  code.branch(
    count,
    () => {},
    () =>
      code.count(code.int(0), first, 1, (pass) => {
        const divisor = code.op('f64.add', code.op('f64.convert_i32_s', pass), code.constant('f64', 1.5));
        let quotient = divisor;
        for (let step = 0; step < PROBE_DIVISIONS; step++) quotient = code.op('f64.div', quotient, divisor);
        code.effect('drop', [quotient]);
      }),
    true,
  );
}

export class EntryPoint {
  /** The first line is the assembler's sink. */
  scratchBytes: number = CACHE_LINE;
  readonly #program: VectorProgram;
  readonly #code: Builder;
  readonly #parameters: Parameters;
  readonly #starts: Place[] = [];
  readonly #tables: [offset: number, bytes: Uint8Array][] = [];
  #tableBytes = 0;
  readonly #isPrivate = new Map<number, Node>();
  #run: readonly Node[] = [];

  constructor(program: VectorProgram, code: Builder, parameters: Parameters) {
    this.#program = program;
    this.#code = code;
    this.#parameters = parameters;
  }

  get tables(): Uint8Array {
    const all = new Uint8Array(this.#tableBytes);
    for (const [offset, bytes] of this.#tables) all.set(bytes, offset);
    return all;
  }

  startOf(array: number): Place {
    return this.#starts[array]!;
  }

  reserve(bytes: number): Place {
    const offset = this.scratchBytes;
    this.scratchBytes += wholeLines(bytes);
    return { base: this.#parameters.scratch, offset };
  }

  input({ name, index, result }: Input): Node {
    switch (name) {
      case 'scalar': {
        const buffers = this.#program.arrays.filter(({ space }) => space === 'buffer').length;
        return this.#argument(2 * buffers + index, laneOf(result.type));
      }
      case 'length':
        return this.#argument(2 * index + 1);
      case 'threads':
        return this.#threads(index);
      case 'run':
        return this.#run[index]!;
      case 'private':
        return this.#isPrivate.get(index)!;
    }
  }

  /** Writes the whole function. `writeRun` writes the work for one run of items along a row. */
  *write(writeRun: () => Steps): Steps {
    writeTierProbe(this.#code, this.#parameters);
    yield* toSteps(
      this.#code.branch(this.#parameters.count, () => this.#writeRows(writeRun), undefined, true),
    );
  }

  *#writeRows(writeRun: () => Steps): Steps {
    const code = this.#code;
    const { first, row, layer, count } = this.#parameters;
    for (const array of this.#program.arrays.keys()) {
      this.#starts.push(this.#place(array));
      if (isDue()) yield;
    }
    const [width, height] = this.#program.axes.map((axis) => this.#itemsAlong(axis)) as [Node, Node];
    const startRun = (run: readonly Node[]): Steps => {
      this.#run = run;
      return writeRun();
    };
    yield* code.loop([first, row, layer, count], [], function* (params, exit) {
      const [x, y, z, left] = params as [Node, Node, Node, Node];
      const length = integerExtreme(code, 'minU', code.op('i32.sub', width, x), left);
      yield* startRun([x, code.op('i32.add', x, length), y, z]);
      exit(code.op('i32.eq', length, left));
      const nextRow = code.op('i32.add', y, code.int(1));
      const wraps = code.op('i32.eq', nextRow, height);
      return [
        code.int(0),
        code.op('select', code.int(0), nextRow, wraps),
        code.op('i32.add', z, wraps),
        code.op('i32.sub', left, length),
      ];
    });
    for (const array of this.#isPrivate.keys()) this.#mergeTotals(array);
  }

  #threads(axis: number): Node {
    const { x, y, z } = this.#parameters;
    return [x, y, z][axis]!;
  }

  #itemsAlong(axis: number): Node {
    const code = this.#code;
    const span = this.#program.span[axis]!;
    return code.op('i32.div_u', code.op('i32.add', this.#threads(axis), code.int(span - 1)), code.int(span));
  }

  #argument(word: number, type = 'i32'): Node {
    return this.#code.loadOnce(`${type}.load`, { base: this.#parameters.args, offset: word * WORD_BYTES });
  }

  #place(array: number): Place {
    const info = this.#program.arrays[array]!;
    if (info.space === 'table') {
      const [offset, bytes] = [this.#tableBytes, tableBytes(info)];
      this.#tables.push([offset, bytes]);
      charge(info.values.length);
      this.#tableBytes += wholeLines(bytes.length + 1);
      return { base: this.#parameters.tables, offset };
    }
    if (info.space !== 'buffer') return this.reserve(info.length * ELEMENTS[info.element].bytes);
    const base = this.#program.combinable.has(array)
      ? this.#startTotals(array)
      : this.#argument(2 * info.memory);
    return { base, offset: 0 };
  }

  /** A call that is long enough works on a private copy. Gives the address of whichever is to be updated. */
  #startTotals(array: number): Node {
    const code = this.#code;
    const { span } = this.#program;
    const length = this.#argument(2 * array + 1);
    const worth = code.op(
      'i32.div_u',
      length,
      code.int(span[0] * span[1] * span[2] * PRIVATE_ELEMENTS_PER_THREAD),
    );
    const isSmall = code.op('i32.le_u', length, code.int(MAX_PRIVATE_ELEMENTS));
    const isPrivate = code.op('i32.and', isSmall, code.op('i32.lt_u', worth, this.#parameters.count));
    this.#isPrivate.set(array, isPrivate);
    const { base, offset } = this.reserve(4 * MAX_PRIVATE_ELEMENTS);
    const totals = code.op('i32.add', base, code.int(offset));
    const identity = code.op('i32x4.splat', this.#identity(array));
    this.#forPrivateBytes(array, 16, (at) =>
      code.store('v128.store', { base: code.op('i32.add', totals, at), offset: 0 }, identity),
    );
    return code.op('select', totals, this.#argument(2 * array), isPrivate);
  }

  #mergeTotals(array: number): void {
    const code = this.#code;
    const kind = {
      op: this.#program.combinable.get(array)!,
      element: this.#program.arrays[array]!.element,
      contended: true,
    };
    const at = (base: Node, bytes: Node): Place => ({ base: code.op('i32.add', base, bytes), offset: 0 });
    this.#forPrivateBytes(array, 4, (bytes) => {
      const bits = code.load('i32.load', at(this.startOf(array).base, bytes));
      code.branch(code.op('i32.ne', bits, this.#identity(array)), () => {
        const total = kind.element === 'f32' ? code.op('f32.reinterpret_i32', bits) : bits;
        updateElement(code, kind, at(this.#argument(2 * array), bytes), [total]);
      });
    });
  }

  #identity(array: number): Node {
    return this.#code.int(
      identityBits(this.#program.combinable.get(array)!, this.#program.arrays[array]!.element),
    );
  }

  #forPrivateBytes(array: number, step: number, visit: (bytes: Node) => void): void {
    const code = this.#code;
    const bytes = code.op('i32.shl', this.#argument(2 * array + 1), code.int(2));
    code.branch(this.#isPrivate.get(array)!, () => code.count(code.int(0), bytes, step, visit));
  }
}
