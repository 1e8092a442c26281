import type { Constant, Value } from '../../ir/nodes.js';
import { binaryExponent, constant, isConstant } from '../../ir/values.js';
import type { Identities, Identity } from './algebra.js';

/** The reciprocal of a power of two. Within these exponents both are normal numbers even as f32. */
function exactReciprocal(value: Value): Constant | undefined {
  const isPower = value.kind === 'constant' && Math.abs(binaryExponent(value) ?? Infinity) <= 126;
  return isPower ? constant(value.type, 1 / value.value) : undefined;
}

const wholeAlready: Identity = (m, a) =>
  m.match(a, 'toFloat')?.[0]!.type === 'i32' || m.match(a, 'floor') ? a : undefined;

/** Only what holds for every number, both zeros and NaN: `x + 0` and `x * 0` stay. */
export const FLOAT_IDENTITIES: Identities = {
  add: (m, a, b) => {
    if (isConstant(b, -0)) return a;
    const negated = m.match(b, 'neg');
    return negated && m.op('sub', a, negated[0]!);
  },
  sub: (m, a, b) => {
    if (isConstant(b, 0)) return a;
    const negated = m.match(b, 'neg');
    return negated && m.op('add', a, negated[0]!);
  },
  mul: (m, a, b) => {
    if (isConstant(b, 1)) return a;
    return isConstant(b, -1) ? m.op('neg', a) : undefined;
  },
  div: (m, a, b) => {
    const reciprocal = exactReciprocal(b);
    return reciprocal && m.op('mul', a, reciprocal);
  },
  fma: (m, a, b, c) => {
    if (isConstant(c, -0)) return m.op('mul', a, b);
    if (isConstant(b, 1)) return m.op('add', a, c);
    if (isConstant(b, -1)) return m.op('sub', c, a);
    if (b.kind !== 'constant') return undefined;
    // A double holds the product of two f32 values exactly.
    if (a.kind === 'constant' && a.type === 'f32' && Math.fround(a.value * b.value) === a.value * b.value) {
      return m.op('add', m.op('mul', a, b), c);
    }
    const negated = m.match(a, 'neg');
    return negated && m.op('fma', negated[0]!, constant(b.type, -b.value), c);
  },
  neg: (m, a) => m.match(a, 'neg')?.[0],
  abs: (m, a) => {
    const inner = m.match(a, 'neg') ?? m.match(a, 'abs');
    return inner && m.op('abs', inner[0]!);
  },
  min: (_, a, b) => (a === b || isConstant(b, Infinity) ? a : undefined),
  max: (_, a, b) => (a === b || isConstant(b, -Infinity) ? a : undefined),
  floor: wholeAlready,
  ceil: wholeAlready,
  trunc: wholeAlready,
  nearest: wholeAlready,
  toInt: (m, a) => {
    const whole = m.match(a, 'trunc');
    return whole && m.op('toInt', whole[0]!);
  },
  bitcast: (m, a) => m.match(a, 'bitcast')?.[0],
  rounded: (_, a) => a,
};
