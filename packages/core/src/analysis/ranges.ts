/** Bounds on integers, read as signed. */
import type { Builtin, ElementType, Loop, Operation, Triple, Value } from '../ir/nodes.js';
import type { OpName } from '../ir/ops.js';

export interface Range {
  readonly low: number;
  readonly high: number;
}

const MIN = -(2 ** 31);
const MAX = 2 ** 31 - 1;

/** How far into a tree of `and`, `or` and `not` a loop's test is followed. */
const MAX_GUARD_DEPTH = 4;

export const ANY: Range = { low: MIN, high: MAX };
export const NON_NEGATIVE: Range = { low: 0, high: MAX };

/** Bounds past i32 mean that the value may wrap to anything. */
export function between(low: number, high: number): Range {
  return low < MIN || high > MAX ? ANY : { low, high };
}

export function union(a: Range, b: Range): Range {
  return { low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
}

/** A launch has at most `MAX` threads along an axis. */
export function builtinRange({ name, axis }: Builtin, workgroup: Triple): Range {
  const groups = Math.ceil(MAX / workgroup[axis]);
  switch (name) {
    case 'localId':
      return between(0, workgroup[axis] - 1);
    case 'globalId':
      return between(0, MAX - 1);
    case 'groupId':
      return between(0, groups - 1);
    case 'groupCount':
      return between(1, groups);
  }
}

export function elementRange(element: ElementType): Range {
  if (element === 'u8') return between(0, 255);
  return element === 'i8' ? between(-128, 127) : ANY;
}

function corners(a: Range, b: Range, combine: (x: number, y: number) => number): Range {
  const values = [
    combine(a.low, b.low),
    combine(a.low, b.high),
    combine(a.high, b.low),
    combine(a.high, b.high),
  ];
  return between(Math.min(...values), Math.max(...values));
}

function magnitude({ low, high }: Range): number {
  return Math.max(-low, high);
}

function isShiftCount({ low, high }: Range): boolean {
  return low >= 0 && high < 32;
}

function mergedBits(a: Range, b: Range): Range {
  return a.low < 0 || b.low < 0 ? ANY : between(0, 2 ** (32 - Math.clz32(a.high | b.high)) - 1);
}

const TRANSFERS: Partial<Record<OpName, (a: Range, b: Range, c: Range) => Range>> = {
  add: (a, b) => between(a.low + b.low, a.high + b.high),
  sub: (a, b) => between(a.low - b.high, a.high - b.low),
  mul: (a, b) => corners(a, b, (x, y) => x * y),
  div: (a, b) => {
    if (b.low > 0) return corners(a, b, (x, y) => Math.trunc(x / y));
    return b.low === 0 ? union(a, between(0, 0)) : between(-magnitude(a), magnitude(a));
  },
  divU: (a, b) => (a.low >= 0 ? between(0, Math.trunc(a.high / Math.max(b.low, 1))) : ANY),
  rem: (a, b) => {
    const largest = Math.max(magnitude(b) - 1, 0);
    return between(Math.max(Math.min(a.low, 0), -largest), Math.min(Math.max(a.high, 0), largest));
  },
  remU: (_, b) => (b.low >= 0 ? between(0, Math.max(b.high - 1, 0)) : ANY),
  neg: (a) => between(-a.high, -a.low),
  abs: (a) => between(0, magnitude(a)),
  min: (a, b) => corners(a, b, Math.min),
  max: (a, b) => corners(a, b, Math.max),
  minU: (a, b) => (b.low >= 0 ? between(0, b.high) : union(a, b)),
  maxU: union,
  and: (a, b) => {
    if (a.low < 0 && b.low < 0) return ANY;
    return between(0, Math.min(a.low < 0 ? MAX : a.high, b.low < 0 ? MAX : b.high));
  },
  or: mergedBits,
  xor: mergedBits,
  not: (a) => between(~a.high, ~a.low),
  shl: (a, b) => (isShiftCount(b) ? corners(a, b, (x, count) => x * 2 ** count) : ANY),
  shr: (a, b) => corners(a, isShiftCount(b) ? b : between(0, 31), (x, count) => x >> count),
  shrU: (a, b) => {
    const [fewest, most] = isShiftCount(b) ? [b.low, b.high] : [0, 31];
    return a.low >= 0 ? between(a.low >> most, a.high >> fewest) : between(0, -1 >>> fewest);
  },
  clz: () => between(0, 32),
  select: (_, a, b) => union(a, b),
};

/** The range of an operation's integer result. */
export function operationRange(op: OpName, args: readonly Value[], rangeOf: (value: Value) => Range): Range {
  const transfer = TRANSFERS[op];
  if (!transfer) return ANY;
  return transfer(rangeOf(args[0]!), args[1] ? rangeOf(args[1]) : ANY, args[2] ? rangeOf(args[2]) : ANY);
}

/**
 * The ranges of a loop's parameters. A counter that steps one way stays on that side of its first value,
 * provided that a `break` stops it before it can wrap. `rangeOf` is asked about values from outside the loop.
 */
export function parameterRanges(loop: Loop, rangeOf: (value: Value) => Range): Range[] {
  const definitions = new Map<Value, Operation>();
  const inside = new Set<Value>(loop.params);
  /** What a pass that goes on has found: `lesser + gap <= greater`. */
  const guards: { lesser: Value; greater: Value; gap: number }[] = [];
  const found = (condition: Value, truth: boolean, depth: number): void => {
    const test = definitions.get(condition);
    if (!test || depth > MAX_GUARD_DEPTH) return;
    if (test.op === 'not') found(test.args[0]!, !truth, depth + 1);
    if (test.op === (truth ? 'and' : 'or')) for (const arg of test.args) found(arg, truth, depth + 1);
    if (test.op !== 'lt' && test.op !== 'le') return;
    const [lesser, greater] = truth ? test.args : test.args.toReversed();
    guards.push({ lesser: lesser!, greater: greater!, gap: (test.op === 'lt') === truth ? 1 : 0 });
  };
  for (const statement of loop.body.statements) {
    if (statement.kind === 'break') found(statement.condition, false, 0);
    else if (statement.kind === 'if' || statement.kind === 'loop')
      for (const result of statement.results) inside.add(result);
    else if (statement.result) inside.add(statement.result);
    if (statement.kind === 'op') definitions.set(statement.result, statement);
  }
  const outerRange = (value: Value): Range => (inside.has(value) ? ANY : rangeOf(value));

  return loop.params.map((param, index) => {
    const step = definitions.get(loop.body.yields[index]!);
    if (param.type !== 'i32' || step?.args[0] !== param) return ANY;
    const first = rangeOf(loop.inits[index]!);
    if (step.op === 'shr' || step.op === 'shrU') return first.low >= 0 ? between(0, first.high) : ANY;
    if (step.op !== 'add') return ANY;
    const stride = outerRange(step.args[1]!);
    for (const { lesser, greater, gap } of guards) {
      if (lesser === param && stride.low >= 0) {
        return between(first.low, Math.max(first.high, outerRange(greater).high - gap + stride.high));
      }
      if (greater === param && stride.high <= 0) {
        return between(Math.min(first.low, outerRange(lesser).low + gap + stride.low), first.high);
      }
    }
    return ANY;
  });
}
