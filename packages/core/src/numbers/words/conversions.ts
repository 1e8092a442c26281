/** Doubles that are held as two words, in the kernel language: their order, their rounding, and their conversions. */
import { helper, type Helper } from '../../language/helper.js';
import type { Layout } from './layout.js';
import type { Long } from './longs.js';

type Unary<Result = Long> = Helper<(a: Long) => Result>;

/** A signed integer that has the double's order, and is the same for both zeros. */
function rank(uses: Layout): Unary {
  return helper({ uses }, (c, a: Long) => c.withSign(c.sizeOf(a), a[0]));
}

export function comparison(
  layout: Layout,
  RELATION: 'lt' | 'le' | 'eq',
): Helper<(a: Long, b: Long) => boolean> {
  return helper({ uses: { ...layout, rank: rank(layout), RELATION } }, (c, a: Long, b: Long) => {
    const x = c.rank(a);
    const y = c.rank(b);
    const holds =
      c.RELATION === 'lt'
        ? c.isLess(x, y)
        : c.RELATION === 'le'
          ? !c.isLess(y, x)
          : c.isZero([x[0] ^ y[0], x[1] ^ y[1]]);
    return holds && !c.isNaN(a) && !c.isNaN(b);
  });
}

export function extreme(layout: Layout, IS_MIN: boolean): Helper<(a: Long, b: Long) => Long> {
  return helper({ uses: { ...layout, IS_MIN } }, (c, a: Long, b: Long): Long => {
    // Doubles order as their bits do, except that two negative ones order the other way.
    const isBelow = c.isLess(a, b) !== (a[0] & b[0]) < 0;
    const takesFirst = c.isNaN(a) || (isBelow === c.IS_MIN && !c.isNaN(b));
    return [takesFirst ? a[0] : b[0], takesFirst ? a[1] : b[1]];
  });
}

/** `DIRECTION` is the sign of the numbers that move away from zero, or 0 if none does. */
export function rounding(layout: Layout, DIRECTION: number): Unary {
  return helper({ uses: { ...layout, DIRECTION } }, (c, a: Long): Long => {
    const places = 1075 - ((a[0] >> 20) & 0x7ff);
    const grows = c.DIRECTION !== 0 && a[0] < 0 === c.DIRECTION < 0;
    const [keptHigh, keptLow] = c.shiftLeft([-1, -1], Math.max(places, 0));
    const [high, low] = c.add(a, [grows ? ~keptHigh : 0, grows ? ~keptLow : 0]);
    const belowOne = (a[0] & c.SIGN) | (grows && !c.isZero(c.sizeOf(a)) ? 0x3ff00000 : 0);
    return [places > 52 ? belowOne : high & keptHigh, places > 52 ? 0 : low & keptLow];
  });
}

/** Of `size * 2 ** scale`, with the size unsigned and the sign that of the word. */
export function fromWord(uses: Layout): Helper<(sign: number, size: number, scale: number) => Long> {
  return helper({ uses }, (c, sign: number, size: number, scale: number): Long => {
    const shift = Math.clz32(size);
    const digits = size << shift;
    return [
      (sign & c.SIGN) | (size === 0 ? 0 : ((1053 + scale - shift) << 20) + (digits >>> 11)),
      digits << 21,
    ];
  });
}

export function fromSingle(layout: Layout): Helper<(a: number) => Long> {
  return helper({ uses: { ...layout, fromWord: fromWord(layout) } }, (c, a: number): Long => {
    const bits = c.bitcast(c.i32, a);
    const exponent = (bits >> 23) & 0xff;
    const digits = (bits & 0x7fffff) | (Math.min(exponent, 1) << 23);
    return c.fromWord(bits, digits, exponent === 0xff ? 1001 : Math.max(exponent, 1) - 150);
  });
}

export function toSingle(uses: Layout): Unary<number> {
  return helper({ uses }, (c, a: Long) => {
    const { exponent, digits } = c.unpack(a);
    const field = Math.max(exponent - 897, 0);
    const [, kept] = c.shiftRightSticky(digits, 27 + field - (exponent - 897));
    const size = field >= 254 ? 0x7f800000 : (field << 23) + ((kept + 1 + ((kept >> 2) & 1)) >> 2);
    return c.bitcast(c.f32, c.isNaN(a) ? 0x7fc00000 : (a[0] & c.SIGN) | size);
  });
}

/** The low 64 bits of its whole part. Those of NaN and the infinities are 0. */
export function toLong(uses: Layout): Unary {
  return helper({ uses }, (c, a: Long): Long => {
    const { exponent, digits } = c.unpack(a);
    const shift = exponent - 1075;
    const up = c.shiftLeft(digits, shift);
    const down = c.shiftRight(digits, Math.min(-shift, 63));
    const word = (index: 0 | 1): number => (shift < 0 ? down[index] : shift < 64 ? up[index] : 0);
    return c.withSign([word(0), word(1)], a[0]);
  });
}

export function saturation(layout: Layout, IS_SIGNED: boolean): Unary<number> {
  return helper({ uses: { ...layout, toLong: toLong(layout), IS_SIGNED } }, (c, a: Long) => {
    if (c.isNaN(a) || (!c.IS_SIGNED && a[0] < 0)) return 0;
    const isHuge = ((a[0] >> 20) & 0x7ff) >= (c.IS_SIGNED ? 1054 : 1055);
    return isHuge ? (c.IS_SIGNED ? 0x7fffffff ^ (a[0] >> 31) : -1) : c.toLong(a)[1];
  });
}

/** Of a signed integer. Its top 31 bits and a sticky one round as the whole would. */
export function longToSingle(uses: Layout): Unary<number> {
  return helper({ uses }, (c, a: Long) => {
    const size = c.withSign(a, a[0]);
    const shift = Math.max(33 - c.leadingZeros(size), 0);
    return (
      c.f32(c.shiftRightSticky(size, shift)[1]) * c.bitcast(c.f32, (a[0] & c.SIGN) | ((127 + shift) << 23))
    );
  });
}
