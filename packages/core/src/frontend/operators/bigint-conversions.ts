/** Between bigints and numbers. */
import type { Value } from '../../ir/nodes.js';
import { int } from '../../ir/values.js';
import { finish } from '../../steps.js';
import {
  bigLiteral,
  bitLength,
  cutTo,
  exact,
  fillOf,
  fromWords,
  ofBits,
  ofWords,
  sizeOf,
  spanning,
  wordsOf,
} from '../bigints/widths.js';
import {
  bitOf,
  countZeros,
  eachWord,
  isNonZero,
  resized,
  shifted,
  sum,
  ZERO,
  type Words,
} from '../bigints/words.js';
import type { Emitter } from '../draft/emitter.js';
import type { Compilation } from '../paths/compilation.js';
import { branch, plainTest } from '../paths/flow.js';
import {
  areIntegers,
  bitsOf,
  compute,
  constantOf,
  doubleOf,
  float,
  fromBits,
  fromFloat,
  integer,
  sourceBits,
} from '../scalars/numbers.js';
import { knownValue, literal, type Big, type Numeric } from '../terms/terms.js';

const DOUBLE_BITS = 53;
const WORD = literal(2 ** 32);

/** The nearest bigint that a double holds, with ties to even. */
export function nearestDouble(e: Emitter, big: Big): Big {
  const most = bitLength(big.least, big.most) - DOUBLE_BITS;
  if (most <= 0) return big;
  const bounds = spanning(
    ...[big.least, big.most].map((end) => (end < 0n ? -1n : end && 1n) << BigInt(bitLength(end))),
    0n,
  );
  const [words, size] = [wordsOf(e, big, sizeOf(bounds)), sizeOf(bounds)];
  const zeros = countZeros(e, 'clz', eachWord(e, 'xor', big.words, fillOf(e, big)).slice(1));
  const excess = e.op('max', e.op('sub', int(32 * big.words.length - DOUBLE_BITS), zeros), ZERO);
  const unit = resized(shifted(e, 'up', resized([int(1)], (most >> 5) + 1), excess, most), size);
  const one = (condition: Value): Words => resized([bitOf(e, condition)], size);
  const dropped = resized(sum(e, 'sub', unit, resized([int(1)], size)).slice(0, (most >> 5) + 1), size);
  const isOdd = isNonZero(e, eachWord(e, 'and', words, unit));
  const bias = shifted(e, 'down', sum(e, 'add', dropped, one(isOdd)), int(1), 1);
  return fromWords(
    bounds,
    eachWord(e, 'and', sum(e, 'add', words, bias), eachWord(e, 'xor', dropped, int(-1))),
  );
}

/** Of a bigint that a double holds. No step rounds, so it is the same whatever width each is given. */
export function exactNumber(e: Emitter, { words, least }: Big): Numeric {
  const [top, ...lower] = words.toReversed();
  return lower.reduce(
    (upper, word) =>
      integer(compute(e, 'add', integer(compute(e, 'product', upper, WORD)), fromBits(e, word, 'unsigned'))),
    fromBits(e, top!, least < 0n ? 'signed' : 'unsigned'),
  );
}

/** `Number(big)`. */
export function numberOfBig(e: Emitter, big: Big): Numeric {
  const known = knownValue(big);
  return known === undefined ? exactNumber(e, nearestDouble(e, exact(e, big))) : literal(Number(known));
}

/** The same value as a bigint, if the number is plainly a constant or a word. */
export function plainBig(e: Emitter, number: Numeric): Big | undefined {
  const [known, bits] = [constantOf(e, number), sourceBits(e, number)];
  if (known !== undefined) return Number.isInteger(known) ? bigLiteral(BigInt(known)) : undefined;
  if (!bits) return undefined;
  const { op, args = [] } = e.definitionOf(bits) ?? {};
  const mask = op === 'and' && args.find((arg) => arg.kind === 'constant');
  if (mask && mask.value >= 0) return fromWords(spanning(0n, BigInt(mask.value)), [bits]);
  return fromWords(ofWords(1, e.definitionOf(doubleOf(e, number))!.op === 'toFloat'), [bits]);
}

function wordsOfWhole(e: Emitter, whole: Numeric, size: number): Words {
  const above = (place: number): Numeric =>
    float(compute(e, 'floor', float(compute(e, 'div', whole, literal(2 ** (32 * place))))));
  return resized([], size).map((_, place) => bitsOf(e, place === 0 ? whole : above(place)));
}

/** `BigInt(number)`. */
export function bigOfNumber(c: Compilation, number: Numeric): Big {
  const plain = plainBig(c, number);
  if (plain) return plain;
  const fail = (condition: Value): void =>
    c.failIf(
      condition,
      'range-error',
      'Only a whole number can become a bigint, and this one is not. Round it first.',
    );
  const whole = float(compute(c, 'trunc', number));
  if (!areIntegers(number)) fail(c.not(c.op('eq', whole.ir, doubleOf(c, number))));
  const isBelow = (size: number, value: Numeric = whole): Value =>
    c.op('lt', compute(c, 'abs', value), doubleOf(c, literal(size)));
  const huge = (): Big => {
    // The low bits of a whole number are exact beyond a double's, and `BigInt` must see the double.
    const rounded = fromFloat(c, whole.ir);
    fail(c.not(isBelow(Infinity, rounded)));
    return fromWords(cutTo(3, true), wordsOfWhole(c, rounded, 3), c.not(isBelow(2 ** 95, rounded)));
  };
  const safe = (): Big => fromWords(ofBits(DOUBLE_BITS, true), wordsOfWhole(c, whole, 2));
  return finish(branch(c, plainTest(c, isBelow(2 ** DOUBLE_BITS)), safe, huge)) as Big;
}
