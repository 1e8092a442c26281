/** Two steps down from subgroup operations: to shuffles alone, and from those to shared memory. */
import { LanewiseError } from '../errors.js';
import type {
  ArrayInfo,
  Axis,
  Block,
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
import { blocksOf, isControl, someStatement } from '../ir/walk.js';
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
  const op = rewriter.emitter(at);
  let index: Value | undefined;
  for (const axis of [2, 1, 0] satisfies Axis[]) {
    if (workgroup[axis] === 1) continue;
    const id = rewriter.define('i32', { kind: 'builtin', name: 'localId', axis, args: [], at });
    index = index ? op('add', op('mul', index, int(workgroup[axis])), id) : id;
  }
  return index ?? int(0);
}

/** Writes out one operation. */
function expand(
  rewriter: Rewriter,
  workgroup: Triple,
  size: number,
  { op: name, args, at }: Subgroup,
): Value {
  const op = rewriter.emitter(at);
  const threads = threadsIn(workgroup);
  const index = linearIndex(rewriter, workgroup, at);
  const lane = threads <= size ? index : op('and', index, int(size - 1));
  // The threads of the largest subgroup, and of this thread's.
  const most = Math.min(size, threads);
  const count =
    threads % most === 0
      ? int(most)
      : op('min', op('sub', int(threads), op('and', index, int(-size))), int(size));

  function shuffle(value: Value, source: Value): Value {
    if (value.type === 'bool') return op('ne', shuffle(op('select', value, int(1), int(0)), source), int(0));
    return rewriter.define(value.type, { kind: 'subgroup', op: 'shuffle', args: [value, source], at });
  }

  /** A butterfly. After the step at `distance`, each aligned run of twice as many lanes agrees on its result. */
  function reduce(combine: OpName, value: Value): Value {
    const isWhole = count.kind === 'constant' && (most & (most - 1)) === 0;
    for (let distance = 1; distance < most; distance *= 2) {
      const partner = op('xor', lane, int(distance));
      if (isWhole) {
        value = op(combine, value, shuffle(value, partner));
        continue;
      }
      // Where the partner is missing and part of its run is not, the last lane speaks for that run.
      const other = shuffle(value, op('min', partner, op('sub', count, int(1))));
      const runExists = op('lt', op('and', partner, int(-distance)), count);
      value = op('select', runExists, op(combine, value, other), value);
    }
    return value;
  }

  function fromBelow(value: Value, distance: number): Value {
    return shuffle(value, op('max', op('sub', lane, int(distance)), int(0)));
  }

  function scan(value: Value): Value {
    for (let distance = 1; distance < most; distance *= 2) {
      const sum = op('add', fromBelow(value, distance), value);
      value = op('select', op('le', int(distance), lane), sum, value);
    }
    return value;
  }

  const [own, source] = rewriter.values(args) as [Value, Value];
  switch (name) {
    case 'size':
      return int(size);
    case 'lane':
      return lane;
    case 'elect':
      return op('eq', lane, int(0));
    case 'ballot': {
      const votes = op('and', own, op('lt', lane, int(32)));
      return reduce('or', op('select', votes, op('shl', int(1), lane), int(0)));
    }
    case 'shuffle':
      return shuffle(own, source);
    case 'shuffleOrOwn':
      return shuffle(own, op('select', op('ltU', source, count), source, lane));
    case 'inclusiveAdd':
      return scan(own);
    case 'exclusiveAdd':
      return op('select', op('eq', lane, int(0)), constant(own.type, 0), fromBelow(scan(own), 1));
    default:
      return reduce(name, own);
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
    const result = expand(rewriter, ir.workgroup, size, statement);
    // No product may fuse across the operation, or results would depend on when this pass runs.
    const isFloat = result.type === 'f32' || result.type === 'f64';
    return [isFloat ? rewriter.op('rounded', [result], statement.at) : result];
  });
}

/** Each run of shuffles that has no control flow between them. */
function shuffleRuns({ statements }: Block): Subgroup[][] {
  const runs: Subgroup[][] = [];
  const inner: Block[] = [];
  let run: Subgroup[] = [];
  for (const statement of statements) {
    inner.push(...blocksOf(statement));
    if (isControl(statement)) run = [];
    else if (isShuffle(statement) && run.push(statement) === 1) runs.push(run);
  }
  return runs.concat(inner.flatMap(shuffleRuns));
}

/**
 * Turns each `shuffle` of an expanded kernel into a store to shared memory, a barrier and a load. The shuffles of
 * a run take turns at two arrays, so that only the last needs a second barrier.
 */
export function* emulateShuffles(ir: KernelIR, size: number): Steps<KernelIR> {
  checkSize(size);
  const plans = new Map<Statement, { readonly turn: number; readonly isLast: boolean }>();
  for (const run of shuffleRuns(ir.body)) {
    run.forEach((shuffle, place) =>
      plans.set(shuffle, { turn: place % 2, isLast: place === run.length - 1 }),
    );
  }
  if (plans.size === 0) return ir;

  const arrays: ArrayInfo[] = [...ir.arrays];
  const exchangeFor = (element: 'i32' | 'f32' | 'f64', turn: number): number => {
    const name = `shuffle ${element} ${turn}`;
    const known = arrays.findIndex((array, index) => index >= ir.arrays.length && array.name === name);
    if (known >= 0) return known;
    return arrays.push({ space: 'shared', name, element, length: threadsIn(ir.workgroup) }) - 1;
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
    const result = rewriter.define(value.type, { kind: 'load', array, args: [source], at });
    if (isLast) rewriter.emit({ kind: 'barrier', args: [], at });
    return [result];
  });
  return { ...ir, arrays, body };
}
