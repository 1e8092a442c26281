import {
  applyLinear,
  constant,
  int,
  INT_MAX,
  INT_MIN,
  isModest,
  linearOf,
  MAX_COEFFICIENT,
  minus,
  NON_NEGATIVE,
  offsetOnly,
  plus,
  range,
  scale,
  shift,
  type Linear,
  type OpName,
  type ScalarType,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { expand } from './expansions.js';
import { EDGE_WIDTH, type Expectation } from './expectations.js';
import type { Frame } from './frame.js';
import type { Interior } from './interior.js';
import { lanesOf } from './program.js';
import {
  affine,
  asAffine,
  constantOf,
  hasModestStride,
  highestLane,
  layoutOf,
  lowestLane,
  shapeFrom,
  type Affine,
  type Shape,
  type Spaced,
  type Stairs,
} from './shapes.js';

/** A vector seldom straddles a multiple of a divisor that is at least this many vectors. */
const MIN_VECTORS_PER_PERIOD = 4;

/** Applies an operation to shapes, keeping the result uniform or affine where it can. */
export function apply(
  frame: Frame,
  op: OpName,
  type: ScalarType,
  args: readonly Shape[],
  expected?: Expectation,
): Shape {
  if (op === 'usually') return everyLane(frame, frame.valueOf(args[0]!));
  if (op === 'select') return select(frame, args[0]!, args[1]!, args[2]!);
  // Only integers have shapes that are worth keeping.
  const kept = args[0]!.type === 'i32' && keepingShape(frame, op, args, expected);
  return (
    kept ||
    expand(
      frame.emitter,
      op,
      type,
      args.map((arg) => frame.valueOf(arg)),
    )
  );
}

/** No operation that has a rule takes more than two operands. */
function keepingShape(
  frame: Frame,
  op: OpName,
  args: readonly Shape[],
  expected?: Expectation,
): Shape | undefined {
  const rule = AFFINE_RULES[op];
  if (!rule || args.some((arg) => arg.kind === 'variable' && lanesOf(arg) > 1)) return undefined;
  const a = asAffine(args[0]!);
  const b = asAffine(args.at(-1)!);
  return (
    (a && b ? rule(frame, a, b, expected) : onStairs(frame, rule, args, expected)) ?? spaced(frame, op, args)
  );
}

export function applyInt(frame: Frame, op: OpName, ...args: Shape[]): Shape {
  return apply(frame, op, 'i32', args);
}

/** One answer for the whole vector, so that only one arm of a guard runs. */
function everyLane({ emitter, mask }: Frame, condition: Value): Value {
  if (lanesOf(condition) === 1) return emitter.likely(condition);
  return emitter.likely(
    emitter.op('not', emitter.across('any', emitter.op('and', mask, emitter.op('not', condition)))),
  );
}

function select(frame: Frame, condition: Shape, whenTrue: Shape, whenFalse: Shape): Shape {
  const test = frame.valueOf(condition);
  if (test.kind === 'constant') return test.value ? whenTrue : whenFalse;
  const a = asAffine(whenTrue);
  const b = asAffine(whenFalse);
  const layout = a && a.stride === b?.stride && !('lanes' in test) ? a.stride : 'varying';
  const carriers = [whenTrue, whenFalse].map((shape) => frame.carrierOf(shape, layout));
  return shapeFrom(frame.emitter.op('select', test, ...carriers), layout);
}

/** What holds for all the steps holds for those that the lanes stand on. */
function onStairs(
  frame: Frame,
  rule: Rule,
  args: readonly Shape[],
  expected?: Expectation,
): Shape | undefined {
  const [stairs, ...others] = args.filter((arg) => arg.kind === 'stairs');
  if (!stairs || others.some(({ period, phase }) => period !== stairs.period || phase !== stairs.phase))
    return undefined;
  const steps = args.flatMap((arg) =>
    arg.kind === 'stairs' ? arg.steps : layoutOf(arg) === 0 ? (asAffine(arg) ?? []) : [],
  );
  const result = steps.length === args.length ? rule(frame, steps[0]!, steps.at(-1)!, expected) : undefined;
  if (!result || layoutOf(result) === 0) return result;
  return result.kind === 'affine' ? { ...stairs, steps: result } : undefined;
}

/** The quotient by a period that a vector holds several of. The interior then starts with a whole one. */
function stairsOf(frame: Frame, a: Affine, period: number | undefined): Stairs | undefined {
  const { emitter, lanes, speculation } = frame;
  const interior = speculation?.interior;
  const sum = { terms: a.base.terms, offset: 0 };
  if (
    !period ||
    period < 2 ||
    period >= lanes ||
    lanes % period !== 0 ||
    a.stride !== 1 ||
    interior?.slopeOf(sum) !== 1
  )
    return undefined;
  const start = emitter.evaluate(sum);
  const excess = linearOf(emitter.op('and', start, int(period - 1)));
  const forms = [...unwrapped(frame, a, 0), ...unwrapped(frame, affine(sum), INT_MIN), scale(excess, -1)];
  if (!frame.establish(forms, true)) return undefined;
  interior.align(sum, period);
  const whole = emitter.op('shr', start, int(Math.log2(period)));
  if (whole.kind === 'variable') frame.context.coordinates.add(whole);
  const carry = Math.floor(a.base.offset / period);
  const phase = a.base.offset & (period - 1);
  return { kind: 'stairs', type: 'i32', steps: affine(shift(linearOf(whole), carry), 1), period, phase };
}

/** Sums of evenly spaced integers, and their products with a uniform one, are evenly spaced. */
function spaced({ emitter }: Frame, op: OpName, args: readonly Shape[]): Spaced | undefined {
  if (op !== 'add' && op !== 'sub' && op !== 'mul') return undefined;
  const isEven = (shape: Shape): boolean => shape.kind === 'spaced' || asAffine(shape) !== undefined;
  const moving = args.filter((shape) => layoutOf(shape) !== 0).length;
  // A constant factor that was too large for an affine shape is a hash, and no index.
  const isHash =
    op === 'mul' && args.every(asAffine) && args.some((shape) => constantOf(shape) !== undefined);
  if (!args.every(isEven) || moving === 0 || (op === 'mul' && moving === 2) || isHash) return undefined;
  const [a, b] = args.map((shape): Pick<Spaced, 'base' | 'stride'> => {
    if (shape.kind === 'spaced') return shape;
    const { base, stride } = asAffine(shape)!;
    return { base, stride: constant('i32', stride) };
  }) as [Spaced, Spaced];
  const firsts = (): [Value, Value] => [emitter.evaluate(a.base), emitter.evaluate(b.base)];
  const stride =
    op === 'mul'
      ? emitter.op('add', emitter.op('mul', a.stride, firsts()[1]), emitter.op('mul', firsts()[0], b.stride))
      : emitter.op(op, a.stride, b.stride);
  const sum = applyLinear(op, a.base, b.base);
  const base =
    sum && isModest(sum) ? { ...sum, offset: sum.offset | 0 } : linearOf(emitter.op(op, ...firsts()));
  return { kind: 'spaced', type: 'i32', base, stride };
}

type Rule = (frame: Frame, a: Affine, b: Affine, expected?: Expectation) => Shape | undefined;

const AFFINE_RULES: Partial<Record<OpName, Rule>> = {
  add: linear('add'),
  sub: linear('sub'),
  neg: linear('neg'),
  mul: linear('mul'),
  shl: linear('shl'),
  lt: (frame, a, b, expected) => compare(frame, a, b, 1, INT_MIN, expected),
  le: (frame, a, b, expected) => compare(frame, a, b, 0, INT_MIN, expected),
  ltU: (frame, a, b, expected) => compare(frame, a, b, 1, 0, expected),
  leU: (frame, a, b, expected) => compare(frame, a, b, 0, 0, expected),
  eq: (frame, a, b) => (differ(frame, a, b) ? constant('bool', 0) : undefined),
  ne: (frame, a, b) => (differ(frame, a, b) ? constant('bool', 1) : undefined),

  min: (frame, a, b) => clamp(frame, a, b, INT_MIN, 'least'),
  max: (frame, a, b) => clamp(frame, a, b, INT_MIN, 'greatest'),
  minU: (frame, a, b) => clamp(frame, a, b, 0, 'least'),
  maxU: (frame, a, b) => clamp(frame, a, b, 0, 'greatest'),
  abs: (frame, a) => (frame.establish(unwrapped(frame, a, 0), isMoving(frame, a)) ? a : undefined),

  div: (frame, a, b) => divide(frame, a, b)?.quotient ?? stairsOf(frame, a, constantOf(b)),
  divU: (frame, a, b) => divide(frame, a, b)?.quotient ?? stairsOf(frame, a, constantOf(b)),
  rem: (frame, a, b) => withinPeriod(frame, a, b) ?? divide(frame, a, b)?.remainder,
  remU: (frame, a, b) => withinPeriod(frame, a, b) ?? divide(frame, a, b)?.remainder,
  shr: (frame, a, b) => shifted(frame, a, b),
  shrU: (frame, a, b) => shifted(frame, a, b),
  and: (frame, a, b) => masked(frame, a, b) ?? masked(frame, b, a),
};

function difference(a: Affine, b: Affine): Affine {
  return affine(minus(a.base, b.base), a.stride - b.stride);
}

function shifted(frame: Frame, a: Affine, count: Affine): Shape | undefined {
  const { emitter } = frame;
  if (a.stride <= 0 || count.stride !== 0) return undefined;
  const period = emitter.op('shl', int(1), emitter.evaluate(count.base));
  return divideBy(frame, a, period)?.quotient ?? stairsOf(frame, a, constantOf(period));
}

/** A mask of the low bits takes a remainder. `size - 1` is guessed to be one. */
function masked(frame: Frame, a: Affine, mask: Affine): Shape | undefined {
  const { emitter, speculation } = frame;
  if (mask.stride !== 0 || (a.stride <= 0 && !wanders(frame, a))) return undefined;
  const stairs = stairsOf(frame, a, -(constantOf(mask) ?? 0));
  if (stairs) return { ...stairs, steps: affine(scale(stairs.steps.base, stairs.period), stairs.period) };
  const bits = emitter.evaluate(mask.base);
  const period = emitter.op('add', bits, int(1));
  const strays = linearOf(emitter.op('and', bits, period));
  const undo = speculation?.checkpoint();
  const isLow = frame.establish(
    [strays, scale(strays, -1)],
    (isMoving(frame, a) || wanders(frame, a)) && mask.base.offset === -1,
  );
  const remainder = isLow
    ? (withinPeriod(frame, a, affine(linearOf(period))) ?? divideBy(frame, a, period)?.remainder)
    : undefined;
  if (!remainder) undo?.();
  return remainder;
}

/** Whether it is a coordinate and an offset that changes within a thread, as `x + dx` is in a loop. */
function wanders(frame: Frame, { base }: Affine): boolean {
  const { speculation } = frame;
  return (
    frame.followsGrid(base) && base.terms.some(([term]) => speculation && !speculation.isKnownEarly(term))
  );
}

/** In a loop no one quotient can be computed in advance. So `(x + dx + w) % w` is guessed to be `x + dx`. */
function withinPeriod(frame: Frame, a: Affine, period: Affine): Shape | undefined {
  const fixed = constantOf(period);
  const [term, other] = period.base.terms;
  if (period.stride !== 0 || !wanders(frame, a) || other || (fixed ?? EDGE_WIDTH) < EDGE_WIDTH)
    return undefined;
  const added = term
    ? (a.base.terms.find(([own]) => own === term[0])?.[1] ?? 0) / term[1]
    : a.base.offset / fixed!;
  const turns = Math.max(0, Math.round(added));
  // A constant that was not added is as likely the size of a table, which the grid goes round many times.
  if (!term && turns === 0) return undefined;
  const rest = affine(minus(a.base, scale(period.base, turns)), a.stride);
  const room = shift(minus(period.base, highestLane(rest, frame.lanes)), -1);
  const exact = [...unwrapped(frame, a, 0), ...unwrapped(frame, period, 0)];
  return frame.establish([lowestLane(rest, frame.lanes), room, ...exact], true) ? rest : undefined;
}

/** The lane's number, as a variable that comes before any other. */
const LANE: Variable = { kind: 'variable', id: -1, type: 'i32' };

function linear(op: OpName): Rule {
  const withLane = ({ base, stride }: Affine): Linear =>
    stride === 0 ? base : { terms: [[LANE, stride], ...base.terms], offset: base.offset };
  return (frame, a, b) => {
    const form = applyLinear(op, withLane(a), withLane(b));
    if (!form) return undefined;
    const stride = form.terms[0]?.[0] === LANE ? form.terms[0][1] : 0;
    return modest(
      frame,
      affine(stride === 0 ? form : { terms: form.terms.slice(1), offset: form.offset }, stride),
    );
  };
}

/** A form that grows too large is computed, and goes on as one variable. */
function modest(frame: Frame, shape: Affine): Shape | undefined {
  if (!hasModestStride(shape)) return undefined;
  const base = { terms: shape.base.terms, offset: shape.base.offset | 0 };
  return affine(isModest(base) ? base : linearOf(frame.emitter.evaluate(base)), shape.stride);
}

/** Forms that hold when every lane is from `least` to the greatest i32, so that none has wrapped. */
export function unwrapped({ lanes }: Frame, a: Affine, least: number): Linear[] {
  return [shift(lowestLane(a, lanes), -least), minus(offsetOnly(INT_MAX), highestLane(a, lanes))];
}

function isMoving(frame: Frame, a: Affine): boolean {
  return a.stride !== 0 && frame.followsGrid(a.base);
}

/** Whether `a + gap <= b` in every lane. `least` is 0 for an unsigned reading. */
function isBelow(frame: Frame, a: Affine, b: Affine, gap: number, least: number, mayGuess: boolean): boolean {
  const margin = shift(lowestLane(difference(b, a), frame.lanes), -gap);
  return frame.establish(
    [margin, ...unwrapped(frame, a, least), ...unwrapped(frame, b, least)],
    mayGuess && !isNearZero(b) && frame.followsGrid(margin),
  );
}

function compare(
  frame: Frame,
  a: Affine,
  b: Affine,
  gap: number,
  least: number,
  expected?: Expectation,
): Value | undefined {
  // A choice that is the same in all lanes costs little, and keeps an index affine. In a loop it hides that index's bounds.
  const isInLoop = difference(a, b).base.terms.some(([term]) => frame.speculation?.counters.has(term));
  const guess =
    expected && (expected.branches || a.stride !== b.stride || isInLoop)
      ? ((expected.branches ? undefined : answerAtEdge(a, b)) ?? expected.answer)
      : undefined;
  if (isBelow(frame, a, b, gap, least, guess === true)) return constant('bool', 1);
  return isBelow(frame, b, a, 1 - gap, least, guess === false) ? constant('bool', 0) : undefined;
}

/** Whether `a` is below `b` for most threads, where one of them is a small constant and the other rises along the lanes. */
function answerAtEdge(a: Affine, b: Affine): boolean | undefined {
  if (isNearZero(a) && b.stride > 0) return true;
  return isNearZero(b) && a.stride > 0 ? false : undefined;
}

function isNearZero(shape: Affine): boolean {
  return Math.abs(constantOf(shape) ?? Infinity) < EDGE_WIDTH;
}

/** A coordinate equals any one value in few places, whatever the kernel then does. */
function differ(frame: Frame, a: Affine, b: Affine): boolean {
  const [above, below] = [difference(a, b), difference(b, a)].map((d) =>
    shift(lowestLane(d, frame.lanes), -1),
  );
  const exact = [...unwrapped(frame, a, INT_MIN), ...unwrapped(frame, b, INT_MIN)];
  if ([above!, below!].some((side) => frame.establish([side, ...exact], false))) return true;
  return frame.followsGrid(above!) && (frame.speculation?.assumeEither(above!, below!, exact) ?? false);
}

/** Guesses that a clamp leaves the moving operand as it is. */
function clamp(
  frame: Frame,
  a: Affine,
  b: Affine,
  least: number,
  keep: 'least' | 'greatest',
): Shape | undefined {
  const wins = (x: Affine, y: Affine): boolean => {
    const mayGuess = isMoving(frame, x) && y.stride === 0;
    return keep === 'least'
      ? isBelow(frame, x, y, 0, least, mayGuess)
      : isBelow(frame, y, x, 0, least, mayGuess);
  };
  return wins(a, b) ? a : wins(b, a) ? b : undefined;
}

interface Division {
  readonly quotient: Shape;
  readonly remainder: Shape;
}

function divideBy(frame: Frame, a: Affine, divisor: Value): Division | undefined {
  return divisor.kind === 'constant' && divisor.value < 1
    ? undefined
    : divide(frame, a, affine(linearOf(divisor)));
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : greatestCommonDivisor(b, a % b);
}

/** Where no multiple of the divisor falls inside a vector, the quotient is uniform and the remainder affine. */
function divide(frame: Frame, a: Affine, b: Affine): Division | undefined {
  if (a.stride <= 0 || b.stride !== 0) return undefined;
  const { emitter, speculation } = frame;
  const reach = a.stride * (frame.lanes - 1);
  const fixed = constantOf(b);
  if (fixed !== undefined && fixed <= reach) return undefined;
  const step = a.base.terms.reduce((all, [, c]) => greatestCommonDivisor(all, c), fixed ?? 1);
  const phase = ((a.base.offset % step) + step) % step;
  const isAligned = phase + reach < step;
  const isLong = (fixed ?? Infinity) > reach * MIN_VECTORS_PER_PERIOD;
  const mayGuess = isMoving(frame, a) && (isAligned || isLong);
  if (!isAligned && !(mayGuess && speculation)) return undefined;
  const interior = speculation?.interior;
  if (!isAligned && interior?.slopeOf(a.base) === a.stride && interior.slopeOf(b.base) === 0)
    return divideInterior(frame, interior, a, emitter.evaluate(b.base));

  const first = emitter.evaluate(a.base);
  const divisor = emitter.evaluate(b.base);
  const remainder = emitter.op('remU', first, divisor);
  const fits = [linearOf(remainder), shift(minus(linearOf(divisor), linearOf(remainder)), -reach - 1)];
  if (!frame.establish([...unwrapped(frame, a, 0), ...(isAligned ? [] : fits)], mayGuess)) return undefined;

  const quotient = emitter.op('divU', first, divisor);
  emitter.narrow(divisor, range(reach + 1, INT_MAX));
  emitter.narrow(remainder, range(0, emitter.range(divisor).high - reach - 1));
  emitter.narrow(quotient, NON_NEGATIVE);
  // The form keeps the remainder's alignment, for the next division.
  const unit = isAligned && step <= MAX_COEFFICIENT ? step : 1;
  const steps = unit === 1 ? remainder : emitter.op('divU', remainder, constant('i32', unit));
  // A short period has too many edges to guess about.
  for (const value of isLong ? [quotient, steps] : [quotient]) {
    if (value.kind === 'variable' && frame.followsGrid(a.base)) frame.context.coordinates.add(value);
  }
  return {
    quotient,
    remainder: affine(plus(scale(linearOf(steps), unit), offsetOnly(phase % unit)), a.stride),
  };
}

/** The interior ends where the quotient changes, so that one division serves all its vectors. */
function divideInterior(frame: Frame, interior: Interior, a: Affine, divisor: Value): Division | undefined {
  const { emitter, lanes } = frame;
  const first = emitter.evaluate(interior.atStart(a.base));
  const quotient = emitter.op('divU', first, divisor);
  const multiple = emitter.op('mul', quotient, divisor);
  const remainder = affine(minus(a.base, linearOf(multiple)), a.stride);
  const fits = shift(minus(linearOf(divisor), highestLane(remainder, lanes)), -1);
  const forms = [...unwrapped(frame, a, 0), interior.atStart(a.base), linearOf(divisor), fits];
  if (!frame.establish(forms, true)) return undefined;
  if (a.stride === 1) interior.notePeriod(divisor, emitter.op('sub', first, multiple));
  for (const value of [quotient, multiple, divisor]) emitter.narrow(value, NON_NEGATIVE);
  if (quotient.kind === 'variable') frame.context.coordinates.add(quotient);
  return { quotient, remainder };
}
