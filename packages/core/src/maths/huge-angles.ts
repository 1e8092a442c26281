/**
 * Payne and Hanek's reduction: multiplies an angle by just those digits of 2/π that decide its quadrant and
 * its place in it. The earlier digits add only whole turns.
 */
import { powerOfTwo } from '../ir/power-of-two.js';
import { helper, type Helper } from '../language/helper.js';
import { HALF_PI, TWO_OVER_PI } from './constants.js';
import { primitive, type Format } from './format.js';

/** An angle is `r + tail` past a multiple of π/2, which is in the low two bits of `quadrant`. */
export interface Reduced {
  readonly quadrant: number;
  readonly r: number;
  readonly tail: number;
}

/** The same in quarter turns, for a positive angle. */
type Turns = Helper<(angle: number) => { quadrant: number; high: number; low: number }>;

function digitsOfTwoOverPi(bits: number): number[] {
  return TWO_OVER_PI.match(new RegExp(`.{${bits / 4}}`, 'g'))!.map((digit) => Number.parseInt(digit, 16));
}

/** The upper word of an unsigned product, where `a` has at most 24 bits. */
const multiplyHigh = (a: number, b: number): number => {
  const aHigh = a >> 16;
  const aLow = a & 0xffff;
  const bHigh = (b >> 16) & 0xffff;
  const bLow = b & 0xffff;
  const inner = (aHigh * bLow + ((Math.imul(aLow, bLow) >> 16) & 0xffff)) | 0;
  return (aHigh * bHigh + ((Math.imul(aLow, bHigh) + (inner & 0xffff)) >>> 16) + (inner >> 16)) | 0;
};

/** In integers: the significand times a window of 96 bits, of whose product the top 64 are kept. */
function singleTurns(): Turns {
  const uses = {
    // The leading zeros serve angles whose window starts before the point.
    WORDS: Int32Array.from([0, ...digitsOfTwoOverPi(32).slice(0, 7)]),
    multiplyHigh,
    UNIT: powerOfTwo(-32),
  };
  return helper({ uses }, ({ WORDS, multiplyHigh, UNIT, bitcast, i32, f32 }, angle: number) => {
    const bits = bitcast(i32, angle);
    const significand = (bits & 0x7fffff) | 0x800000;
    const start = Math.max((bits >> 23) - 120, 0);
    const window = (word: number): number => {
      const index = (start >> 5) + word;
      return (WORDS[index]! << start) | ((WORDS[index + 1]! >>> 1) >>> ~start);
    };
    const second = window(1);
    const part = Math.imul(significand, second);
    const middle = (part + multiplyHigh(significand, window(2))) | 0;
    const carry = middle >>> 0 < part >>> 0 ? 1 : 0;
    const top = (Math.imul(significand, window(0)) + multiplyHigh(significand, second) + carry) | 0;
    // The signed fraction, in three pieces that each convert exactly.
    const first = f32((top << 2) & -0x100) * UNIT;
    const next = f32(((top & 0x3f) << 18) | (middle >>> 14)) * (UNIT / 0x10000);
    const last = f32(middle & 0x3fff) * (4 * UNIT * UNIT);
    const high = first + next;
    return { quadrant: (top + 0x20000000) >> 30, high, low: first - high + next + last };
  });
}

/** In floats: exact products with 24-bit digits, summed without loss as whole quarter turns are taken out. */
function doubleTurns(format: Format): Turns {
  const uses = {
    ...format,
    DIGITS: Int32Array.from(digitsOfTwoOverPi(24)),
    nearest: primitive('nearest'),
    STEP: powerOfTwo(-24),
  };
  return helper({ uses }, ({ DIGITS, STEP, nearest, head, topWord, twoTo, f64, i32 }, angle: number) => {
    const skipped = Math.floor(Math.max((topWord(angle) >> 20) - 1077, 0) / 24);
    let scaled = angle * twoTo(-24 * skipped);
    let quadrant = f64(0);
    let high = f64(0);
    let low = f64(0);
    const add = (product: number): void => {
      const term = product - 4 * nearest(0.25 * product);
      const sum = high + term;
      const taken = sum - high;
      const error = high - (sum - taken) + (term - taken) + low;
      const whole = nearest(sum);
      quadrant += whole;
      high = sum - whole + error;
      low = sum - whole - high + error;
    };
    for (let i = skipped; i < skipped + 9; i++) {
      scaled *= STEP;
      const digit = f64(DIGITS[i]!);
      add(head(scaled) * digit);
      add((scaled - head(scaled)) * digit);
    }
    return { quadrant: i32(quadrant), high, low };
  });
}

export function hugeReduction(format: Format): Helper<(x: number) => Reduced> {
  const [HEAD, TAIL] = HALF_PI[format.type];
  const uses = { ...format, turns: format.type === 'f32' ? singleTurns() : doubleTurns(format), HEAD, TAIL };
  return helper({ uses }, ({ turns, head, flipSign, topWord, HEAD, TAIL }, x: number) => {
    const { quadrant, high, low } = turns(Math.abs(x));
    const short = head(high);
    const small = short * TAIL + (high - short + low) * (Math.PI / 2);
    const r = short * HEAD + small;
    const signed = flipSign(r, topWord(x));
    return {
      quadrant: x < 0 ? -quadrant : quadrant,
      r: Math.abs(x) < Infinity ? signed : NaN,
      tail: flipSign(short * HEAD - r + small, topWord(x)),
    };
  });
}
