/** `2 ** exponent` is not exact in every engine. */
export function powerOfTwo(exponent: number): number {
  return exponent < 0 ? powerOfTwo(exponent + 1000) / powerOfTwo(1000) : Number(1n << BigInt(exponent));
}
