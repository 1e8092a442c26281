/** Arithmetic on rows of 32-bit words, lowest first. Operands have one length, and results wrap at it. */
import type { OperationBuilder } from '../../ir/builder.js';
import type { Value } from '../../ir/nodes.js';
import type { OpName } from '../../ir/ops.js';
import { FALSE, int, isConstant } from '../../ir/values.js';

export type Words = readonly Value[];

export const ZERO: Value = int(0);

const ZEROING: ReadonlySet<OpName> = new Set(['and', 'mul', 'mulHighU']);
const SYMMETRIC: ReadonlySet<OpName> = new Set([...ZEROING, 'add', 'or', 'xor']);

/** Most upper words are 0. Folding them here lets dead code go before the kernel's size is judged. */
export function onWords(b: OperationBuilder, op: OpName, x: Value, y: Value): Value {
  if (isConstant(y, 0)) return ZEROING.has(op) ? ZERO : x;
  if (x.kind === 'constant' && y.kind === 'variable' && SYMMETRIC.has(op)) return onWords(b, op, y, x);
  if (isConstant(x, 0) && op.startsWith('sh')) return ZERO;
  return op === 'and' && isConstant(y, -1) ? x : b.op(op, x, y);
}

function isBelow(b: OperationBuilder, x: Value, y: Value): Value {
  return x === y || isConstant(y, 0) ? FALSE : b.op('ltU', x, y);
}

export function bitOf(b: OperationBuilder, condition: Value): Value {
  return b.select(condition, int(1), ZERO);
}

/** 0 or -1. */
export function signOf(b: OperationBuilder, words: Words): Value {
  return b.op('shr', words.at(-1)!, int(31));
}

export function resized(words: Words, size: number, fill: Value = ZERO): Words {
  return Array.from({ length: size }, (_, i) => words[i] ?? fill);
}

export function eachWord(b: OperationBuilder, op: OpName, x: Words, y: Words | Value): Words {
  return x.map((word, i) => onWords(b, op, word, 'kind' in y ? y : y[i]!));
}

export function selectWords(b: OperationBuilder, condition: Value, x: Words, y: Words): Words {
  return x.map((word, i) => b.select(condition, word, y[i]!));
}

export function isNonZero(b: OperationBuilder, words: Words): Value {
  const union = words.reduce((all, word) => onWords(b, 'or', all, word), ZERO);
  return b.op('ne', union, ZERO);
}

export function isLess(b: OperationBuilder, x: Words, y: Words, isSigned: boolean): Value {
  return x.reduce<Value>((byLower, word, i) => {
    const isSmaller = isSigned && i === x.length - 1 ? b.op('lt', word, y[i]!) : isBelow(b, word, y[i]!);
    return b.or(isSmaller, b.and(b.op('eq', word, y[i]!), byLower));
  }, FALSE);
}

export function sum(b: OperationBuilder, op: 'add' | 'sub', x: Words, y: Words): Words {
  let carry: Value = FALSE;
  return x.map((word, i) => {
    const carried = bitOf(b, carry);
    const partial = onWords(b, op, word, y[i]!);
    const total = onWords(b, op, partial, carried);
    if (i === x.length - 1) return total;
    carry =
      op === 'add'
        ? b.or(isBelow(b, partial, isConstant(word, 0) ? word : y[i]!), isBelow(b, total, carried))
        : b.or(isBelow(b, word, y[i]!), isBelow(b, partial, carried));
    return total;
  });
}

/** Negates the words where `sign` is -1. */
export function withSign(b: OperationBuilder, words: Words, sign: Value): Words {
  return sum(b, 'sub', eachWord(b, 'xor', words, sign), resized([], words.length, sign));
}

/** `y` may be shorter. */
export function product(b: OperationBuilder, x: Words, y: Words): Words {
  return y.reduce(
    (total, factor, place) => {
      const addRow = (to: Words, op: OpName, from: number): Words => [
        ...to.slice(0, from),
        ...sum(b, 'add', to.slice(from), eachWord(b, op, x.slice(0, x.length - from), factor)),
      ];
      return addRow(addRow(total, 'mul', place), 'mulHighU', place + 1);
    },
    resized([], x.length),
  );
}

/** Moves bits up or down by `count`, which is at most `most`. `fill` comes in from the other end. */
export function shifted(
  b: OperationBuilder,
  direction: 'up' | 'down',
  words: Words,
  count: Value,
  most: number,
  fill: Value = ZERO,
): Words {
  const [source, near, far] =
    direction === 'up' ? ([-1, 'shl', 'shrU'] as const) : ([1, 'shrU', 'shl'] as const);
  let moved = words;
  for (let step = 1; 32 * step <= most; step *= 2) {
    const further = moved.map((_, i) => moved[i + source * step] ?? fill);
    moved = selectWords(b, b.op('ne', b.op('and', count, int(32 * step)), ZERO), further, moved);
  }
  if (count.kind === 'constant' && count.value % 32 === 0) return moved;
  // A shift takes its count modulo 32, so one by `32 - count` is made in two steps unless that is a constant.
  const steps = count.kind === 'constant' ? [int(-count.value & 31)] : [int(1), b.op('not', count)];
  const within = count.kind === 'constant' ? int(count.value & 31) : count;
  return moved.map((word, i) => {
    const spilt = steps.reduce((bits, step) => onWords(b, far, bits, step), moved[i + source] ?? fill);
    return onWords(b, 'or', onWords(b, near, word, within), spilt);
  });
}

/** The zeros above the highest one, or below the lowest. */
export function countZeros(b: OperationBuilder, op: 'clz' | 'ctz', words: Words): Value {
  const [farthest, ...nearer] = op === 'clz' ? words : words.toReversed();
  return nearer.reduce(
    (beyond, word) => b.select(b.op('eq', word, ZERO), b.op('add', beyond, int(32)), b.op(op, word)),
    b.op(op, farthest!),
  );
}
