/** Core's operations on one register, in those that a machine has. */
import { LanewiseError } from '@lanewise/core';
import {
  EXPANSIONS,
  int,
  isConstant,
  type OpName,
  type ScalarType,
  type Value,
} from '@lanewise/core/compiler';
import { lanesOf } from '../lowering/program.js';
import { divide } from './division.js';
import { long, type LoweredOp, type RewrittenOp, type ScalarOnlyOp } from './program.js';
import { upTo, type MachineWriter } from './writer.js';

/** Gives nothing where the machine has the operation as it stands. */
type Rule = (w: MachineWriter, type: ScalarType, a: Value, b: Value, c: Value) => Value | undefined;

const isVector = (...values: Value[]): boolean => values.some((value) => lanesOf(value) > 1);

const expanded: Rule = () => {
  throw new LanewiseError('internal', 'The lowering left an operation that it should have expanded.');
};

function scalarOnly(name: 'ctz' | 'popcount'): Rule {
  return (w, _, a) =>
    isVector(a) ? EXPANSIONS[name]((op, ...args) => legalOperation(w, op, 'i32', args), a, a) : undefined;
}

function leadingZeros(w: MachineWriter, a: Value): Value {
  // Clearing the bit eight below the top one keeps the conversion from rounding up to the next power.
  const thinned = w.exactly('andNot', 'i32', a, w.op('shrU', a, int(8)));
  const exponent = w.op('shrU', w.op('bitcast', w.operation('toFloat', [thinned], 'f32')), int(23));
  return w.op('max', w.op('min', w.op('sub', int(158), exponent), int(32)), int(0));
}

function shift(op: 'shl' | 'shr' | 'shrU'): Rule {
  return (w, _, a, count) =>
    isVector(count) && !w.target.hasLaneShifts
      ? w.join(upTo(lanesOf(count)).map((lane) => w.op(op, w.extract(a, lane), w.extract(count, lane))))
      : undefined;
}

/** A vector's own `min` and `max` give their second operand for NaN, and for zeros of unlike sign. */
function extreme(op: 'min' | 'max'): Rule {
  return (w, type, a, b) => {
    if (type === 'i32' || !isVector(a, b)) return undefined;
    const [known, other] = a.kind === 'constant' ? [a, b] : [b, a];
    const pick = (x: Value, y: Value): Value => w.exactly(op, type, x, y);
    if (known.kind === 'constant' && !Number.isNaN(known.value) && !isConstant(known, -0)) {
      // Adding 0 turns -0 into 0.
      return op === 'max' && known.value === 0 ? w.op('add', pick(known, other), known) : pick(known, other);
    }
    const [x, y] = [pick(a, b), pick(b, a)];
    const either = w.exactly('or', type, x, y);
    return op === 'min' ? either : w.exactly('sub', type, either, w.exactly('xor', type, x, y));
  };
}

function and(w: MachineWriter, type: ScalarType, a: Value, b: Value): Value | undefined {
  const [notA, notB] = [w.match(a, 'not'), w.match(b, 'not')];
  if (notB && isVector(b)) return w.exactly('andNot', type, a, notB[0]!);
  return notA && isVector(a) ? w.exactly('andNot', type, b, notA[0]!) : undefined;
}

const select: Rule = (w, type, mask, whenTrue, whenFalse) => {
  if (mask.kind === 'constant' || type === 'bool' || !isVector(mask, whenTrue, whenFalse)) return undefined;
  if (isConstant(whenFalse, 0)) return and(w, type, whenTrue, mask) ?? w.exactly('and', type, whenTrue, mask);
  return isConstant(whenTrue, 0) ? w.exactly('andNot', type, whenFalse, mask) : undefined;
};

const fma: Rule = (w, type, a, b, c) => {
  const { fuses, width } = w.target;
  if (fuses === 'nothing') return w.op('add', w.op('mul', a, b), c);
  if (isVector(a, b, c)) {
    const negated = w.match(a, 'neg');
    return negated && w.exactly('fnma', type, negated[0]!, b, c);
  }
  if (fuses === 'everything') return undefined;
  // A thread's answer must not depend on whether it ran in a vector.
  const vector = legalOperation(w, 'fma', type, [a, w.fit(b, width), c]);
  const result = w.extract(vector, 0);
  w.offerSplat(result, vector);
  return result;
};

/** Every target spells the operations that have no rule. */
const RULES: Record<RewrittenOp | ScalarOnlyOp, Rule> & Partial<Record<LoweredOp, Rule>> = {
  div: (w, type, a, b) => (type === 'i32' ? divide(w, 'div', a, b) : undefined),
  divU: (w, _, a, b) => divide(w, 'divU', a, b),
  rem: (w, _, a, b) => divide(w, 'rem', a, b),
  remU: (w, _, a, b) => divide(w, 'remU', a, b),
  fma,
  min: extreme('min'),
  max: extreme('max'),
  and,
  shl: shift('shl'),
  shr: shift('shr'),
  shrU: shift('shrU'),
  clz: (w, _, a) => (isVector(a) ? leadingZeros(w, a) : undefined),
  ctz: scalarOnly('ctz'),
  popcount: scalarOnly('popcount'),
  select,
  toIntU: expanded,
  wrapToInt: expanded,
  rounded: (_w, _type, a) => a,
  highWord: (w, _, a) =>
    w.exactly('wrap', 'i32', w.exactly('shrU', 'i64', w.exactly('bitcast', 'i64', a), long(32))),
  lowWord: (w, _, a) => w.exactly('wrap', 'i32', w.exactly('bitcast', 'i64', a)),
  fromWords: (w, _, high, low) => {
    const top = w.exactly('shl', 'i64', w.exactly('extendU', 'i64', high), long(32));
    return w.exactly('bitcast', 'f64', w.exactly('or', 'i64', top, w.exactly('extendU', 'i64', low)));
  },
};

/** Vectors of doubles go in and out only as they are: `splitOperation` moves between them and others. */
export function legalOperation(
  w: MachineWriter,
  op: OpName,
  type: ScalarType,
  args: readonly Value[],
): Value {
  const [a, b = a, c = a] = args as [Value, Value?, Value?];
  return RULES[op as LoweredOp]?.(w, type, a, b, c) ?? w.operation(op, args, type);
}
