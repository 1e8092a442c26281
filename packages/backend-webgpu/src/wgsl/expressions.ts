/** Values and operations as WGSL. Every integer is an `i32`, and is converted for an unsigned operation. */
import { LanewiseError } from '@lanewise/core';
import {
  floatText,
  forEachStatement,
  type KernelIR,
  type Operation,
  type Value,
} from '@lanewise/core/compiler';
import type { FunctionName, Functions } from './functions.js';

const MIN_NORMAL = 2 ** -126;

const INFIX: Partial<Record<Operation['op'], string>> = {
  add: '+',
  sub: '-',
  mul: '*',
  div: '/',
  and: '&',
  or: '|',
  xor: '^',
  eq: '==',
  lt: '<',
  le: '<=',
};

const BUILTIN: Partial<Record<Operation['op'], string>> = {
  fma: 'fma',
  abs: 'abs',
  min: 'min',
  max: 'max',
  clz: 'countLeadingZeros',
  ctz: 'countTrailingZeros',
  popcount: 'countOneBits',
  floor: 'floor',
  ceil: 'ceil',
  trunc: 'trunc',
  nearest: 'round',
  sqrt: 'sqrt',
  toFloat: 'f32',
};

const FLOAT_FUNCTIONS: Partial<Record<Operation['op'], FunctionName>> = {
  min: 'min_f32',
  max: 'max_f32',
  mod: 'mod_f32',
  toInt: 'to_i32',
  toIntU: 'to_u32',
  wrapToInt: 'wrap_to_i32',
};

/** The last place of an operand can change these by a whole unit. */
const ROUNDINGS: readonly Operation['op'][] = ['floor', 'ceil', 'trunc', 'toInt', 'toIntU', 'wrapToInt'];

export function floatBits(value: number): number {
  return new Int32Array(Float32Array.of(value).buffer)[0]!;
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

export class Expressions {
  readonly #functions: Functions;
  readonly #pinned: ReadonlySet<Value>;
  readonly #madeWhole = new Set<Value>();

  constructor(ir: KernelIR, pinned: ReadonlySet<Value>, functions: Functions) {
    this.#functions = functions;
    this.#pinned = pinned;
    forEachStatement(ir.body.statements, (statement) => {
      if (statement.kind === 'op' && ROUNDINGS.includes(statement.op))
        this.#madeWhole.add(statement.args[0]!);
    });
  }

  operation(operation: Operation): string {
    const { op, args, result } = operation;
    const texts = args.map(valueText);
    if (op === 'select') return `select(${texts.toReversed().join(', ')})`;
    if (op === 'bitcast') {
      const [value] = args as [Value];
      return `bitcast<${result.type}>(${texts[0]}${value.kind === 'constant' && value.type === 'i32' ? ' | zero' : ''})`;
    }
    const special = args[0]!.type === 'f32' ? this.#float(operation, texts) : this.#integer(operation, texts);
    const text = special ?? plain(operation, texts);
    return this.#pinned.has(result) ? this.#pin(text) : text;
  }

  #pin(text: string): string {
    return this.#functions.call('pin', text, 'zero');
  }

  #float(operation: Operation, texts: readonly string[]): string | undefined {
    const { op, args } = operation;
    const name = FLOAT_FUNCTIONS[op];
    if (name) return this.#functions.call(name, ...texts);
    const twice = args[0] === args[1];
    if (twice && (op === 'eq' || op === 'ne' || op === 'le')) {
      return `${op === 'ne' ? '' : '!'}${this.#functions.call('is_nan', texts[0]!)}`;
    }
    // `!=` is false for a NaN on Vulkan.
    if (op === 'ne') return `!(${texts[0]} == ${texts[1]})`;
    if (op !== 'add' && op !== 'sub' && op !== 'mul' && op !== 'div' && op !== 'fma') return undefined;
    // Drivers fold `x * 0`, `x + 0`, `x - x` and `x / x`, and multiply by the reciprocal of a constant.
    const allConstant = args.slice(0, 2).every(({ kind }) => kind === 'constant');
    const hidden = args.map((arg, index) => {
      const isSecond = index === 1;
      if (arg.kind === 'constant') {
        return arg.value === 0 || (isSecond && (op === 'div' || allConstant))
          ? hiddenFloat(arg.value)
          : texts[index]!;
      }
      return isSecond && twice && (op === 'sub' || op === 'div') ? this.#pin(texts[index]!) : texts[index]!;
    });
    if (op === 'div' && this.#madeWhole.has(operation.result))
      return this.#functions.call('div_whole', ...hidden);
    return plain(operation, hidden);
  }

  #integer({ op, args }: Operation, [a, b]: readonly string[]): string | undefined {
    const [first, second = first] = args as [Value, Value?];
    const [x, y] = [unsignedText(first), unsignedText(second)];
    // A constant count of 32 or more is an error, and so is a constant divisor of 0.
    const count = second.kind === 'constant' ? `${second.value & 31}u` : y;
    const isSafeDivisor = second.kind === 'constant' && second.value > 0;
    const functions = this.#functions;
    switch (op) {
      case 'div':
        return isSafeDivisor ? undefined : functions.call('div_i32', a!, b!);
      case 'divU':
        return `i32(${isSafeDivisor ? `${x} / ${y}` : functions.call('div_u32', x, y)})`;
      case 'rem':
        return isSafeDivisor ? `${a} - ${a} / ${b} * ${b}` : functions.call('rem_i32', a!, b!);
      case 'remU':
        return `i32(${isSafeDivisor ? `${x} % ${y}` : functions.call('rem_u32', x, y)})`;
      case 'minU':
      case 'maxU':
        return `i32(${op.slice(0, -1)}(${x}, ${y}))`;
      case 'shl':
        return `${a} << ${count}`;
      case 'shr':
        return `${a} >> ${count}`;
      case 'shrU':
        return `i32(${x} >> ${count})`;
      case 'ltU':
        return `${x} < ${y}`;
      case 'leU':
        return `${x} <= ${y}`;
      case 'toFloatU':
        // Some drivers round a u32 twice. Each piece converts exactly, so only their sum rounds.
        return `f32(${x} >> 8u) * 256.0 + f32(${a} & 255)`;
      case 'ne':
        return `${a} != ${b}`;
      case 'xor':
        return first.type === 'bool' ? `${a} != ${b}` : undefined;
      case 'not':
        return `${first.type === 'bool' ? '!' : '~'}${a}`;
      default:
        return undefined;
    }
  }
}

function plain({ op }: Operation, texts: readonly string[]): string {
  if (INFIX[op]) return texts.join(` ${INFIX[op]} `);
  if (BUILTIN[op]) return `${BUILTIN[op]}(${texts.join(', ')})`;
  if (op === 'neg') return `-${texts[0]}`;
  if (op === 'rounded') return texts[0]!;
  throw new LanewiseError('internal', `The operation ${op} was not lowered for WGSL.`);
}
