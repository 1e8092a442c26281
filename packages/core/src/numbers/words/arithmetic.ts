/** IEEE arithmetic on doubles that are held as two words, in the kernel language. Each result is correctly rounded. */
import { helper, type Helper } from '../../language/helper.js';
import type { Layout } from './layout.js';
import type { Long } from './longs.js';

type Unary = Helper<(a: Long) => Long>;
type Binary = Helper<(a: Long, b: Long) => Long>;

export function sum(uses: Layout): Binary {
  return helper({ uses }, (c, a: Long, b: Long): Long => {
    const swaps = c.isLess(c.sizeOf(a), c.sizeOf(b));
    const big: Long = [swaps ? b[0] : a[0], swaps ? b[1] : a[1]];
    const small: Long = [swaps ? a[0] : b[0], swaps ? a[1] : b[1]];
    const x = c.unpack(big);
    const y = c.unpack(small);
    const opposed = a[0] ^ b[0];
    const aligned = c.shiftRightSticky(c.shiftLeft(y.digits, 9), x.exponent - y.exponent);
    const digits = c.add(c.shiftLeft(x.digits, 9), c.withSign(aligned, opposed));
    const [high, low] = c.pack(c.isZero(digits) ? a[0] & b[0] : big[0], x.exponent - 9, digits);
    // The bits of a NaN are greater than those of any number.
    const special = opposed < 0 && !c.isFinite(small) ? c.NAN : big[0];
    return [c.isFinite(big) ? high : special, c.isFinite(big) ? low : big[1]];
  });
}

export function product(uses: Layout): Binary {
  return helper({ uses }, (c, a: Long, b: Long): Long => {
    const x = c.normalize(a);
    const y = c.normalize(b);
    const sign = a[0] ^ b[0];
    const [xh, xl] = x.digits;
    const [yh, yl] = y.digits;
    const bottom = c.wideProduct(xl, yl);
    const middle = c.add(c.add(c.wideProduct(xh, yl), c.wideProduct(xl, yh)), [0, bottom[0]]);
    const top = c.shiftLeft(c.add(c.wideProduct(xh, yh), [0, middle[0]]), 20);
    const sticky = ((middle[1] & 0xfff) | bottom[1]) === 0 ? 0 : 1;
    const [high, low] = c.pack(sign, x.exponent + y.exponent - 1031, [
      top[0],
      top[1] | (middle[1] >>> 12) | sticky,
    ]);
    const isUndefined = c.isNaN(a) || c.isNaN(b) || c.isZero(x.digits) || c.isZero(y.digits);
    const isPlain = c.isFinite(a) && c.isFinite(b);
    return [isPlain ? high : isUndefined ? c.NAN : (sign & c.SIGN) | c.INFINITY, isPlain ? low : 0];
  });
}

/**
 * Long division, up to 19 bits at a time. A digit is estimated in f32, which even a GPU gets right to within 1.5. The
 * remainder is then small, so its low 64 bits are all of it, and the next digit makes up for the error.
 */
function division(layout: Layout): {
  step: Helper<(rest: Long, divisor: Long, bits: number) => { digit: Long; rest: Long }>;
  settle: Helper<(rest: Long, divisor: Long) => { change: number; rest: Long }>;
} {
  const step = helper({ uses: layout }, (c, rest: Long, divisor: Long, bits: number) => {
    const guess = c.i32((c.estimate(rest) / c.estimate(divisor)) * c.f32(1 << bits));
    const digit: Long = [guess >> 31, guess];
    return { digit, rest: c.sub(c.shiftLeft(rest, bits), c.product(digit, divisor)) };
  });
  const settle = helper({ uses: layout }, (c, rest: Long, divisor: Long) => {
    let [high, low] = c.add(rest, c.shiftLeft(divisor, 1));
    let change = -2;
    for (const _ of [1, 2, 3]) {
      const less = c.sub([high, low], divisor);
      if (less[0] >= 0) [high, low, change] = [less[0], less[1], change + 1];
    }
    return { change, rest: [high, low] as Long };
  });
  return { step, settle };
}

export function quotient(layout: Layout): Binary {
  return helper({ uses: { ...layout, ...division(layout) } }, (c, a: Long, b: Long): Long => {
    const x = c.normalize(a);
    const y = c.normalize(b);
    const sign = a[0] ^ b[0];
    let digits: Long = [0, 0];
    let rest = x.digits;
    for (const bits of [19, 19, 19]) {
      const next = c.step(rest, y.digits, bits);
      [digits, rest] = [c.add(c.shiftLeft(digits, bits), next.digit), next.rest];
    }
    const last = c.settle(rest, y.digits);
    digits = c.add(digits, [last.change >> 31, last.change]);
    const [high, low] = c.pack(sign, x.exponent - y.exponent + 1018, [
      digits[0],
      digits[1] | (c.isZero(last.rest) ? 0 : 1),
    ]);
    const isHuge = !c.isFinite(a) || c.isZero(y.digits);
    const isTiny = !c.isFinite(b) || c.isZero(x.digits);
    const special =
      c.isNaN(a) || c.isNaN(b) || (isHuge && isTiny) ? c.NAN : (sign & c.SIGN) | (isHuge ? c.INFINITY : 0);
    return [isHuge || isTiny ? special : high, isHuge || isTiny ? 0 : low];
  });
}

export function remainder(layout: Layout): Binary {
  return helper({ uses: { ...layout, ...division(layout) } }, (c, a: Long, b: Long): Long => {
    const x = c.normalize(a);
    const y = c.normalize(b);
    let [high, low] = a;
    if (!c.isFinite(a) || c.isNaN(b) || c.isZero(y.digits)) high = c.NAN;
    else if (!c.isLess(c.sizeOf(a), c.sizeOf(b))) {
      [high, low] = x.digits;
      for (let left = x.exponent - y.exponent; left > 0; left -= 19)
        [high, low] = c.step([high, low], y.digits, Math.min(left, 19)).rest;
      [high, low] = c.pack(a[0], y.exponent, c.settle([high, low], y.digits).rest);
    }
    return [high, low];
  });
}

/** As long division, with twice the root so far for the divisor. */
export function squareRoot(uses: Layout): Unary {
  return helper({ uses }, (c, a: Long): Long => {
    const x = c.normalize(a);
    const odd = ~x.exponent & 1;
    const square = c.shiftLeft(x.digits, odd);
    const first = c.i32(Math.sqrt(c.estimate(square)));
    let root: Long = [0, first];
    let rest = c.sub(square, c.wideProduct(first, first));
    for (const bits of [13, 16]) {
      const guess = c.i32((c.estimate(rest) / c.estimate(root)) * 2 ** (bits - 1));
      const digit: Long = [guess >> 31, guess];
      const shifted = c.shiftLeft(root, bits);
      root = c.add(shifted, digit);
      rest = c.sub(c.shiftLeft(rest, 2 * bits), c.product(digit, c.add(shifted, root)));
    }
    // From a root that is surely too small, each step up takes twice the root and 1 from the rest.
    rest = c.add(rest, c.shiftLeft(c.sub(root, [0, 1]), 2));
    let [high, low] = c.sub(root, [0, 2]);
    let [restHigh, restLow] = rest;
    for (const _ of [1, 2, 3]) {
      const next = c.add([high, low], [0, 1]);
      const less = c.sub([restHigh, restLow], c.add([high, low], next));
      if (less[0] >= 0) [high, low, restHigh, restLow] = [next[0], next[1], less[0], less[1]];
    }
    const sticky = (restHigh | restLow) === 0 ? 0 : 1;
    [high, low] = c.pack(0, ((x.exponent - odd - 1075) >> 1) + 1046, [high, low | sticky]);
    const isKept = c.isZero(x.digits) || (a[0] >= 0 && !c.isFinite(a));
    return [isKept ? a[0] : a[0] < 0 ? c.NAN : high, isKept ? a[1] : low];
  });
}
