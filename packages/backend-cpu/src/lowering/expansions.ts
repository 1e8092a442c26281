/** Operations that vector units lack, and that go through floats. The choice of lanes must see what they cost. */
import { constant, int, INT_MIN, type OpName, type ScalarType, type Value } from '@lanewise/core/compiler';
import type { Emitter } from './emitter.js';
import { isModestFloat } from './float-bounds.js';
import { lanesOf } from './program.js';

type Expansion = (e: Emitter, type: ScalarType, a: Value, b: Value) => Value | undefined;

/** Writes one operation, as several if need be. */
export function expand(emitter: Emitter, op: OpName, type: ScalarType, args: readonly Value[]): Value {
  return EXPANSIONS[op]?.(emitter, type, args[0]!, args[1]!) ?? emitter.operation(op, args, type);
}

const EXPANSIONS: Partial<Record<OpName, Expansion>> = {
  div: (e, type, a, b) => (type === 'i32' ? vectorQuotient(e, 'div', a, b) : undefined),
  divU: (e, _, a, b) => vectorQuotient(e, 'divU', a, b),
  rem: (e, _, a, b) => remainderFrom(e, vectorQuotient(e, 'div', a, b), a, b),
  remU: (e, _, a, b) => remainderFrom(e, vectorQuotient(e, 'divU', a, b), a, b),

  toFloatU: (e, type, a) => (type === 'f64' ? unsignedToDouble(e, a) : undefined),
  toIntU: (e, _, a) => floatToUnsigned(e, a),

  wrapToInt(e, _, a) {
    if (isModestFloat(e, a)) return e.op('toInt', a);
    const float = (value: number): Value => constant(a.type, value);
    const whole = a.type === 'f64' ? e.op('trunc', a) : a;
    const turns = e.op('nearest', e.op('mul', whole, float(2 ** -32)));
    const rest = e.op('sub', whole, e.op('mul', turns, float(2 ** 32)));
    return e.op('select', e.op('eq', rest, float(2 ** 31)), int(INT_MIN), e.op('toInt', rest));
  },
};

function unsignedToDouble(e: Emitter, a: Value): Value {
  const centred = e.operation('toFloat', [e.op('xor', a, int(INT_MIN))], 'f64');
  return e.op('add', centred, constant('f64', 2 ** 31));
}

function floatToUnsigned(e: Emitter, a: Value): Value {
  const half = constant(a.type, 2 ** 31);
  const isHigh = e.op('le', half, a);
  const low = e.op('max', e.op('toInt', e.op('select', isHigh, e.op('sub', a, half), a)), int(0));
  return e.op('or', low, e.op('select', isHigh, int(INT_MIN), int(0)));
}

/** Doubles divide 32-bit integers exactly. Division by a plain constant is left to `legalize`. */
function vectorQuotient(e: Emitter, op: 'div' | 'divU', a: Value, b: Value): Value | undefined {
  if (lanesOf(a) + lanesOf(b) === 2 || (b.kind === 'constant' && b.value !== 0 && b.value !== -1))
    return undefined;
  const widen = (value: Value): Value =>
    op === 'div' ? e.operation('toFloat', [value], 'f64') : unsignedToDouble(e, value);
  const real = e.op('div', widen(a), widen(b));
  const quotient =
    op === 'div'
      ? e.op('select', e.op('eq', b, int(-1)), e.op('neg', a), e.op('toInt', real))
      : floatToUnsigned(e, real);
  return e.op('select', e.op('eq', b, int(0)), int(0), quotient);
}

function remainderFrom(e: Emitter, quotient: Value | undefined, a: Value, b: Value): Value | undefined {
  return quotient && e.op('select', e.op('eq', b, int(0)), int(0), e.op('sub', a, e.op('mul', quotient, b)));
}
