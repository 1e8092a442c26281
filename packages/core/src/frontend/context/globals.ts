/** The only free names that a kernel may use. */
import type { Log, Value } from '../../ir/nodes.js';
import { MATH_OPS, OPS, type OpName } from '../../ir/ops.js';
import { FALSE } from '../../ir/values.js';
import { exact, wordsOf } from '../bigints/widths.js';
import { compareNumbers, isAbsent } from '../operators/comparisons.js';
import { toNumber } from '../operators/operands.js';
import { applyBinary } from '../operators/operators.js';
import type { Compilation } from '../paths/compilation.js';
import { distribute } from '../paths/flow.js';
import { cast } from '../scalars/conversions.js';
import {
  areIntegers,
  bitsOf,
  compute,
  constantOf,
  doubleOf,
  float,
  fromBits,
  integer,
  joinNumbers,
} from '../scalars/numbers.js';
import { namespace } from '../terms/namespaces.js';
import {
  bool,
  isNullish,
  isNumeric,
  lacking,
  literal,
  UNDEFINED,
  type Computed,
  type Namespace,
  type Numeric,
  type Term,
} from '../terms/terms.js';
import { callBigInt, callNumber, keepingBits } from './bigint-functions.js';
import { argument, primitive, type Call } from './primitives.js';

/** A function of numbers that is one operation. `describe` makes the term for its result. */
function operation(op: OpName, describe: (c: Compilation, result: Value, numbers: Numeric[]) => Term): Call {
  const { signatures, evaluate } = OPS[op];
  return (c, args) => {
    const numbers = signatures[0]![0].map((_, i) => toNumber(c, argument(args, i)));
    if (!numbers.every((number) => number.kind === 'literal'))
      return describe(c, compute(c, op, ...numbers), numbers);
    return literal(evaluate('f64', numbers[0]!.value, numbers[1]?.value ?? 0, 0));
  };
}

function floating(op: OpName): Call {
  return operation(op, (_, result) => float(result));
}

/** It gives an integer of integers. */
function keeping(op: OpName): Call {
  return operation(op, (_, result, numbers) =>
    integer(result, joinNumbers(numbers, true).reading, bool(areIntegers(...numbers)).ir),
  );
}

/** It gives an integer of their quotient too. */
function dividing(op: OpName): Call {
  return operation(op, (_, result, numbers) => {
    const { isInteger, integerLiterals } = numbers[0] as Computed;
    return integerLiterals ? float(result) : integer(result, 'signed', isInteger);
  });
}

function extreme(op: 'min' | 'max'): Call {
  const ofTwo = keeping(op);
  return (c, [first = literal(Math[op]()), ...rest]) =>
    rest.reduce<Term>((best, next) => ofTwo(c, [best, next]), toNumber(c, first));
}

const hypot: Call = (c, args) => {
  const numbers = args.map((term) => toNumber(c, term));
  if (numbers.every((number) => number.kind === 'literal'))
    return literal(Math.hypot(...numbers.map(({ value }) => value)));
  if (numbers.length === 1) return float(compute(c, 'abs', numbers[0]!));
  return numbers.reduce((a, b) => float(compute(c, 'hypot', a, b)));
};

/** An operation on the low 32 bits of each argument. */
export function onBits(op: OpName, reading: 'signed' | 'unsigned' = 'signed'): Call {
  return (c, args) => {
    const numbers = OPS[op].signatures[0]![0].map((_, i) => toNumber(c, argument(args, i)));
    const bits = c.op(op, ...numbers.map((number) => bitsOf(c, number)));
    const areLiterals = numbers.every(({ kind }) => kind === 'literal');
    const result = fromBits(c, bits, reading);
    return areLiterals && bits.kind === 'constant' ? literal(constantOf(c, result)!) : result;
  };
}

function isFiniteNumber(c: Compilation, number: Numeric): Value {
  return compareNumbers(c, 'lt', MATH_FUNCTIONS.abs!(c, [number]) as Numeric, literal(Infinity));
}

const NUMBER_TESTS = {
  isNaN: (c, number) => c.not(compareNumbers(c, 'eq', number, number)),
  isFinite: isFiniteNumber,
  isInteger: (c, number) =>
    c.and(
      compareNumbers(c, 'eq', MATH_FUNCTIONS.trunc!(c, [number]) as Numeric, number),
      isFiniteNumber(c, number),
    ),
  isSafeInteger: (c, number): Value =>
    c.and(
      NUMBER_TESTS.isInteger(c, number),
      compareNumbers(c, 'lt', MATH_FUNCTIONS.abs!(c, [number]) as Numeric, literal(2 ** 53)),
    ),
} satisfies Record<string, (c: Compilation, number: Numeric) => Value>;

type NumberTest = keyof typeof NUMBER_TESTS;

/** Those of `Number` are false for all but numbers. The global ones convert first, and `undefined` becomes NaN. */
function numberTest(name: NumberTest, converts: boolean): Call {
  return (c, args) =>
    distribute(c, argument(args, 0), (term) => {
      const ofUndefined = converts && name === 'isNaN';
      if (term.kind === 'null' && converts) return bool(!ofUndefined);
      const answer =
        isNumeric(term) || (converts && term.kind !== 'undefined')
          ? NUMBER_TESTS[name](c, toNumber(c, term))
          : FALSE;
      // Both 0 and `undefined` fail `Number.isNaN`.
      if (name === 'isNaN' && !converts && isNumeric(term)) return bool(answer);
      return bool(c.select(isAbsent(c, term, 'undefined'), bool(ofUndefined).ir, answer));
    });
}

const MATH_FUNCTIONS: Readonly<Record<string, Call>> = {
  // The rows below replace those of the functions that can give whole numbers.
  ...tableOf(['sqrt', ...MATH_OPS], floating),
  floor: dividing('floor'),
  ceil: dividing('ceil'),
  trunc: dividing('trunc'),
  round: keeping('round'),
  min: extreme('min'),
  max: extreme('max'),
  hypot,
  imul: onBits('mul'),
  pow: (c, args) => applyBinary(c, '**', argument(args, 0), argument(args, 1)),
  abs: keeping('abs'),
  sign: keeping('sign'),
  clz32: onBits('clz'),
  fround: (c, args) => cast(c, toNumber(c, argument(args, 0)), 'f32'),
  f16round: (c, args) => cast(c, toNumber(c, argument(args, 0)), 'f16'),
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
  const mixed = terms.findIndex(({ kind }) => kind === 'choice');
  if (mixed >= 0) return distribute(c, terms[mixed]!, (option) => log(c, terms.with(mixed, option)));
  const args: Value[] = [];
  const parts = terms.map((term): Log['parts'][number] => {
    if (term.kind === 'string') c.spendOnText(term.value);
    if (term.kind === 'string' || term.kind === 'literal') return String(term.value);
    if (isNullish(term)) return term.kind;
    if (term.kind === 'bigint') {
      const size = term.words.length + 1;
      args.push(...wordsOf(c, exact(c, term), size));
      return size;
    }
    args.push(term.kind === 'bool' ? term.ir : doubleOf(c, toNumber(c, term)));
    return null;
  });
  c.append({ kind: 'log', parts, args, at: c.at });
  return UNDEFINED;
};

/** `Math` or the like. `absent` gives what any other key reads as. */
function holder(
  c: Compilation,
  name: string,
  members: Readonly<Record<string, Call | number>>,
  absent: (key: string) => Term,
): Namespace {
  const terms = Object.entries(members).map(([key, member]): [string, Term] => [
    key,
    typeof member === 'number' ? literal(member) : primitive(c, `${name}.${key}`, member),
  ]);
  return namespace(`\`${name}\``, new Map(terms), absent);
}

function tableOf<Key extends string, Entry>(
  keys: readonly Key[],
  entry: (key: Key) => Entry,
): Record<string, Entry> {
  return Object.fromEntries(keys.map((key) => [key, entry(key)]));
}

const GLOBALS: Readonly<Record<string, (c: Compilation, name: string) => Term>> = {
  Infinity: () => literal(Infinity),
  NaN: () => literal(NaN),
  undefined: () => UNDEFINED,
  isNaN: (c, name) => primitive(c, name, numberTest('isNaN', true)),
  isFinite: (c, name) => primitive(c, name, numberTest('isFinite', true)),
  Math: (c, name) =>
    holder(c, name, { ...MATH_FUNCTIONS, ...tableOf(MATH_CONSTANTS, (key) => Math[key]) }, (key) =>
      lacking(
        Math,
        key,
        key === 'random'
          ? 'A kernel cannot use Math.random. Hash globalId with a seed from the arguments.'
          : `\`Math.${key}\` does not exist.`,
      ),
    ),
  Number: (c, name) => {
    const tests = tableOf(Object.keys(NUMBER_TESTS) as NumberTest[], (key) => numberTest(key, false));
    const statics = holder(c, name, { ...tests, ...tableOf(NUMBER_CONSTANTS, (key) => Number[key]) }, (key) =>
      lacking(
        Number,
        key,
        `A kernel has the constants of \`Number\` and its tests, such as \`isNaN\`, but not \`Number.${key}\`.`,
      ),
    );
    return { ...statics, call: (args) => callNumber(c, args) };
  },
  BigInt: (c, name) => ({
    ...holder(c, name, { asIntN: keepingBits(true), asUintN: keepingBits(false) }, (key) =>
      lacking(BigInt, key, `A kernel has no \`BigInt.${key}\`.`),
    ),
    call: (args) => callBigInt(c, args),
  }),
  console: (c, name) =>
    holder(c, name, { log }, (key) => ({
      kind: 'unusable',
      why: `A kernel has no \`console.${key}\`. Write console.log.`,
    })),
};

export function globalNamed(c: Compilation, name: string): Term | undefined {
  return Object.hasOwn(GLOBALS, name)
    ? c.root.at('global', name).own(() => GLOBALS[name]!(c, name))
    : undefined;
}
