/** JavaScript's operators on bigints. */
import type { Value } from '../../ir/nodes.js';
import { FALSE, int, TRUE } from '../../ir/values.js';
import type { Emitter } from '../draft/emitter.js';
import { knownValue, type Big, type Bounds } from '../terms/terms.js';
import { divideWords } from './long-division.js';
import {
  bigIn,
  bigLiteral,
  bigParts,
  bitLength,
  capped,
  exact,
  fillOf,
  fromWords,
  growing,
  isAlwaysExact,
  isWithin,
  MAX_CONSTANT_BITS,
  MAX_WORDS,
  ofBits,
  sizeOf,
  spanning,
  wordsOf,
} from './widths.js';
import {
  eachWord,
  isLess,
  isNonZero,
  onWords,
  product,
  selectWords,
  shifted,
  sum,
  withSign,
  ZERO,
  type Words,
} from './words.js';

type Operation = (e: Emitter, a: Big, b: Big) => Big;

/** A shift by more leaves none of a number's bits in its words. */
const MAX_SHIFT = 32 * MAX_WORDS;

export function compareBigs(e: Emitter, relation: 'lt' | 'le' | 'eq', left: Big, right: Big): Value {
  if (relation === 'le') return e.not(compareBigs(e, 'lt', right, left));
  const a = exact(e, left);
  const b = exact(e, right);
  if (a.most < b.least) return relation === 'lt' ? TRUE : FALSE;
  if (a.least > b.most || (relation === 'lt' && a.least === b.most)) return FALSE;
  const hull = spanning(a.least, a.most, b.least, b.most);
  const x = wordsOf(e, a, sizeOf(hull));
  const y = wordsOf(e, b, sizeOf(hull));
  return relation === 'lt' ? isLess(e, x, y, hull.least < 0n) : e.not(isNonZero(e, eachWord(e, 'xor', x, y)));
}

/** For an operation whose low bits depend on no higher ones. `keepsSign` says that it makes nothing negative by itself. */
function modular(
  e: Emitter,
  operands: readonly Big[],
  { least, most }: Bounds,
  keepsSign: boolean,
  build: (...words: Words[]) => Words,
): Big {
  const sureWords = Math.min(...operands.map((operand) => operand.sureWords));
  const isTrusted = sureWords === Infinity || (keepsSign && operands.every((operand) => operand.least >= 0n));
  const bounds = { least: isTrusted || least < 0n ? least : -1n, most, sureWords };
  const words = build(...operands.map((operand) => wordsOf(e, operand, sizeOf(bounds))));
  const isLost = operands.reduce<Value>((any, operand) => e.or(any, operand.isLost), FALSE);
  return capped(e, fromWords(bounds, words, isLost));
}

function corners(a: Bounds, b: Bounds, apply: (x: bigint, y: bigint) => bigint): Bounds {
  return spanning(...[a.least, a.most].flatMap((x) => [apply(x, b.least), apply(x, b.most)]));
}

const add: Operation = (e, a, b) =>
  modular(
    e,
    [a, b],
    corners(a, b, (x, y) => x + y),
    true,
    (x, y) => sum(e, 'add', x, y),
  );

const subtract: Operation = (e, a, b) =>
  modular(
    e,
    [a, b],
    corners(a, b, (x, y) => x - y),
    false,
    (x, y) => sum(e, 'sub', x, y),
  );

const multiply: Operation = (e, a, b) =>
  modular(
    e,
    [a, b],
    corners(a, b, (x, y) => x * y),
    true,
    (x, y) => product(e, x, y),
  );

function bitwise(op: 'and' | 'or' | 'xor'): Operation {
  return (e, a, b) => {
    const bounds = ofBits(bitLength(a.least, a.most, b.least, b.most), a.least < 0n || b.least < 0n);
    return modular(e, [a, b], bounds, true, (x, y) => eachWord(e, op, x, y));
  };
}

/** A mask that keeps only bits that are sure makes a number exact again. */
const and: Operation = (e, a, b) => {
  const masks = [a, b].filter((mask) => mask.least >= 0n && isAlwaysExact(mask));
  const bounds = masks.length > 0 && spanning(0n, spanning(...masks.map(({ most }) => most)).least);
  if (!bounds || sizeOf(bounds) > Math.min(a.sureWords, b.sureWords)) return bitwise('and')(e, a, b);
  return fromWords(bounds, eachWord(e, 'and', wordsOf(e, a, sizeOf(bounds)), wordsOf(e, b, sizeOf(bounds))));
};

function selectBig(e: Emitter, condition: Value, a: Big, b: Big): Big {
  const hull = spanning(a.least, a.most, b.least, b.most);
  const chosen = modular(e, [a, b], hull, true, (x, y) => selectWords(e, condition, x, y));
  return isAlwaysExact(a) && isAlwaysExact(b)
    ? chosen
    : { ...chosen, isLost: e.select(condition, a.isLost, b.isLost) };
}

function magnitudeOf(e: Emitter, a: Big): Big {
  const [least, most] = [a.least, a.most].map((end) => (end < 0n ? -end : end));
  const bounds = spanning(a.least < 0n && a.most > 0n ? 0n : least!, least!, most!);
  return fromWords(bounds, withSign(e, a.words, fillOf(e, a)));
}

function shiftBy(e: Emitter, direction: 'up' | 'down', a: Big, count: Big): Big {
  const limit = BigInt(MAX_SHIFT);
  const [least, most] = [count.least, count.most].map((end) => (end < limit ? end : limit));
  const reach = spanning(least!, most!);
  const places = e.select(compareBigs(e, 'le', count, bigLiteral(limit)), count.words[0]!, int(MAX_SHIFT));
  if (direction === 'up') {
    const bounds = corners(a, reach, (x, y) => x << y);
    return modular(e, [a], bounds, true, (x) => shifted(e, 'up', x, places, Number(most)));
  }
  const words = shifted(e, 'down', a.words, places, Number(most), fillOf(e, a));
  return fromWords(
    corners(a, reach, (x, y) => x >> y),
    words,
  );
}

/** A negative count shifts the other way. */
function shift(direction: 'up' | 'down'): Operation {
  return (e, a, b) => {
    const count = exact(e, b);
    const places = magnitudeOf(e, count);
    const isNegative = compareBigs(e, 'lt', count, bigLiteral(0n));
    const goesUp = direction === 'up' ? e.not(isNegative) : isNegative;
    const down = (): Big =>
      shiftBy(e, 'down', exact(e, { ...a, isLost: e.and(e.not(goesUp), a.isLost) }), places);
    if (goesUp.kind === 'constant') return goesUp.value ? shiftBy(e, 'up', a, places) : down();
    return selectBig(e, goesUp, shiftBy(e, 'up', a, places), down());
  };
}

/** Of numbers that are not negative. */
function divideMagnitudes(e: Emitter, operator: '/' | '%', a: Big, b: Big): Big {
  const known = knownValue(b);
  if (known && !(known & (known - 1n))) {
    return operator === '%'
      ? and(e, a, bigLiteral(known - 1n))
      : shiftBy(e, 'down', exact(e, a), bigLiteral(BigInt(bitLength(known) - 1)));
  }
  const quotient = spanning(0n, a.most / (b.least || 1n));
  const words = divideWords(e, exact(e, a).words, b.words, sizeOf(quotient))[operator];
  const remainder = spanning(0n, spanning(a.most, (b.most || 1n) - 1n).least);
  return fromWords(operator === '/' ? quotient : remainder, words);
}

/** A quotient is truncated, and a remainder has the dividend's sign. */
function divide(operator: '/' | '%'): Operation {
  return (e, left, right) => {
    const a = left.least < 0n ? exact(e, left) : left;
    const b = exact(e, right);
    e.failIf(compareBigs(e, 'eq', b, bigLiteral(0n)), 'range-error', 'This divides a bigint by 0n.');
    const size = divideMagnitudes(e, operator, a.least < 0n ? magnitudeOf(e, a) : a, magnitudeOf(e, b));
    if (a.least >= 0n && (operator === '%' || b.least >= 0n)) return size;
    const sign = onWords(e, 'xor', fillOf(e, a), operator === '/' ? fillOf(e, b) : ZERO);
    return modular(e, [size], spanning(-size.most, size.most), false, (x) => withSign(e, x, sign));
  };
}

function powerInLoop(e: Emitter, base: Big, exponent: Words): Big {
  const slot = growing(base.least < 0n);
  const pack = (rest: Words, ...bigs: Big[]): Value[] => [
    ...bigs.flatMap((big) => bigParts(e, slot, big)),
    ...rest,
  ];
  const unpack = ([...parts]: Words): [Big, Big, Words] => {
    const next = (): Value => parts.shift()!;
    return [bigIn(slot, next), bigIn(slot, next), parts];
  };
  const last = e.repeat(
    pack(exponent, bigLiteral(1n), base),
    (parts) => e.not(isNonZero(e, unpack(parts)[2])),
    (parts) => {
      const [total, factor, rest] = unpack(parts);
      const isOdd = isNonZero(e, [e.op('and', rest[0]!, int(1))]);
      const used = selectBig(e, isOdd, factor, bigLiteral(1n));
      return pack(shifted(e, 'down', rest, int(1), 1), multiply(e, total, used), multiply(e, factor, factor));
    },
  );
  return unpack(last)[0];
}

const power: Operation = (e, base, right) => {
  const exponent = exact(e, right);
  const isNegative = compareBigs(e, 'lt', exponent, bigLiteral(0n));
  e.failIf(isNegative, 'range-error', 'The exponent of a bigint cannot be negative.');
  if (knownValue(base) === 2n) return shiftBy(e, 'up', bigLiteral(1n), magnitudeOf(e, exponent));
  const count = knownValue(exponent);
  if (count === undefined || count < 0n || count > 8n) return powerInLoop(e, base, exponent.words);
  return Array<Big>(Number(count))
    .fill(base)
    .reduce((total, factor) => multiply(e, total, factor), bigLiteral(1n));
};

/** Nothing means that JavaScript would throw, or make a number of any size. */
type Fold = (x: bigint, y: bigint) => bigint | undefined;

const isModest = (bits: bigint): boolean => bits >= 0n && bits <= MAX_CONSTANT_BITS;

const OPERATORS = {
  '+': [add, (x, y) => x + y],
  '-': [subtract, (x, y) => x - y],
  '*': [multiply, (x, y) => x * y],
  '/': [divide('/'), (x, y) => (y ? x / y : undefined)],
  '%': [divide('%'), (x, y) => (y ? x % y : undefined)],
  '**': [power, (x, y) => (isModest(y * BigInt(bitLength(x) + 1)) ? x ** y : undefined)],
  '&': [and, (x, y) => x & y],
  '|': [bitwise('or'), (x, y) => x | y],
  '^': [bitwise('xor'), (x, y) => x ^ y],
  '<<': [shift('up'), (x, y) => (y < 0n || isModest(y) ? x << y : undefined)],
  '>>': [shift('down'), (x, y) => (y > 0n || isModest(-y) ? x >> y : undefined)],
} as const satisfies Record<string, readonly [Operation, Fold]>;

export type BigOperator = keyof typeof OPERATORS;

export function isBigOperator(operator: string): operator is BigOperator {
  return Object.hasOwn(OPERATORS, operator);
}

export function applyToBigs(e: Emitter, operator: BigOperator, a: Big, b: Big): Big {
  const [operation, fold] = OPERATORS[operator];
  const x = knownValue(a);
  const y = knownValue(b);
  const folded = x === undefined || y === undefined ? undefined : fold(x, y);
  return folded === undefined ? operation(e, capped(e, a), capped(e, b)) : bigLiteral(folded);
}

/** `BigInt.asIntN` and `BigInt.asUintN`. */
export function lowBits(e: Emitter, big: Big, bits: number, isSigned: boolean): Big {
  if (bits === 0) return bigLiteral(0n);
  const bounds = ofBits(bits - Number(isSigned), isSigned);
  const known = knownValue(big);
  if (known !== undefined) return bigLiteral(BigInt[isSigned ? 'asIntN' : 'asUintN'](bits, known));
  const size = sizeOf(bounds);
  const source = size > big.sureWords ? exact(e, big) : big;
  if (isAlwaysExact(source) && isWithin(source, bounds)) return { ...source, isUndefined: FALSE };
  const words = wordsOf(e, source, size);
  const spare = int(32 * size - bits);
  const top = isSigned
    ? onWords(e, 'shr', onWords(e, 'shl', words.at(-1)!, spare), spare)
    : onWords(e, 'and', words.at(-1)!, e.op('shrU', int(-1), spare));
  return capped(e, fromWords(bounds, words.with(-1, top)));
}
