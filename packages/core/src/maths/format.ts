/**
 * What the library's functions need to know of f32 and f64, so that each is written once for both.
 *
 * The library is kernel code, and must be accurate whether or not a product is fused into a sum. Where a
 * rounding matters, products are of short pieces, and so exact either way.
 */
import { powerOfTwo } from '../ir/power-of-two.js';
import type { OpName } from '../ir/ops.js';
import { f32, f64, type NumberType } from '../language/element-types.js';
import { helper, type Helper } from '../language/helper.js';
import { intrinsic } from '../language/intrinsic.js';

export type FloatType = 'f32' | 'f64';
export type Unary = Helper<(x: number) => number>;
export type Binary = Helper<(x: number, y: number) => number>;
export type Library = Partial<Record<OpName, (format: Format) => Helper>>;

/** A float's top word holds its sign, its exponent and the start of its fraction. */
interface Layout {
  readonly float: NumberType;
  /** The bits of a significand, with the hidden one. */
  readonly PRECISION: number;
  readonly EXPONENT_SHIFT: number;
  readonly BIAS: number;
  readonly topWord: Unary;
  readonly withTopWord: Binary;
  readonly fromTopWord: Unary;
  readonly bottomWord: Unary;
  /** The upper half of a significand. The product of two is exact. */
  readonly head: Unary;
  /** Negates a float when a word's sign bit is set. */
  readonly flipSign: Binary;
}

export interface Format extends Layout {
  readonly type: FloatType;
  /** Adding this rounds a modest float to an integer `n`, and leaves `n` in the low bits of the sum. */
  readonly ROUNDER: number;
  /** The `n` of such a sum. */
  readonly integerIn: Unary;
  /** 2 to the power of an integer, which must give a normal number. */
  readonly twoTo: Unary;
  readonly MIN_NORMAL: number;
}

/** Lets library code call an operation that the language does not offer. */
export function primitive<Signature = (x: number) => number>(op: OpName): Helper<Signature> {
  return intrinsic(op) as unknown as Helper<Signature>;
}

/** Horner's rule, lowest power first. */
export function polynomial([first, ...others]: readonly number[]): Unary {
  const C = first!;
  if (others.length === 0) return helper({ uses: { C } }, ({ C }, _x: number) => C);
  return helper({ uses: { C, rest: polynomial(others) } }, ({ C, rest }, x: number) => rest(x) * x + C);
}

function singleLayout(): Layout {
  const word = helper({}, ({ bitcast, i32 }, x: number) => bitcast(i32, x));
  return {
    float: f32,
    PRECISION: 24,
    EXPONENT_SHIFT: 23,
    BIAS: 127,
    topWord: word,
    bottomWord: word,
    withTopWord: helper({}, ({ bitcast, f32 }, _x: number, top: number) => bitcast(f32, top)),
    fromTopWord: helper({}, ({ bitcast, f32 }, top: number) => bitcast(f32, top)),
    head: helper({}, ({ bitcast, f32, i32 }, x: number) => bitcast(f32, bitcast(i32, x) & -0x1000)),
    flipSign: helper({}, ({ bitcast, f32, i32 }, x: number, sign: number) =>
      bitcast(f32, bitcast(i32, x) ^ (sign & -0x80000000)),
    ),
  };
}

function doubleLayout(): Layout {
  const uses = {
    high: primitive('highWord'),
    low: primitive('lowWord'),
    join: primitive<(high: number, low: number) => number>('fromWords'),
  };
  return {
    float: f64,
    PRECISION: 53,
    EXPONENT_SHIFT: 20,
    BIAS: 1023,
    topWord: uses.high,
    bottomWord: uses.low,
    withTopWord: helper({ uses }, ({ join, low }, x: number, top: number) => join(top, low(x))),
    fromTopWord: helper({ uses }, ({ join }, top: number) => join(top, 0)),
    head: helper({ uses }, ({ join, high, low }, x: number) => join(high(x), low(x) & -0x8000000)),
    flipSign: helper({}, (_, x: number, sign: number) => (sign < 0 ? -x : x)),
  };
}

export function formatOf(type: FloatType): Format {
  const layout = type === 'f32' ? singleLayout() : doubleLayout();
  const uses = { ...layout, ROUNDER_BITS: type === 'f32' ? 0x4b400000 : 0 };
  return {
    ...layout,
    type,
    ROUNDER: 1.5 * powerOfTwo(layout.PRECISION - 1),
    MIN_NORMAL: powerOfTwo(1 - layout.BIAS),
    integerIn: helper(
      { uses },
      ({ bottomWord, ROUNDER_BITS }, sum: number) => (bottomWord(sum) - ROUNDER_BITS) | 0,
    ),
    twoTo: helper({ uses }, ({ fromTopWord, BIAS, EXPONENT_SHIFT }, n: number) =>
      fromTopWord((n + BIAS) << EXPONENT_SHIFT),
    ),
  };
}
