/** Core's operations on one register, in those that a machine has. */
import { LanewiseError } from '@lanewise/core';
import {
  EXPANSIONS,
  int,
  INT_MAX,
  isConstant,
  type OpName,
  type ScalarType,
  type Value,
} from '@lanewise/core/compiler';
import { lanesOf } from '../lowering/program.js';
import { divide } from './division.js';
import { long, wordsOf, type LoweredOp, type RewrittenOp, type ScalarOnlyOp } from './program.js';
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

/** The size of the vector that holds a scalar for an instruction that only vectors have. */
const LEAST_WORDS = 4;

/**
 * A vector's own `min` and `max` give their second operand for NaN, and for zeros of unlike sign. Scalars go through
 * vectors too, since their exact forms branch on the data.
 */
export function floatExtreme(
  w: MachineWriter,
  op: 'min' | 'max',
  a: Value,
  b: Value,
  signShows = true,
): Value {
  const { type } = a;
  if (w.target.hasExactExtremes) return w.exactly(op, type, a, b);
  if (!isVector(a, b)) {
    const vector = floatExtreme(w, op, w.fit(a, LEAST_WORDS), b, signShows);
    const result = w.extract(vector, 0);
    w.offerSplat(result, vector);
    return result;
  }
  if (!signShows && a.kind === 'variable' && b.kind === 'variable') return looseExtreme(w, op, a, b);
  const [known, other] = a.kind === 'constant' ? [a, b] : [b, a];
  const pick = (x: Value, y: Value): Value => w.exactly(op, type, x, y);
  if (known.kind === 'constant' && !Number.isNaN(known.value) && !isConstant(known, -0)) {
    // Adding 0 turns -0 into 0.
    const mends = op === 'max' && known.value === 0 && signShows;
    return mends ? w.op('add', pick(known, other), known) : pick(known, other);
  }
  const [x, y] = [pick(a, b), pick(b, a)];
  const either = w.exactly('or', type, x, y);
  return op === 'min' ? either : w.exactly('sub', type, either, w.exactly('xor', type, x, y));
}

/** Of vectors whose zeros may take either sign. In a tree of these, NaN travels beside the numbers and joins them last. */
function looseExtreme(w: MachineWriter, op: 'min' | 'max', a: Value, b: Value): Value {
  const words = Math.max(wordsOf(a), wordsOf(b));
  const parts = [a, b].map((one) => w.fit(one, words)).map((one) => w.poisoned.get(one) ?? { plain: one });
  const fresh = parts.flatMap((part) => ('nan' in part ? [] : part.plain));
  const masks = parts.flatMap((part) => ('nan' in part ? part.nan : []));
  if (fresh.length > 0) masks.push(w.exactly('unordered', a.type, fresh[0]!, fresh.at(-1)!));
  const plain = w.exactly(op, a.type, parts[0]!.plain, parts[1]!.plain);
  const nan = masks.reduce((all, mask) => w.exactly('or', a.type, all, mask));
  const result = w.exactly('or', a.type, plain, nan);
  w.poisoned.set(result, { plain, nan });
  return result;
}

function extreme(op: 'min' | 'max'): Rule {
  return (w, type, a, b) => (type === 'i32' ? undefined : floatExtreme(w, op, a, b));
}

function and(w: MachineWriter, type: ScalarType, a: Value, b: Value): Value | undefined {
  const [notA, notB] = [w.match(a, 'not'), w.match(b, 'not')];
  if (notB && isVector(b)) return w.exactly('andNot', type, a, notB[0]!);
  return notA && isVector(a) ? w.exactly('andNot', type, b, notA[0]!) : undefined;
}

const select: Rule = (w, type, mask, whenTrue, whenFalse) => {
  if (mask.kind === 'constant' || !isVector(mask, whenTrue, whenFalse)) return undefined;
  // A comparison whose direction the threads share.
  if (type === 'bool' && !isVector(whenTrue, whenFalse) && w.op('not', whenTrue) === whenFalse)
    return w.exactly('xor', type, mask, whenFalse);
  const merged = asOneBlend(w, type, mask, whenTrue, whenFalse);
  if (merged || type === 'bool') return merged;
  if (type === 'i32' && isConstant(whenTrue, -1) && isConstant(whenFalse, 0) && isVector(mask))
    return w.exactly('bitcast', type, mask);
  if (isConstant(whenFalse, 0)) return and(w, type, whenTrue, mask) ?? w.exactly('and', type, whenTrue, mask);
  if (isConstant(whenTrue, 0)) return w.exactly('andNot', type, whenFalse, mask);
  return withoutBlend(w, type, mask, whenTrue, whenFalse);
};

/** An assignment under two conditions. The masks are joined once for all the values that they choose. */
function asOneBlend(w: MachineWriter, type: ScalarType, mask: Value, a: Value, b: Value): Value | undefined {
  const [inner, chosen, other] = w.match(a, 'select') ?? [];
  if (other !== b || !isVector(mask) || !isVector(inner!)) return undefined;
  return legalOperation(w, 'select', type, [legalOperation(w, 'and', 'bool', [mask, inner!]), chosen!, b]);
}

/** A blend may take three instructions, so a choice that is an extreme, or counts, is written as that. */
function withoutBlend(
  w: MachineWriter,
  type: ScalarType,
  mask: Value,
  a: Value,
  b: Value,
): Value | undefined {
  if (!isVector(mask)) return undefined;
  const [less, greater] = ((type === 'i32' || !w.target.hasExactExtremes) && w.match(mask, 'lt')) || [];
  if (less === a && greater === b) return w.exactly('min', type, a, b);
  if (less === b && greater === a) return w.exactly('max', type, a, b);
  const [count, step] = (type === 'i32' && w.match(a, 'add')) || [];
  if (count !== b) return undefined;
  // A lane of a mask is -1.
  if (isConstant(step!, 1)) return w.exactly('sub', type, b, w.exactly('bitcast', type, mask));
  return w.exactly('add', type, b, w.exactly('and', type, step!, mask));
}

/** A constant can leave its loop. V8 would make the mask anew for each use. */
const abs: Rule = (w, type, a) =>
  type === 'f32' && isVector(a) && w.target.lifts ? w.exactly('and', type, a, int(INT_MAX)) : undefined;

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
  abs,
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
  const a = args[0]!;
  const [choice, first, second] =
    (args[1]?.kind === 'constant' && args.length === 2 && !isVector(a) && w.match(a, 'select')) || [];
  // A count that is all or nothing, once it has been rounded and compared, is the condition again.
  if (first?.kind === 'constant' && second?.kind === 'constant' && first.type === 'i32')
    return w.op('select', choice!, ...[first, second].map((one) => w.operation(op, [one, args[1]!], type)));
  return RULES[op as LoweredOp]?.(w, type, a, args[1] ?? a, args[2] ?? a) ?? w.operation(op, args, type);
}
