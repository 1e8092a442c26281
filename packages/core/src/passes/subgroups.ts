/** Two steps down from subgroup operations: to shuffles alone, and from those to shared memory. */
import { LanewiseError } from '../errors.js';
import type {
  ArrayInfo,
  Axis,
  KernelIR,
  Statement,
  Subgroup,
  SubgroupOp,
  Triple,
  Value,
} from '../ir/nodes.js';
import type { OpName } from '../ir/ops.js';
import { rewrite, type Rewriter } from '../ir/rewrite.js';
import type { SourcePosition } from '../ir/source.js';
import { constant, int } from '../ir/values.js';
import { blocksOf, forEachStatement, isControl, someStatement } from '../ir/walk.js';
import type { Steps } from '../steps.js';

function threadsIn([x, y, z]: Triple): number {
  return x * y * z;
}

function isShuffle(statement: Statement): statement is Subgroup {
  return statement.kind === 'subgroup' && statement.op === 'shuffle';
}

function checkSize(size: number): void {
  if (Number.isInteger(size) && size >= 1 && size <= 1024 && (size & (size - 1)) === 0) return;
  throw new LanewiseError(
    'invalid-argument',
    `A subgroup's size must be a power of two from 1 to 1024, but is ${size}.`,
  );
}

/** The thread's place in its group, with x fastest. */
function linearIndex(rewriter: Rewriter, workgroup: Triple, at: SourcePosition): Value {
  let index: Value | undefined;
  for (const axis of [2, 1, 0] satisfies Axis[]) {
    if (workgroup[axis] === 1) continue;
    const result = rewriter.variable('i32');
    rewriter.emit({ kind: 'builtin', name: 'localId', axis, args: [], result, at });
    index = index
      ? rewriter.op('add', [rewriter.op('mul', [index, int(workgroup[axis])], at), result], at)
      : result;
  }
  return index ?? int(0);
}

/** Writes out one operation. */
class Expansion {
  readonly #rewriter: Rewriter;
  readonly #at: SourcePosition;
  readonly #size: number;
  readonly #lane: Value;
  /** The threads of this thread's subgroup, and of the largest one. */
  readonly #count: Value;
  readonly #most: number;

  constructor(rewriter: Rewriter, workgroup: Triple, size: number, at: SourcePosition) {
    this.#rewriter = rewriter;
    this.#at = at;
    this.#size = size;
    const threads = threadsIn(workgroup);
    const index = linearIndex(rewriter, workgroup, at);
    this.#lane = threads <= size ? index : this.#op('and', index, int(size - 1));
    this.#most = Math.min(size, threads);
    this.#count =
      threads % this.#most === 0
        ? int(this.#most)
        : this.#op('min', this.#op('sub', int(threads), this.#op('and', index, int(-size))), int(size));
  }

  resultOf(op: Subgroup['op'], [value, source]: readonly Value[]): Value {
    switch (op) {
      case 'size':
        return int(this.#size);
      case 'lane':
        return this.#lane;
      case 'elect':
        return this.#op('eq', this.#lane, int(0));
      case 'ballot': {
        const votes = this.#op('and', value!, this.#op('lt', this.#lane, int(32)));
        return this.#reduce('or', this.#op('select', votes, this.#op('shl', int(1), this.#lane), int(0)));
      }
      case 'shuffle':
        return this.#shuffle(value!, source!);
      case 'shuffleOrOwn':
        return this.#shuffle(
          value!,
          this.#op('select', this.#op('ltU', source!, this.#count), source!, this.#lane),
        );
      case 'inclusiveAdd':
        return this.#scan(value!);
      case 'exclusiveAdd': {
        const isFirst = this.#op('eq', this.#lane, int(0));
        return this.#op('select', isFirst, constant(value!.type, 0), this.#fromBelow(this.#scan(value!), 1));
      }
      default:
        return this.#reduce(op, value!);
    }
  }

  #op(op: OpName, ...args: Value[]): Value {
    return this.#rewriter.op(op, args, this.#at);
  }

  #shuffle(value: Value, lane: Value): Value {
    if (value.type === 'bool') {
      return this.#op('ne', this.#shuffle(this.#op('select', value, int(1), int(0)), lane), int(0));
    }
    const result = this.#rewriter.variable(value.type);
    this.#rewriter.emit({ kind: 'subgroup', op: 'shuffle', args: [value, lane], result, at: this.#at });
    return result;
  }

  /** A butterfly. After the step at `distance`, each aligned run of twice as many lanes agrees on its result. */
  #reduce(op: OpName, value: Value): Value {
    const isWhole = this.#count.kind === 'constant' && (this.#most & (this.#most - 1)) === 0;
    for (let distance = 1; distance < this.#most; distance *= 2) {
      const partner = this.#op('xor', this.#lane, int(distance));
      if (isWhole) {
        value = this.#op(op, value, this.#shuffle(value, partner));
        continue;
      }
      // Where the partner is missing and part of its run is not, the last lane speaks for that run.
      const other = this.#shuffle(value, this.#op('min', partner, this.#op('sub', this.#count, int(1))));
      const runExists = this.#op('lt', this.#op('and', partner, int(-distance)), this.#count);
      value = this.#op('select', runExists, this.#op(op, value, other), value);
    }
    return value;
  }

  #fromBelow(value: Value, distance: number): Value {
    return this.#shuffle(value, this.#op('max', this.#op('sub', this.#lane, int(distance)), int(0)));
  }

  #scan(value: Value): Value {
    for (let distance = 1; distance < this.#most; distance *= 2) {
      const sum = this.#op('add', this.#fromBelow(value, distance), value);
      value = this.#op('select', this.#op('le', int(distance), this.#lane), sum, value);
    }
    return value;
  }
}

/**
 * Leaves no subgroup operation but `shuffle` and `kept`, for subgroups of `size` threads. This defines the order in
 * which floats are combined, so all backends that use it at one size give the same bits.
 */
export function* expandSubgroups(
  ir: KernelIR,
  size: number,
  kept: readonly SubgroupOp[] = [],
): Steps<KernelIR> {
  checkSize(size);
  const isExpanded = (found: Statement): found is Subgroup =>
    found.kind === 'subgroup' && found.op !== 'shuffle' && !kept.includes(found.op);
  if (!someStatement(ir.body.statements, isExpanded)) return ir;
  return yield* rewrite(ir, (statement, rewriter) => {
    if (!isExpanded(statement)) return undefined;
    const { op, args, at } = statement;
    const result = new Expansion(rewriter, ir.workgroup, size, at).resultOf(op, rewriter.values(args));
    // No product may fuse across the operation, or results would depend on when this pass runs.
    const isFloat = result.type === 'f32' || result.type === 'f64';
    return [isFloat ? rewriter.op('rounded', [result], at) : result];
  });
}

/** Each run of shuffles that has no control flow between them. */
function shuffleRuns(ir: KernelIR): Subgroup[][] {
  const runs: Subgroup[][] = [];
  const findIn = (statements: readonly Statement[]): void => {
    let run: Subgroup[] = [];
    for (const statement of statements) {
      if (isControl(statement)) run = [];
      else if (isShuffle(statement) && run.push(statement) === 1) runs.push(run);
    }
  };
  findIn(ir.body.statements);
  forEachStatement(ir.body.statements, (statement) => {
    for (const block of blocksOf(statement)) findIn(block.statements);
  });
  return runs;
}

/**
 * Turns each `shuffle` of an expanded kernel into a store to shared memory, a barrier and a load. The shuffles of
 * a run take turns at two arrays, so that only the last needs a second barrier.
 */
export function* emulateShuffles(ir: KernelIR, size: number): Steps<KernelIR> {
  checkSize(size);
  const plans = new Map<Statement, { readonly turn: number; readonly isLast: boolean }>();
  for (const run of shuffleRuns(ir)) {
    run.forEach((shuffle, place) =>
      plans.set(shuffle, { turn: place % 2, isLast: place === run.length - 1 }),
    );
  }
  if (plans.size === 0) return ir;

  const arrays: ArrayInfo[] = [...ir.arrays];
  const exchanges = new Map<string, number>();
  const exchangeFor = (element: 'i32' | 'f32' | 'f64', turn: number): number => {
    const name = `shuffle ${element} ${turn}`;
    if (!exchanges.has(name)) {
      exchanges.set(
        name,
        arrays.push({ space: 'shared', name, element, length: threadsIn(ir.workgroup) }) - 1,
      );
    }
    return exchanges.get(name)!;
  };

  const { body } = yield* rewrite(ir, (statement, rewriter) => {
    if (!isShuffle(statement)) return undefined;
    const { at } = statement;
    const { turn, isLast } = plans.get(statement)!;
    const [value, lane] = rewriter.values(statement.args) as [Value, Value];
    const array = exchangeFor(value.type as 'i32' | 'f32' | 'f64', turn);
    const index = linearIndex(rewriter, ir.workgroup, at);
    rewriter.emit({ kind: 'store', array, args: [index, value], at });
    rewriter.emit({ kind: 'barrier', args: [], at });
    const source = rewriter.op('add', [rewriter.op('and', [index, int(-size)], at), lane], at);
    const result = rewriter.variable(value.type);
    rewriter.emit({ kind: 'load', array, args: [source], result, at });
    if (isLast) rewriter.emit({ kind: 'barrier', args: [], at });
    return [result];
  });
  return { ...ir, arrays, body };
}
