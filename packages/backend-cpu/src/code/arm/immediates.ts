/** Which numbers an Arm instruction can hold, and as what. Each gives nothing for a number that does not fit. */

/** The field of `add` and `sub`: 12 bits, which may be shifted by 12. */
export function sumField(value: number): number | undefined {
  if (value >= 0 && value < 2 ** 12) return value;
  return value > 0 && value < 2 ** 24 && value % 2 ** 12 === 0 ? 2 ** 12 + value / 2 ** 12 : undefined;
}

/** The field of a logical instruction of `size` bytes: a run of ones, rotated within a part that repeats. */
export function maskField(value: number, size: number): number | undefined {
  let bits = BigInt.asUintN(8 * size, BigInt(value))
    .toString(2)
    .padStart(8 * size, '0');
  while (bits.length > 2 && bits.endsWith(bits.slice(0, bits.length / 2))) bits = bits.slice(bits.length / 2);
  const [width, ones] = [bits.length, bits.replaceAll('0', '').length];
  const rotation = (bits + bits).indexOf('1'.repeat(ones).padStart(width, '0'));
  if (rotation < 0 || ones === 0 || ones === width) return undefined;
  return (Number(width === 64) << 12) | (rotation << 6) | ((-2 * width) & 63) | (ones - 1);
}

/** What the byte of `fmov` stands for: a sign, three bits of exponent and four of fraction. */
export function floatOf(byte: number): number {
  return (byte & 0x80 ? -1 : 1) * (1 + (byte & 15) / 16) * 2 ** ((((byte >> 4) & 7) ^ 4) - 3);
}

export function floatField(value: number): number | undefined {
  for (let byte = 0; byte < 256; byte++) if (floatOf(byte) === value) return byte;
  return undefined;
}

/** The field of `movi` for a lane of `size` bytes in which at most one is not 0: that byte, and above it its place. */
export function byteField(lane: number, size: number): number | undefined {
  for (let place = 0; place < size; place++)
    if ((lane & ~(0xff << (8 * place))) === 0) return (place << 8) | (lane >>> (8 * place));
  return undefined;
}

/** Whether a load or store of `size` bytes can have the offset as a count of such cells. */
export function isScaledOffset(offset: number, size: number): boolean {
  return offset >= 0 && offset % size === 0 && offset / size < 2 ** 12;
}

/** Whether it can have it in any way. */
export function isOffset(offset: number, size: number): boolean {
  return isScaledOffset(offset, size) || (offset >= -256 && offset < 256);
}
