/**
 * Long division of unsigned words, with no loop or branch. Each digit is guessed from the divisor's top word, by its
 * reciprocal. That folds away for a constant divisor, and leaves a loop in which the divisor stays the same.
 */
import type { OperationBuilder } from '../../ir/builder.js';
import type { Value } from '../../ir/nodes.js';
import { int } from '../../ir/values.js';
import { bitOf, countZeros, eachWord, product, resized, shifted, signOf, sum, type Words } from './words.js';

/** `window` has one word more than the divisor, and `guess` is at most 2 above their quotient. */
function takeDigit(b: OperationBuilder, window: Words, divisor: Words, guess: Value): [Value, Words] {
  const padded = resized(divisor, window.length);
  let digit = guess;
  let rest = sum(b, 'sub', window, product(b, padded, [guess]));
  for (let pass = 0; pass < 2; pass++) {
    const sign = signOf(b, rest);
    [digit, rest] = [b.op('add', digit, sign), sum(b, 'add', rest, eachWord(b, 'and', padded, sign))];
  }
  return [digit, rest.slice(0, -1)];
}

/** `(2⁶⁴ - 1) / word - 2³²` for a word whose top bit is set, found in two digits of 16 bits. */
function reciprocalOf(b: OperationBuilder, word: Value): Value {
  const half = int(16);
  const ones = int(0xffff);
  const next = (rest: Value): [Value, Words] => {
    const guess = b.op('minU', b.op('divU', rest, b.op('shrU', word, half)), ones);
    return takeDigit(b, [b.op('or', b.op('shl', rest, half), ones), b.op('shrU', rest, half)], [word], guess);
  };
  const [high, [rest]] = next(b.op('not', word));
  return b.op('or', b.op('shl', high, half), next(rest!)[0]);
}

/** Two words over one that is above the higher of them, by Möller and Granlund's method. */
function divideByWord(b: OperationBuilder, pair: Words, word: Value, reciprocal: Value): [Value, Words] {
  const [fraction, whole] = sum(b, 'add', product(b, resized([reciprocal], 2), [pair[1]!]), pair);
  const guess = b.op('add', whole!, int(1));
  const restOf = (digit: Value): Value => b.op('sub', pair[0]!, b.op('mul', digit, word));
  const lowered = b.op('sub', guess, bitOf(b, b.op('ltU', fraction!, restOf(guess))));
  const digit = b.op('add', lowered, bitOf(b, b.op('leU', word, restOf(lowered))));
  return [digit, [restOf(digit)]];
}

/** The quotient is known to fit in `digits` words. The remainder has as many as the divisor. */
export function divideWords(
  b: OperationBuilder,
  dividend: Words,
  divisor: Words,
  digits: number,
): Record<'/' | '%', Words> {
  const { length } = divisor;
  if (length === 1 && dividend.length === 1)
    return { '/': [b.op('divU', dividend[0]!, divisor[0]!)], '%': [b.op('remU', dividend[0]!, divisor[0]!)] };
  const shift = countZeros(b, 'clz', divisor);
  const most = 32 * length - 1;
  const scaled = shifted(b, 'up', divisor, shift, most);
  const source = shifted(b, 'up', resized(dividend, digits + length), shift, most);
  const top = scaled.at(-1)!;
  const reciprocal = reciprocalOf(b, top);
  const quotient: Value[] = [];
  let rest: Words = source.slice(digits);
  for (let place = digits - 1; place >= 0; place--) {
    const window = [source[place]!, ...rest];
    const rough = divideByWord(b, window.slice(-2), top, reciprocal);
    const [digit, left] =
      length === 1
        ? rough
        : takeDigit(b, window, scaled, b.select(b.op('eq', rest.at(-1)!, top), int(-1), rough[0]));
    quotient.unshift(digit);
    rest = left;
  }
  return { '/': quotient, '%': shifted(b, 'down', rest, shift, most) };
}
