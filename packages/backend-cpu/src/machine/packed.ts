/** Registers of 8 and 16-bit lanes: their constants, and the conversions between sizes. */
import { int, type Range, type Value } from '@lanewise/core/compiler';
import { fits, type LaneBits, type NarrowBits } from '../lowering/narrow-ways.js';
import { lanesOf } from '../lowering/program.js';
import { upTo, type MachineWriter } from './writer.js';

/** The value as a whole register. A scalar gives its low bits to every lane. */
export function fitPacked(w: MachineWriter, value: Value, bits: LaneBits): Value {
  if (lanesOf(value) > 1 || value.type === 'bool' || bits === 32) return w.fit(value, w.target.width);
  const ones = 2 ** bits - 1;
  return w.fit(w.op('mul', w.op('and', value, int(ones)), int((2 ** 32 - 1) / ones)), w.target.width);
}

export function bytesConstant(w: MachineWriter, bytes: readonly number[]): Value {
  const wordAt = (word: number): number =>
    upTo(4).reduce((all, byte) => all | ((bytes[4 * word + byte]! & 0xff) << (8 * byte)), 0);
  return w.constant('i32', upTo(bytes.length / 4).map(wordAt));
}

/** One register of the low `bits` of two whose lanes are twice that size, and lie within `range`. */
export function truncate(
  w: MachineWriter,
  pair: readonly Value[],
  bits: NarrowBits,
  range: Pick<Range, 'low' | 'high'>,
): Value {
  if (fits(range, bits, true)) return w.packed('pack', bits, ...pair);
  const ones = fitPacked(w, int(2 ** bits - 1), (2 * bits) as LaneBits);
  const low = fits(range, bits, false) ? pair : pair.map((half) => w.exactly('and', 'i32', half, ones));
  return w.packed('packU', bits, ...low);
}
