import { LanewiseError } from '@lanewise/core';
import type { Operation, OpName } from '@lanewise/core/compiler';
import { scalarType, type Prelude } from './prelude.js';
import { laneOf, type Registers, type ValueLane } from './registers.js';

/** The operators that C has for scalars and vectors alike, with the IR's meaning. */
export const INFIX: Partial<Record<OpName, string>> = {
  add: '+',
  sub: '-',
  mul: '*',
  and: '&',
  or: '|',
  xor: '^',
  eq: '==',
  ne: '!=',
  lt: '<',
  le: '<=',
};

/** libm's names, which the compiler turns into single instructions. */
export const ROUNDINGS: Partial<Record<OpName, string>> = {
  floor: 'floor',
  ceil: 'ceil',
  trunc: 'trunc',
  nearest: 'rint',
  sqrt: 'sqrt',
};

export const HAS_FMA = 'defined(__FMA__) || defined(__aarch64__)';

export function builtin(name: string, lane: ValueLane): string {
  return `__builtin_${name}${lane === 'f32' ? 'f' : ''}`;
}

/** Bodies of functions of `a` and `b`, where an expression would repeat its operands. */
const INTEGER_BODIES: Partial<Record<OpName, string>> = {
  div: 'return b == 0 ? 0 : b == -1 ? -a : a / b;',
  rem: 'return b == 0 || b == -1 ? 0 : a % b;',
  divU: 'return b == 0 ? 0 : (unsigned)a / (unsigned)b;',
  remU: 'return b == 0 ? 0 : (unsigned)a % (unsigned)b;',
  min: 'return a < b ? a : b;',
  max: 'return a > b ? a : b;',
  minU: 'return (unsigned)a < (unsigned)b ? a : b;',
  maxU: 'return (unsigned)a > (unsigned)b ? a : b;',
};

const FLOAT_BODIES: Partial<Record<OpName, string>> = {
  min: 'return a < b ? a : b < a ? b : a == b ? (__builtin_signbit(a) ? a : b) : a + b;',
  max: 'return a > b ? a : b > a ? b : a == b ? (__builtin_signbit(a) ? b : a) : a + b;',
};

function reinterpret(from: string, to: string, text: string): string {
  return `(union { ${from} a; ${to} b; }){${text}}.b`;
}

function scalarFunction(prelude: Prelude, op: OpName, lane: ValueLane): string | undefined {
  const body = (lane === 'i32' ? INTEGER_BODIES : FLOAT_BODIES)[op];
  const type = scalarType(lane);
  return (
    body && prelude.define(`${op}_${lane}`, () => ({ returns: type, params: `${type} a, ${type} b`, body }))
  );
}

export function scalarOperation(registers: Registers, { op, args, result }: Operation): string {
  const { prelude } = registers;
  const [a, b, c] = args.map((arg) => registers.scalar(arg)) as [string, string, string];
  const lane = laneOf(args[0]!.type);
  const [from, to] = [scalarType(lane), scalarType(laneOf(result.type))];
  const called = scalarFunction(prelude, op, lane);
  if (called) return `${called}(${a}, ${b})`;
  if (INFIX[op]) return `${a} ${INFIX[op]} ${b}`;
  if (ROUNDINGS[op]) return `${builtin(ROUNDINGS[op], lane)}(${a})`;
  switch (op) {
    case 'div':
      return `${a} / ${b}`;
    case 'neg':
      return `-${a}`;
    case 'abs':
      return lane === 'i32' ? `${a} < 0 ? -${a} : ${a}` : `${builtin('fabs', lane)}(${a})`;
    case 'not':
      return result.type === 'bool' ? `!${a}` : `~${a}`;
    case 'shl':
      return `(unsigned)${a} << (${b} & 31)`;
    case 'shr':
      return `${a} >> (${b} & 31)`;
    case 'shrU':
      return `(unsigned)${a} >> (${b} & 31)`;
    case 'ltU':
    case 'leU':
      return `(unsigned)${a} ${op === 'ltU' ? '<' : '<='} (unsigned)${b}`;
    case 'select':
      return `${a} ? ${b} : ${c}`;
    case 'fma': {
      const name = prelude.define(`fma_${lane}`, () => ({
        returns: from,
        params: `${from} a, ${from} b, ${from} c`,
        variants: [[HAS_FMA, `return ${builtin('fma', lane)}(a, b, c);`]],
        body: 'return a * b + c;',
      }));
      return `${name}(${a}, ${b}, ${c})`;
    }
    case 'toFloat':
      return `(${to})${a}`;
    case 'toFloatU':
      return `(${to})(unsigned)${a}`;
    case 'toInt':
      return `${builtin('fabs', lane)}(${a}) < 2147483648.0f ? (int)${a} : ${a} > 0 ? 2147483647 : ${a} < 0 ? -2147483647 - 1 : 0`;
    case 'bitcast':
      return reinterpret(from, to, a);
    case 'highWord':
      return `${reinterpret(from, 'u64', a)} >> 32`;
    case 'lowWord':
      return reinterpret(from, 'u64', a);
    case 'fromWords':
      return reinterpret('u64', to, `(u64)(unsigned)${a} << 32 | (unsigned)${b}`);
    default:
      throw unprintable(op);
  }
}

export function unprintable(op: OpName): LanewiseError {
  return new LanewiseError(
    'internal',
    `The operation "${op}" should have been rewritten before it reached C.`,
  );
}
