/** Values and operations as WGSL. Every integer is an `i32`, and is converted for an unsigned operation. */
import {
  floatText,
  forEachStatement,
  type KernelIR,
  type Operation,
  type OpName,
  type ScalarType,
  type TargetOp,
  type Value,
} from '@lanewise/core/compiler';
import type { FunctionName, Functions } from './functions.js';

const MIN_NORMAL = 2 ** -126;

/** The last place of an operand can change these by a whole unit. */
const ROUNDINGS: readonly OpName[] = ['floor', 'ceil', 'trunc', 'toInt', 'toIntU', 'wrapToInt'];

/** An engine gives a NaN either sign, and not always the same one. */
export function floatBits(value: number): number {
  return Number.isNaN(value) ? 0x7fc00000 : new Int32Array(Float32Array.of(value).buffer)[0]!;
}

function integerText(value: number): string {
  return value < 0 ? `i32(${value})` : `${value}i`;
}

/** WGSL rejects a constant that is infinite or NaN, and a driver may flush the others or drop their sign. */
function isAwkward(value: number): boolean {
  return Object.is(value, -0) || !Number.isFinite(value) || (value !== 0 && Math.abs(value) < MIN_NORMAL);
}

function hiddenFloat(value: number): string {
  return `bitcast<f32>(${integerText(floatBits(value))} | zero)`;
}

export function valueText(value: Value): string {
  if (value.kind === 'variable') return `v${value.id}`;
  if (value.type === 'bool') return String(value.value !== 0);
  if (value.type === 'i32') return integerText(value.value);
  if (isAwkward(value.value)) return hiddenFloat(value.value);
  return value.value < 0 ? `(${floatText(value.value)}f)` : `${floatText(value.value)}f`;
}

export function unsignedText(value: Value): string {
  return value.kind === 'constant' ? `${value.value >>> 0}u` : `u32(${valueText(value)})`;
}

interface Operands extends Pick<Operation, 'op' | 'args' | 'result'> {
  readonly texts: readonly string[];
  readonly a: string;
  readonly b: string;
  /** The same two as `u32`. */
  readonly x: string;
  readonly y: string;
  /** Whether the result goes on to a rounding. */
  readonly isMadeWhole: boolean;
  readonly functions: Functions;
}

type Spelling = (operands: Operands) => string;

function infix(operator: string): Spelling {
  return ({ texts }) => texts.join(` ${operator} `);
}

function builtin(name: string): Spelling {
  return ({ texts }) => `${name}(${texts.join(', ')})`;
}

function own(name: FunctionName): Spelling {
  return ({ texts, functions }) => functions.call(name, ...texts);
}

/** By the type of the first operand. */
function either(type: ScalarType, special: Spelling, usual: Spelling): Spelling {
  return (operands) => (operands.args[0]!.type === type ? special : usual)(operands);
}

/** Drivers fold `x * 0`, `x + 0`, `x - x` and `x / x`, and multiply by the reciprocal of a constant. */
function unfoldable(spell: Spelling): Spelling {
  return (operands) => {
    const { op, args, texts, functions } = operands;
    if (args[0]!.type !== 'f32') return spell(operands);
    const allConstant = args.slice(0, 2).every(({ kind }) => kind === 'constant');
    const hidden = args.map((arg, index) => {
      const [text, isSecond] = [texts[index]!, index === 1];
      if (arg.kind === 'constant')
        return arg.value === 0 || (isSecond && (op === 'div' || allConstant)) ? hiddenFloat(arg.value) : text;
      const cancels = isSecond && arg === args[0] && (op === 'sub' || op === 'div');
      return cancels ? functions.call('pin', text, 'zero') : text;
    });
    return spell({ ...operands, texts: hidden });
  };
}

/** A driver takes a float to equal itself. `sign` makes that comparison of the test for NaN. */
function comparison(sign: '' | '!', usual: Spelling): Spelling {
  return (operands) => {
    const { a, args, functions } = operands;
    return args[0]!.type === 'f32' && args[0] === args[1]
      ? sign + functions.call('is_nan', a)
      : usual(operands);
  };
}

/** A constant divisor of 0 is an error. */
function division(plain: Spelling, total: Spelling): Spelling {
  return (operands) => {
    const divisor = operands.args[1]!;
    return (divisor.kind === 'constant' && divisor.value > 0 ? plain : total)(operands);
  };
}

function unsigned(spell: Spelling): Spelling {
  return (operands) => `i32(${spell({ ...operands, texts: [operands.x, operands.y] })})`;
}

/** A constant count of 32 or more is an error. */
function shift(operator: string): Spelling {
  return ({ texts, y, args: [, count] }) =>
    `${texts[0]} ${operator} ${count!.kind === 'constant' ? `${count!.value & 31}u` : y}`;
}

/** The library's `%` needs a correctly rounded division, which WGSL does not promise. */
export const KEPT_OPS = ['mod', 'popcount', 'ctz', 'inverseSqrt'] as const;

/** There is no f64 to take apart. */
type WgslOp = Exclude<TargetOp<(typeof KEPT_OPS)[number]>, 'highWord' | 'lowWord' | 'fromWords'>;

const SPELLINGS: Readonly<Record<WgslOp, Spelling>> = {
  add: unfoldable(infix('+')),
  sub: unfoldable(infix('-')),
  mul: unfoldable(infix('*')),
  div: either(
    'f32',
    unfoldable((operands) => (operands.isMadeWhole ? own('div_whole') : infix('/'))(operands)),
    division(infix('/'), own('div_i32')),
  ),
  divU: unsigned(division(infix('/'), own('div_u32'))),
  rem: division(({ a, b }) => `${a} - ${a} / ${b} * ${b}`, own('rem_i32')),
  remU: unsigned(division(infix('%'), own('rem_u32'))),
  mod: own('mod_f32'),
  fma: unfoldable(builtin('fma')),
  neg: ({ a }) => `-${a}`,
  abs: builtin('abs'),
  min: either('f32', own('min_f32'), builtin('min')),
  max: either('f32', own('max_f32'), builtin('max')),
  minU: unsigned(builtin('min')),
  maxU: unsigned(builtin('max')),

  and: infix('&'),
  or: infix('|'),
  xor: either('bool', infix('!='), infix('^')),
  not: ({ a, result }) => `${result.type === 'bool' ? '!' : '~'}${a}`,
  shl: shift('<<'),
  shr: shift('>>'),
  shrU: unsigned(shift('>>')),
  clz: builtin('countLeadingZeros'),
  ctz: builtin('countTrailingZeros'),
  popcount: builtin('countOneBits'),

  eq: comparison('!', infix('==')),
  // `!=` is false for a NaN on Vulkan.
  ne: comparison(
    '',
    either('f32', ({ a, b }) => `!(${a} == ${b})`, infix('!=')),
  ),
  lt: infix('<'),
  le: comparison('!', infix('<=')),
  ltU: ({ x, y }) => `${x} < ${y}`,
  leU: ({ x, y }) => `${x} <= ${y}`,
  select: ({ texts }) => `select(${texts.toReversed().join(', ')})`,

  floor: builtin('floor'),
  ceil: builtin('ceil'),
  trunc: builtin('trunc'),
  nearest: builtin('round'),
  sqrt: builtin('sqrt'),
  inverseSqrt: builtin('inverseSqrt'),

  toFloat: builtin('f32'),
  // Some drivers round a u32 twice. Each piece converts exactly, so only their sum rounds.
  toFloatU: ({ a, x }) => `f32(${x} >> 8u) * 256.0 + f32(${a} & 255)`,
  toInt: own('to_i32'),
  toIntU: own('to_u32'),
  wrapToInt: own('wrap_to_i32'),
  bitcast: ({ a, args: [value], result }) =>
    `bitcast<${result.type}>(${a}${value!.kind === 'constant' && value!.type === 'i32' ? ' | zero' : ''})`,
  rounded: ({ a }) => a,
};

/** Gives the function that spells the kernel's operations. */
export function expressionsOf(
  ir: KernelIR,
  pinned: ReadonlySet<Value>,
  functions: Functions,
): (operation: Operation) => string {
  const madeWhole = new Set<Value>();
  forEachStatement(ir.body.statements, (statement) => {
    if (statement.kind === 'op' && ROUNDINGS.includes(statement.op)) madeWhole.add(statement.args[0]!);
  });
  return ({ op, args, result }) => {
    const texts = args.map(valueText);
    const [[a = '', b = ''], [x = '', y = '']] = [texts, args.map(unsignedText)];
    const isMadeWhole = madeWhole.has(result);
    const text = SPELLINGS[op as WgslOp]({ op, args, result, texts, a, b, x, y, isMadeWhole, functions });
    return pinned.has(result) ? functions.call('pin', text, 'zero') : text;
  };
}
