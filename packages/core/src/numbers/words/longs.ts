/** Integers of 64 bits as two words, in the kernel language. They wrap, and have a sign where a function says so. */
import { helper, type Helper } from '../../language/helper.js';

/** The high word, then the low one. Both are read as signed. */
export type Long = readonly [number, number];

type Of<Args extends unknown[], Result = Long> = Helper<(...args: Args) => Result>;

export interface Longs {
  readonly add: Of<[Long, Long]>;
  readonly sub: Of<[Long, Long]>;
  /** Negates it if the word's sign bit is set. */
  readonly withSign: Of<[Long, number]>;
  /** Of two unsigned words. */
  readonly wideProduct: Of<[number, number]>;
  readonly product: Of<[Long, Long]>;
  /** Signed. */
  readonly isLess: Of<[Long, Long], boolean>;
  readonly isZero: Of<[Long], boolean>;
  /** By 0 to 63 places. */
  readonly shiftLeft: Of<[Long, number]>;
  readonly shiftRight: Of<[Long, number]>;
  /** By any number of places, of a number below 2⁶³. The last bit is set if any that was lost was. */
  readonly shiftRightSticky: Of<[Long, number]>;
  readonly leadingZeros: Of<[Long], number>;
  /** An f32 within a few units of the last place. Signed. */
  readonly estimate: Of<[Long], number>;
}

export function longs(): Longs {
  const add = helper({}, (_, [ah, al]: Long, [bh, bl]: Long): Long => {
    const low = (al + bl) | 0;
    return [(ah + bh + (low >>> 0 < al >>> 0 ? 1 : 0)) | 0, low];
  });
  const sub = helper({}, (_, [ah, al]: Long, [bh, bl]: Long): Long => [
    (ah - bh - (al >>> 0 < bl >>> 0 ? 1 : 0)) | 0,
    (al - bl) | 0,
  ]);
  const withSign = helper({ uses: { sub } }, ({ sub }, [high, low]: Long, sign: number): Long => {
    const mask = sign >> 31;
    return sub([high ^ mask, low ^ mask], [mask, mask]);
  });
  const wideProduct = helper({}, (_, a: number, b: number): Long => {
    const a1 = a >>> 16;
    const a0 = a & 0xffff;
    const b1 = b >>> 16;
    const b0 = b & 0xffff;
    const first = a1 * b0 + ((a0 * b0) >>> 16);
    const second = a0 * b1 + (first & 0xffff);
    return [(a1 * b1 + (first >>> 16) + (second >>> 16)) | 0, Math.imul(a, b)];
  });
  const product = helper(
    { uses: { wideProduct } },
    ({ wideProduct }, [ah, al]: Long, [bh, bl]: Long): Long => {
      const [high, low] = wideProduct(al, bl);
      return [(high + ah * bl + al * bh) | 0, low];
    },
  );
  const isLess = helper({}, (_, [ah, al]: Long, [bh, bl]: Long) =>
    ah === bh ? al >>> 0 < bl >>> 0 : ah < bh,
  );
  const isZero = helper({}, (_, [high, low]: Long) => (high | low) === 0);
  // A shift takes its count modulo 32, so one by `32 - n` is made in two steps.
  const shiftLeft = helper({}, (_, [high, low]: Long, n: number): Long => {
    const near = low << n;
    const carried = (high << n) | ((low >>> 1) >>> ~n);
    return [n < 32 ? carried : near, n < 32 ? near : 0];
  });
  const shiftRight = helper({}, (_, [high, low]: Long, n: number): Long => {
    const near = (high >>> n) | 0;
    const carried = (low >>> n) | ((high << 1) << ~n);
    return [n < 32 ? near : 0, n < 32 ? carried : near];
  });
  const shiftRightSticky = helper(
    { uses: { shiftRight } },
    ({ shiftRight }, a: Long, count: number): Long => {
      const n = Math.min(count, 63);
      const [high, low] = shiftRight(a, n);
      const mask = ~(-1 << n);
      const lost = n < 32 ? a[1] & mask : a[1] | (a[0] & mask);
      return [high, low | (lost === 0 ? 0 : 1)];
    },
  );
  const leadingZeros = helper(
    {},
    (_, [high, low]: Long) => Math.clz32(high === 0 ? low : high) + (high === 0 ? 32 : 0),
  );
  const estimate = helper(
    {},
    ({ f32 }, [high, low]: Long) => f32((high + (low >>> 31)) | 0) * 2 ** 32 + f32(low),
  );
  return {
    add,
    sub,
    withSign,
    wideProduct,
    product,
    isLess,
    isZero,
    shiftLeft,
    shiftRight,
    shiftRightSticky,
    leadingZeros,
    estimate,
  };
}
