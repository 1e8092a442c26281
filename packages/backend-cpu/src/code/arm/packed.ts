/** The rules for operations on lanes of 8 and 16 bits. */
import type { PackedOperation } from '../../machine/program.js';
import type { Rule, Rules } from '../architecture.js';
import { registersOf } from './floats.js';
import { compareLanes } from './masks.js';
import { highProduct, lanewise, narrowed, shift } from './vectors.js';

/** The machine program has `a <= b` as `min(a, b) == a`, which is one instruction here. */
const eq: Rule<PackedOperation> = (b, { args: [x, y], bits }) => {
  const least = b.definition(x!);
  const isOfSecond = least?.kind === 'packed' && least.bits === bits && least.args[0] === y;
  return isOfSecond && (least.op === 'min' || least.op === 'minU')
    ? compareLanes(b, least.op === 'min' ? 'le' : 'leU', bits / 8, y!, least.args[1]!)
    : compareLanes(b, 'eq', bits / 8, x!, y!);
};

function pack(name: 'sqxtn' | 'sqxtun'): Rule<PackedOperation> {
  return (b, { args, bits }) => narrowed(b, name, bits / 8, registersOf(b, args));
}

export const PACKED_RULES: Rules['packed'] = {
  add: lanewise('add_vector'),
  sub: lanewise('sub_vector'),
  abs: lanewise('abs_vector'),
  eq,
  lt: (b, { args: [x, y], bits }) => compareLanes(b, 'lt', bits / 8, x!, y!),
  min: lanewise('smin_vector'),
  max: lanewise('smax_vector'),
  minU: lanewise('umin_vector'),
  maxU: lanewise('umax_vector'),
  addSaturated: lanewise('sqadd_vector'),
  subSaturated: lanewise('sqsub_vector'),
  addSaturatedU: lanewise('uqadd_vector'),
  subSaturatedU: lanewise('uqsub_vector'),
  averageU: lanewise('urhadd_vector'),
  mul: lanewise('mul_vector'),
  mulHigh: highProduct('smull'),
  mulHighU: highProduct('umull'),
  shl: shift('shl'),
  shr: shift('sshr'),
  shrU: shift('ushr'),
  widenLow: lanewise('sxtl'),
  widenHigh: lanewise('sxtl2'),
  widenLowU: lanewise('uxtl'),
  widenHighU: lanewise('uxtl2'),
  pack: pack('sqxtn'),
  packU: pack('sqxtun'),
  zipLow: lanewise('zip1'),
  zipHigh: lanewise('zip2'),
  swizzle: lanewise('tbl'),
};
