/** The only free names that a kernel may use. */
import type { Log, Value } from '../ir/nodes.js';
import { OPS, type OpName } from '../ir/ops.js';
import { compareNumbers } from './comparisons.js';
import type { Compilation } from './compilation.js';
import { cast, inFloats, wrapToInteger } from './conversions.js';
import { distribute } from './flow.js';
import {
  bitsOf,
  compareIntegers,
  divideIntegers,
  int,
  integerExtreme,
  magnitude,
  roundQuotient,
  type Rounding,
} from './integers.js';
import { choose } from './layouts.js';
import { asInteger, I32, integer, integerConstant, isUnsigned, losesIntegerInF32 } from './number-types.js';
import { mixesTypes, toNumber, withEachNumber } from './operands.js';
import { applyBinary, toBits } from './operators.js';
import { argument, namespace, primitives, type Call } from './primitives.js';
import {
  isNullish,
  lacking,
  literal,
  UNDEFINED,
  type Exact,
  type Float,
  type Numeric,
  type Term,
} from './terms.js';

/** A function of one number. It treats integers as such, so it sees each option of a choice by itself. */
function exact(
  fold: (value: number) => number,
  compute: (c: Compilation, number: Exclude<Numeric, { kind: 'literal' }>) => Term,
): Call {
  return (c, args) =>
    withEachNumber(c, argument(args, 0), (number) =>
      number.kind === 'literal' ? literal(fold(number.value)) : compute(c, number),
    );
}

function exactAfter(
  c: Compilation,
  op: Rounding | 'round' | 'abs',
  known: Exact | undefined,
): Exact | undefined {
  if (!known) return undefined;
  const { when, number } = known;
  if (number.kind === 'integer')
    return op === 'abs' ? { when, number: integer(magnitude(c, number).ir, I32) } : known;
  return op === 'abs' || op === 'round' ? undefined : { when, number: divideIntegers(c, number, op) };
}

/** An integer that was rounded on its way in is still rounded on its way out. */
function keepingWhole(c: Compilation, op: Rounding | 'round' | 'abs', number: Numeric): Float {
  const result = inFloats(c, [number], (x) => c.op(op, x));
  return number.kind === 'float'
    ? { ...number, ir: result.ir, exact: exactAfter(c, op, number.exact) }
    : result;
}

function rounding(op: Rounding | 'round'): Call {
  return exact(Math[op], (c, number) => {
    if (number.kind === 'integer') return number;
    return number.kind === 'quotient' && op !== 'round'
      ? roundQuotient(c, number, op)
      : keepingWhole(c, op, number);
  });
}

function floating(op: OpName): Call {
  const { signatures, evaluate } = OPS[op];
  return (c, args) => {
    const numbers = signatures[0]![0].map((_, i) => toNumber(c, argument(args, i)));
    if (!numbers.every((number) => number.kind === 'literal'))
      return inFloats(c, numbers, (...values) => c.op(op, ...values));
    return literal(evaluate('f64', numbers[0]!.value, numbers[1]?.value ?? 0, 0));
  };
}

function extremeOfTwo(c: Compilation, op: 'min' | 'max', a: Numeric, b: Numeric): Term {
  if (a.kind === 'literal' && b.kind === 'literal') return literal(Math[op](a.value, b.value));
  const [first, second] = [asInteger(a), asInteger(b)];
  if (first && second) return integerExtreme(c, op, first, second);
  const [whole, bound] = a.kind === 'integer' ? [a, b] : [b, a];
  if (whole.kind === 'integer' && bound.kind === 'literal') {
    const wins = op === 'min' ? compareNumbers(c, 'lt', whole, bound) : compareNumbers(c, 'lt', bound, whole);
    return choose(
      c,
      [
        { when: wins, term: whole },
        { when: c.not(wins), term: bound },
      ],
      false,
    );
  }
  const result = inFloats(c, [a, b], (x, y) => c.op(op, x, y));
  // With no computed float among them this is a merge in all but name, as in a search from Infinity.
  const isMerge = [a, b].every(
    (number) => number.kind !== 'quotient' && !(number.kind === 'float' && number.computed),
  );
  return isMerge
    ? {
        ...result,
        computed: false,
        roundsInteger: result.precision === 'f32' && [a, b].some(losesIntegerInF32),
      }
    : result;
}

function extreme(op: 'min' | 'max'): Call {
  return (c, [first = literal(Math[op]()), ...rest]) => {
    const each = (term: Term, use: (number: Numeric) => Term): Term =>
      mixesTypes(term) ? withEachNumber(c, term, use) : use(toNumber(c, term));
    if (rest.length === 0) return each(first, (number) => number);
    return rest.reduce(
      (best, next) => each(best, (a) => each(next, (b) => extremeOfTwo(c, op, a, b))),
      first,
    );
  };
}

const hypot: Call = (c, args) => {
  const numbers = args.map((term) => toNumber(c, term));
  if (numbers.every((number) => number.kind === 'literal'))
    return literal(Math.hypot(...numbers.map(({ value }) => value)));
  return inFloats(c, numbers, (...values) =>
    values.length === 1 ? c.op('abs', values[0]!) : values.reduce((a, b) => c.op('hypot', a, b)),
  );
};

const imul: Call = (c, args) => {
  const [a, b] = [toBits(c, argument(args, 0)), toBits(c, argument(args, 1))];
  if (a.kind === 'literal' && b.kind === 'literal') return literal(Math.imul(a.value, b.value));
  return integer(c.op('asSigned', c.op('mul', wrapToInteger(c, a).ir, wrapToInteger(c, b).ir)), I32);
};

const FLOATING = [
  'sqrt',
  'cbrt',
  'exp',
  'expm1',
  'log',
  'log2',
  'log10',
  'log1p',
  'sin',
  'cos',
  'tan',
  'asin',
  'acos',
  'atan',
  'atan2',
  'sinh',
  'cosh',
  'tanh',
  'asinh',
  'acosh',
  'atanh',
] as const;

const MATH_FUNCTIONS: Readonly<Record<string, Call>> = {
  ...Object.fromEntries(FLOATING.map((op) => [op, floating(op)])),
  floor: rounding('floor'),
  ceil: rounding('ceil'),
  trunc: rounding('trunc'),
  round: rounding('round'),
  min: extreme('min'),
  max: extreme('max'),
  hypot,
  imul,
  pow: (c, args) => applyBinary(c, '**', argument(args, 0), argument(args, 1)),
  abs: exact(Math.abs, (c, number) =>
    number.kind === 'integer' ? magnitude(c, number) : keepingWhole(c, 'abs', number),
  ),
  sign: exact(Math.sign, (c, number) => {
    if (number.kind !== 'integer') return inFloats(c, [number], (x) => c.op('sign', x));
    const positive = compareIntegers(c, 'lt', integerConstant(0), number);
    return integer(c.select(positive, int(1), number.min < 0 ? c.op('shr', number.ir, int(31)) : int(0)), {
      min: -1,
      max: 1,
    });
  }),
  clz32: exact(Math.clz32, (c, number) =>
    integer(c.op('clz', wrapToInteger(c, number).ir), { min: 0, max: 32 }),
  ),
  fround: (c, args) => withEachNumber(c, argument(args, 0), (number) => cast(c, number, 'f32')),
  f16round: (c, args) => withEachNumber(c, argument(args, 0), (number) => cast(c, number, 'f16')),
};

const MATH_CONSTANTS = ['E', 'LN10', 'LN2', 'LOG10E', 'LOG2E', 'PI', 'SQRT1_2', 'SQRT2'] as const;
const NUMBER_CONSTANTS = [
  'EPSILON',
  'MAX_SAFE_INTEGER',
  'MIN_SAFE_INTEGER',
  'MAX_VALUE',
  'MIN_VALUE',
  'NaN',
  'NEGATIVE_INFINITY',
  'POSITIVE_INFINITY',
] as const;

const log: Call = (c, terms) => {
  const mixed = terms.findIndex(
    (term) =>
      term.kind === 'choice' &&
      !term.options.every((option) => 'ir' in option.term && option.term.kind !== 'bool'),
  );
  if (mixed >= 0) return distribute(c, terms[mixed]!, (option) => log(c, terms.with(mixed, option)));
  const args: Value[] = [];
  const parts = terms.map((term): Log['parts'][number] => {
    if (term.kind === 'string') c.spendOnText(term.value);
    if (term.kind === 'string' || term.kind === 'literal') return String(term.value);
    if (isNullish(term)) return term.kind;
    const shown = term.kind === 'bool' ? term : toNumber(c, term);
    args.push(
      shown.kind === 'integer'
        ? bitsOf(c, shown)
        : shown.kind === 'bool'
          ? shown.ir
          : inFloats(c, [shown], (x) => x).ir,
    );
    return { unsigned: shown.kind === 'integer' && isUnsigned(shown) };
  });
  c.append({ kind: 'log', parts, args, at: c.at });
  return UNDEFINED;
};

export const GLOBALS: ReadonlyMap<string, Term> = new Map<string, Term>([
  ['Infinity', literal(Infinity)],
  ['NaN', literal(NaN)],
  ['undefined', UNDEFINED],
  [
    'Math',
    namespace(
      '`Math`',
      new Map<string, Term>([
        ...primitives(MATH_FUNCTIONS, 'Math.'),
        ...MATH_CONSTANTS.map((name) => [name, literal(Math[name])] as const),
      ]),
      (key) =>
        lacking(
          Math,
          key,
          key === 'random'
            ? 'A kernel cannot use Math.random. Hash globalId with a seed from the arguments.'
            : `\`Math.${key}\` does not exist.`,
        ),
    ),
  ],
  [
    'Number',
    namespace('`Number`', new Map(NUMBER_CONSTANTS.map((name) => [name, literal(Number[name])])), (key) =>
      lacking(
        Number,
        key,
        `A kernel has only the constants of \`Number\`, not \`Number.${key}\`. Write x !== x to test for NaN, Math.abs(x) < Infinity for a finite number, and Math.trunc(x) === x for a whole one.`,
      ),
    ),
  ],
  [
    'console',
    namespace('`console`', primitives({ log }, 'console.'), (key) => ({
      kind: 'unusable',
      why: `A kernel has no \`console.${key}\`. Write console.log.`,
    })),
  ],
]);
