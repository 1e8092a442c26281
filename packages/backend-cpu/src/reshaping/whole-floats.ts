/**
 * In `for (let s = 128; s >= 1; s /= 2) a[t + s]` the index is a float, which unrolling has since shown to be whole.
 * Comparisons and conversions of such floats are made on integers, so that the index is affine again.
 */
import {
  blocksOf,
  Definitions,
  FALSE,
  int,
  isGuard,
  resultsOf,
  type Statement,
  operandsOf,
  operationRange,
  range,
  Ranges,
  someStatement,
  type KernelIR,
  type Operation,
  type OpName,
  type Range,
  type Value,
} from '@lanewise/core/compiler';
import { rewrite, tidy, type Steps } from '@lanewise/core/stepwise';

const ARITHMETIC: ReadonlySet<OpName> = new Set(['add', 'sub', 'mul', 'fma', 'neg', 'abs', 'min', 'max']);
const KEEPING: ReadonlySet<OpName> = new Set(['toFloat', 'rounded', 'floor', 'ceil', 'trunc', 'nearest']);
/** None of these tells 0 from -0. */
const READING: ReadonlySet<OpName> = new Set(['eq', 'ne', 'lt', 'le', 'toInt', 'wrapToInt']);
/** Even an f32 holds these exactly. */
const MAX_EXACT = 2 ** 24;

const isFloat = ({ type }: Value): boolean => type === 'f32' || type === 'f64';

/** The operations on floats that stay whole and exact, with the ranges of their results. */
function wholeOperations(
  { statements }: Definitions,
  rangeOf: (integer: Value) => Range,
): Map<Operation, Range> {
  const found = new Map<Operation, Range>();
  const ranges = new Map<Value, Range>();
  const exact = (known: Range): Range[] => (Math.max(-known.low, known.high) <= MAX_EXACT ? [known] : []);
  const rangesOf = (value: Value): Range[] => {
    if (value.kind === 'constant')
      return Number.isInteger(value.value) ? exact(range(value.value, value.value)) : [];
    return isFloat(value) ? [ranges.get(value) ?? []].flat() : exact(rangeOf(value));
  };
  for (const one of statements) {
    if (one.kind !== 'op' || !(isFloat(one.result) || isFloat(one.args[0]!))) continue;
    const { op, args, result } = one;
    const known = ARITHMETIC.has(op) || KEEPING.has(op) || READING.has(op) ? args.flatMap(rangesOf) : [];
    if (known.length < args.length) continue;
    const apply = (name: OpName, operands: Range[]): Range =>
      operationRange({ op: name, args }, 'i32', operands);
    const product = (): Range => apply('mul', known.slice(0, 2));
    const [bounds] = !ARITHMETIC.has(op)
      ? known
      : exact(op === 'fma' ? apply('add', [product(), known[2]!]) : apply(op, known));
    if (!bounds || (op === 'fma' && exact(product()).length === 0)) continue;
    found.set(one, bounds);
    if (isFloat(result)) ranges.set(result, bounds);
  }
  return found;
}

export function* countInIntegers(ir: KernelIR): Steps<KernelIR> {
  if (!someStatement(ir.body.statements, (one) => one.kind === 'op' && one.op === 'toFloat')) return ir;
  const definitions = yield* Definitions.find(ir.body.statements);
  const gains = (found: Map<Operation, Range>): boolean =>
    [...found.keys()].some(({ op }) => READING.has(op));
  // Ranges take time to find, so first see whether the best of them would help.
  if (!gains(wholeOperations(definitions, () => range(0, 0)))) return ir;
  const ranges = yield* Ranges.find(ir, undefined, definitions);
  const whole = wholeOperations(definitions, (value) => ranges.of(value));
  if (!gains(whole)) return ir;

  const integers = new Map<Value, Value>();
  const counted = yield* tidy(
    yield* rewrite(ir, (one, rewriter) => {
      if (one.kind !== 'op' || !whole.has(one)) return undefined;
      const op = rewriter.emitter(one.at);
      const args = one.args.map((arg) =>
        arg.kind === 'constant' ? int(arg.value) : (integers.get(arg) ?? rewriter.value(arg)),
      );
      const [a, b, c] = args as [Value, Value, Value];
      const isPlain = KEEPING.has(one.op) || one.result.type === 'i32';
      const integer = isPlain ? a : one.op === 'fma' ? op('add', op('mul', a, b), c) : op(one.op, ...args);
      if (READING.has(one.op)) return [integer];
      integers.set(one.result, integer);
      return undefined;
    }),
  );
  return yield* withoutIdleGuards(counted);
}

/** The wide arm of a guard may now be no wider than the other. Its test can then say no, if nothing else reads that. */
function* withoutIdleGuards(ir: KernelIR): Steps<KernelIR> {
  const { of, statements } = yield* Definitions.find(ir.body.statements);
  const isWide = (one: Statement): boolean => resultsOf(one).some(({ type }) => type === 'f64');
  const idle = new Set<Value>();
  const needed = new Set<Value>();
  for (const one of statements) {
    const isIdle = one.kind === 'if' && isGuard(of, one) && !someStatement(one.whenFalse.statements, isWide);
    for (const value of operandsOf(one)) (isIdle ? idle : needed).add(value);
    for (const { yields } of blocksOf(one)) for (const value of yields) needed.add(value);
  }
  return yield* tidy(
    yield* rewrite(ir, (one) =>
      one.kind === 'op' && idle.has(one.result) && !needed.has(one.result) ? [FALSE] : undefined,
    ),
  );
}
