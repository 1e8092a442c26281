/**
 * A bigint dissolves into as many words as its bounds need, so most operations cannot overflow and test nothing. Words
 * that nothing reads are dead code. One that would be too wide keeps its low words, and a flag that says if it fitted.
 */
import type { Constant, ScalarType, Value } from '../../ir/nodes.js';
import { FALSE, int, isConstant, TRUE } from '../../ir/values.js';
import type { Emitter } from '../draft/emitter.js';
import { knownValue, type Big, type Bounds } from '../terms/terms.js';
import { eachWord, isNonZero, resized, signOf, ZERO, type Words } from './words.js';

/** Holds a sum of products of 64-bit integers. */
export const MAX_WORDS = 5;
/** For what grows in each pass of a loop: 64 bits, and a word for the sign and for headroom. */
const GROWING_WORDS = 3;
/** The widths that a loop's variable tries in turn. Each costs a walk of the loop. */
const LOOP_BITS = [31, 63, 64, 128];
export const MAX_CONSTANT_BITS = 4096;

/** What several bigints have in common where paths merge. */
export interface BigSlot extends Bounds {
  readonly kind: 'bigint';
  readonly mayBeUndefined: boolean;
}

/** Without the sign. */
export function bitLength(...values: bigint[]): number {
  const union = values.reduce((all, value) => all | (value < 0n ? ~value : value), 0n);
  return union === 0n ? 0 : union.toString(2).length;
}

export function spanning(...values: bigint[]): Bounds {
  const sorted = values.toSorted((a, b) => Number(a > b) - Number(a < b));
  return { least: sorted[0]!, most: sorted.at(-1)!, sureWords: Infinity };
}

/** All that `bits` hold, not counting a sign. */
export function ofBits(bits: number, isSigned: boolean): Bounds {
  const limit = 1n << BigInt(bits);
  return spanning(isSigned ? -limit : 0n, limit - 1n);
}

export function ofWords(size: number, isSigned: boolean): Bounds {
  return ofBits(32 * size - Number(isSigned), isSigned);
}

export function sizeOf({ least, most }: Bounds): number {
  return Math.ceil((bitLength(least, most) + Number(least < 0n)) / 32) || 1;
}

export function isAlwaysExact({ sureWords }: Bounds): boolean {
  return sureWords === Infinity;
}

export function isWithin(inner: Bounds, outer: Bounds): boolean {
  return inner.least >= outer.least && inner.most <= outer.most;
}

/** The bounds of a number of which only the low words are kept. */
export function cutTo(size: number, isSigned: boolean): Bounds {
  return { ...ofWords(size, isSigned), sureWords: size };
}

export function fromWords(bounds: Bounds, words: Words, isLost: Value = FALSE): Big {
  const { least, most, sureWords } = bounds;
  const known = knownValue(bounds);
  const kept = resized(words, sizeOf(bounds)).map((word, i) =>
    known === undefined ? word : wordOf(known, i),
  );
  return { kind: 'bigint', least, most, sureWords, words: kept, isLost, isUndefined: FALSE };
}

export function wordOf(value: bigint, place: number): Constant {
  return int(Number(BigInt.asIntN(32, value >> BigInt(32 * place))));
}

export function bigLiteral(value: bigint): Big {
  if (bitLength(value) <= MAX_CONSTANT_BITS) return fromWords(spanning(value), []);
  const words = resized([], MAX_WORDS).map((_, i) => wordOf(value, i));
  return fromWords(cutTo(MAX_WORDS, value < 0n), words, TRUE);
}

/** The word that fills the places above its own. */
export function fillOf(e: Emitter, { least, words }: Big): Value {
  return least < 0n ? signOf(e, words) : ZERO;
}

export function wordsOf(e: Emitter, big: Big, size: number): Words {
  return resized(big.words, size, size > big.words.length ? fillOf(e, big) : ZERO);
}

/** The same number in the words that `bounds` need. */
export function fitted(e: Emitter, big: Big, bounds: Bounds): Big {
  const size = sizeOf(bounds);
  const sureWords = Math.min(big.sureWords, bounds.sureWords);
  const kept = fromWords({ ...bounds, sureWords }, wordsOf(e, big, size), big.isLost);
  if (isWithin(big, bounds)) return kept;
  const dropped = wordsOf(e, big, Math.max(big.words.length, size + 1)).slice(size);
  return { ...kept, isLost: e.or(big.isLost, isNonZero(e, eachWord(e, 'xor', dropped, fillOf(e, kept)))) };
}

export function capped(e: Emitter, big: Big): Big {
  return big.words.length > MAX_WORDS ? fitted(e, big, cutTo(MAX_WORDS, big.least < 0n)) : big;
}

/** For a use that needs all of its bits. */
export function exact(e: Emitter, big: Big): Big {
  e.failIf(
    big.isLost,
    'integer-overflow',
    'A bigint has grown past 64 bits, and its upper bits are needed here. Cut it down as it grows, with BigInt.asUintN(64, x), a mask or %.',
  );
  return { ...big, sureWords: Infinity, isLost: FALSE };
}

export function joinBigs(bigs: readonly (Big | BigSlot)[]): BigSlot {
  const hull = spanning(...bigs.flatMap(({ least, most }) => [least, most]));
  const isTooWide = sizeOf(hull) > MAX_WORDS && hull.least < hull.most;
  const { least, most, sureWords } = isTooWide ? cutTo(MAX_WORDS, hull.least < 0n) : hull;
  return {
    kind: 'bigint',
    least,
    most,
    sureWords: bigs.reduce((fewest, big) => Math.min(fewest, big.sureWords), sureWords),
    mayBeUndefined: bigs.some((big) =>
      'words' in big ? !isConstant(big.isUndefined, 0) : big.mayBeUndefined,
    ),
  };
}

export function growing(isSigned: boolean): BigSlot {
  return { kind: 'bigint', ...cutTo(GROWING_WORDS, isSigned), mayBeUndefined: false };
}

/** A slot that a loop's passes can outgrow only a few times. */
export function widened(slot: BigSlot): BigSlot {
  const isSigned = slot.least < 0n;
  const bits = LOOP_BITS.find((width) => bitLength(slot.least, slot.most) <= width);
  const bounds = bits && isAlwaysExact(slot) ? ofBits(bits, isSigned) : growing(isSigned);
  return { ...slot, ...bounds, mayBeUndefined: slot.mayBeUndefined };
}

export function bigPartTypes(slot: BigSlot): ScalarType[] {
  const flags = Number(!isAlwaysExact(slot)) + Number(slot.mayBeUndefined);
  return [...Array<ScalarType>(sizeOf(slot)).fill('i32'), ...Array<ScalarType>(flags).fill('bool')];
}

export function bigParts(e: Emitter, slot: BigSlot, big: Big): Value[] {
  const { words, isLost } = fitted(e, big, slot);
  return [
    ...words,
    ...(isAlwaysExact(slot) ? [] : [isLost]),
    ...(slot.mayBeUndefined ? [big.isUndefined] : []),
  ];
}

/** Takes the values that `bigParts` gave, in their order. */
export function bigIn(slot: BigSlot, next: () => Value): Big {
  const big = fromWords(slot, resized([], sizeOf(slot)).map(next), isAlwaysExact(slot) ? FALSE : next());
  return slot.mayBeUndefined ? { ...big, isUndefined: next() } : big;
}
