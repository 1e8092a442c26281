/** bfloat16, which is the upper half of an f32. */
import type { Value } from './nodes.js';
import type { Emit } from './ops.js';
import { int } from './values.js';

const QUIET_NAN = 0x7fc0;
const NEARLY_HALF = 0x7fff;

const single = new Float32Array(1);
const word = new Int32Array(single.buffer);

export function toBrainBits(value: number): number {
  if (Number.isNaN(value)) return QUIET_NAN;
  single[0] = value;
  // A tie that only the rounding to f32 has made goes to the side where the double lies.
  const tieBreak = single[0] === value ? (word[0]! >> 16) & 1 : Math.abs(value) > Math.abs(single[0]);
  return (word[0]! + NEARLY_HALF + Number(tieBreak)) >>> 16;
}

export function fromBrainBits(bits: number): number {
  word[0] = bits << 16;
  return single[0]!;
}

export function narrowToBrain(op: Emit, value: Value): Value {
  const bits = op('bitcast', value);
  const odd = op('and', op('shrU', bits, int(16)), int(1));
  const rounded = op('shrU', op('add', op('add', bits, int(NEARLY_HALF)), odd), int(16));
  return op('select', op('lt', int(0x7f800000), op('and', bits, int(0x7fffffff))), int(QUIET_NAN), rounded);
}

export function widenBrain(op: Emit, bits: Value): Value {
  return op('bitcast', op('shl', bits, int(16)));
}
