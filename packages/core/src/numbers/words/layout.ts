/** The bits of a double as two words, in the kernel language: taking them apart, and putting them together. */
import { helper, type Helper } from '../../language/helper.js';
import { longs, type Long, type Longs } from './longs.js';

/** The size of a number, which is `digits * 2 ** (exponent - 1075)`. */
export interface Parts {
  readonly exponent: number;
  readonly digits: Long;
}

export interface Layout extends Longs {
  readonly SIGN: number;
  /** High words. */
  readonly INFINITY: number;
  readonly NAN: number;
  readonly sizeOf: Helper<(a: Long) => Long>;
  readonly isNaN: Helper<(a: Long) => boolean>;
  readonly isFinite: Helper<(a: Long) => boolean>;
  readonly unpack: Helper<(a: Long) => Parts>;
  /** The same with bit 52 of the digits set, unless the number is 0. */
  readonly normalize: Helper<(a: Long) => Parts>;
  /** Rounds to nearest, ties to even. The digits are below 2⁶³, and the sign is that of the word. */
  readonly pack: Helper<(sign: number, exponent: number, digits: Long) => Long>;
}

export function layout(): Layout {
  const base = { ...longs(), SIGN: -(2 ** 31), INFINITY: 0x7ff00000, NAN: 0x7ff80000 };
  const sizeOf = helper({}, (_, [high, low]: Long): Long => [high & 0x7fffffff, low]);
  const isNaN = helper(
    { uses: base },
    ({ INFINITY }, [high, low]: Long) => ((high & 0x7fffffff) | (low === 0 ? 0 : 1)) > INFINITY,
  );
  const isFinite = helper({ uses: base }, ({ INFINITY }, [high]: Long) => (high & INFINITY) !== INFINITY);
  const unpack = helper({}, (_, [high, low]: Long): Parts => {
    const exponent = (high >> 20) & 0x7ff;
    return {
      exponent: Math.max(exponent, 1),
      digits: [(high & 0xfffff) | (Math.min(exponent, 1) << 20), low],
    };
  });
  const normalize = helper(
    { uses: { ...base, unpack } },
    ({ unpack, leadingZeros, shiftLeft }, a: Long): Parts => {
      const { exponent, digits } = unpack(a);
      const shift = leadingZeros(digits) - 11;
      return { exponent: exponent - shift, digits: shiftLeft(digits, shift) };
    },
  );
  const pack = helper({ uses: base }, (c, sign: number, exponent: number, digits: Long): Long => {
    // The top bit goes to place 62, or as near as a subnormal number allows.
    const shift = Math.min(c.leadingZeros(digits) - 1, exponent + 9);
    let [high, low] = c.shiftLeft(digits, shift);
    if (shift < 0) [high, low] = c.shiftRightSticky(digits, -shift);
    [high, low] = c.shiftRight(c.add([high, low], [0, 0x1ff + ((low >> 10) & 1)]), 10);
    // The hidden bit adds the last 1 to the exponent.
    const field = c.isZero(digits) ? 0 : exponent + 9 - shift;
    const overflows = field >= 2046;
    return [(sign & c.SIGN) | (overflows ? c.INFINITY : high + (field << 20)), overflows ? 0 : low];
  });
  return { ...base, sizeOf, isNaN, isFinite, unpack, normalize, pack };
}
