/** Values and operations as C++ expressions. Every operand is a name or a literal. */
import { floatText, type ScalarType, type TargetOp, type Value } from '@lanewise/core/compiler';
import type { Functions } from './functions.js';
import type { RangedOperation } from './instructions.js';

export const TYPE_NAMES: Readonly<Record<ScalarType, string>> = {
  bool: 'bool',
  i32: 'int',
  f32: 'float',
  f64: 'double',
};

/** Nine digits name any f32, and most need fewer. */
function singleText(value: number): string {
  for (let digits = 1; ; digits++) {
    const short = Number(value.toPrecision(digits));
    // The compiler rounds the decimal once, so the double must not be a tie that could go either way.
    const isClear = [1 - 2 ** -40, 1 + 2 ** -40].every((nudge) => Math.fround(short * nudge) === value);
    if (isClear) return `${floatText(value === 0 ? value : short)}f`;
  }
}

export function literal(type: ScalarType, value: number): string {
  if (type === 'bool') return value ? 'true' : 'false';
  if (type === 'i32') return value === -(2 ** 31) ? '(-2147483647 - 1)' : String(value);
  if (Number.isFinite(value)) return type === 'f32' ? singleText(value) : floatText(value);
  const sign = value < 0 ? 'f' : '7';
  if (type === 'f32') return `__uint_as_float(0x${sign}f${Number.isNaN(value) ? 'c' : '8'}00000u)`;
  return `__longlong_as_double(0x${sign}ff${Number.isNaN(value) ? '8' : '0'}000000000000ull)`;
}

export function valueText(value: Value): string {
  if (value.kind === 'variable') return `v${value.id}`;
  const text = literal(value.type, value.value);
  return text.startsWith('-') ? `(${text})` : text;
}

interface Operands extends RangedOperation {
  readonly a: string;
  readonly b: string;
  readonly c: string;
  /** Of the first operand. */
  readonly type: ScalarType;
  readonly functions: Functions;
}

type Spelling = (operands: Operands) => string;

function infix(operator: string): Spelling {
  return ({ a, b }) => `${a} ${operator} ${b}`;
}

function unsigned(operator: string): Spelling {
  return ({ a, b }) => `(unsigned)${a} ${operator} (unsigned)${b}`;
}

/** Signed overflow is undefined. Where there is none, signed arithmetic lets the compiler step addresses. */
function arithmetic(operator: string): Spelling {
  return (operands) => (operands.type === 'i32' && operands.wraps ? unsigned : infix)(operator)(operands);
}

function division(operator: '/' | '%', isSigned: boolean): Spelling {
  return (operands) => {
    const { a, b, type, ranges, functions } = operands;
    if (type !== 'i32') return `${a} / ${b}`;
    const [dividend, divisor] = [ranges[0]!, ranges[1]!];
    const asUnsigned = !isSigned || (dividend.low >= 0 && divisor.low >= 0);
    if (divisor.low > 0 || divisor.high < -1) return (asUnsigned ? unsigned : infix)(operator)(operands);
    return functions.call(`${operator === '/' ? 'div' : 'rem'}_${asUnsigned ? 'u32' : 'i32'}`, a, b);
  };
}

function shift(cast: string, operator: string): Spelling {
  return ({ a, b, ranges: [, count] }) =>
    `${cast}${a} ${operator} ${count!.low >= 0 && count!.high < 32 ? b : `(${b} & 31)`}`;
}

/** By the name of its double-precision form. */
function maths(name: string): Spelling {
  return ({ type, args }) => `${name}${type === 'f32' ? 'f' : ''}(${args.map(valueText).join(', ')})`;
}

function floatOf(type: ScalarType): 'f32' | 'f64' {
  return type === 'f32' ? 'f32' : 'f64';
}

function extreme(name: 'min' | 'max'): Spelling {
  return ({ a, b, type, functions }) =>
    type === 'i32' ? `${name}(${a}, ${b})` : functions.call(`${name}_${floatOf(type)}`, a, b);
}

export const KEPT_OPS = [
  'popcount',
  'ctz',
  'mulHigh',
  'mulHighU',
  'toHalf',
  'fromHalf',
  'inverseSqrt',
] as const;

type CudaOp = TargetOp<(typeof KEPT_OPS)[number]>;

const SPELLINGS: Readonly<Record<CudaOp, Spelling>> = {
  add: arithmetic('+'),
  sub: arithmetic('-'),
  mul: arithmetic('*'),
  div: division('/', true),
  divU: division('/', false),
  rem: division('%', true),
  remU: division('%', false),
  fma: maths('fma'),
  neg: ({ a, type }) => (type === 'i32' ? `0u - ${a}` : `-${a}`),
  abs: (operands) => {
    const { a, type } = operands;
    return type === 'i32' ? `${a} < 0 ? 0u - ${a} : (unsigned)${a}` : maths('fabs')(operands);
  },
  min: extreme('min'),
  max: extreme('max'),
  minU: ({ a, b }) => `min((unsigned)${a}, (unsigned)${b})`,
  maxU: ({ a, b }) => `max((unsigned)${a}, (unsigned)${b})`,

  and: infix('&'),
  or: infix('|'),
  xor: infix('^'),
  not: ({ a, type }) => `${type === 'bool' ? '!' : '~'}${a}`,
  shl: shift('(unsigned)', '<<'),
  shr: shift('', '>>'),
  shrU: shift('(unsigned)', '>>'),
  clz: ({ a }) => `__clz(${a})`,
  ctz: ({ a }) => `__clz(__brev(${a}))`,
  popcount: ({ a }) => `__popc(${a})`,
  mulHigh: ({ a, b }) => `__mulhi(${a}, ${b})`,
  mulHighU: ({ a, b }) => `__umulhi(${a}, ${b})`,

  eq: infix('=='),
  ne: infix('!='),
  lt: infix('<'),
  le: infix('<='),
  ltU: unsigned('<'),
  leU: unsigned('<='),
  select: ({ a, b, c }) => `${a} ? ${b} : ${c}`,

  floor: maths('floor'),
  ceil: maths('ceil'),
  trunc: maths('trunc'),
  nearest: maths('rint'),
  sqrt: maths('sqrt'),
  inverseSqrt: maths('rsqrt'),

  toFloat: ({ a, result }) => `(${TYPE_NAMES[result.type]})${a}`,
  toFloatU: ({ a, result }) => `(${TYPE_NAMES[result.type]})(unsigned)${a}`,
  toInt: ({ a, type, functions }) => functions.call(`${floatOf(type)}_to_i32`, a),
  toIntU: ({ a, type, functions }) => functions.call(`${floatOf(type)}_to_u32`, a),
  wrapToInt: ({ a, type, functions }) => functions.call(`wrap_${floatOf(type)}`, a),
  bitcast: ({ a, type }) => `${type === 'f32' ? '__float_as_int' : '__int_as_float'}(${a})`,
  highWord: ({ a }) => `__double2hiint(${a})`,
  lowWord: ({ a }) => `__double2loint(${a})`,
  fromWords: ({ a, b }) => `__hiloint2double(${a}, ${b})`,
  toHalf: ({ a, functions }) => functions.call('to_half', a),
  fromHalf: ({ a, functions }) => functions.call('from_half', a),
  rounded: ({ a }) => a,
};

/** An unsigned result becomes an `int` where it is assigned, which keeps its bits. */
export function operationText(operation: RangedOperation, functions: Functions): string {
  const [a = '', b = '', c = ''] = operation.args.map(valueText);
  return SPELLINGS[operation.op as CudaOp]({
    ...operation,
    a,
    b,
    c,
    type: operation.args[0]!.type,
    functions,
  });
}
