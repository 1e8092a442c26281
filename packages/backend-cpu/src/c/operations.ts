/**
 * How C spells each operation: as an expression of `a`, `b` and `c`, or as the body of a function of them.
 *
 * `T` is the type of the last operand, and `R` that of the result. `U` is `T` without a sign. In a vector's, `M` is a mask
 * of the same size. `@name` is the function for another operation on the same type.
 */
import type { Form, ScalarOp, VectorOp } from '../machine/program.js';
import { listLanes, type Body, type Prelude } from './prelude.js';

export interface Shape {
  readonly prelude: Prelude;
  /** Of the last operand, and of the result. */
  readonly from: Form;
  readonly to: Form;
  /** The size of the vectors, and the lanes of the last operand. */
  readonly words: number;
  readonly lanes: number;
}

export type Spelling = string | Body | ((shape: Shape) => string | Body);

/** A target without masked moves is given no `permute`. */
export type PortableOp = Exclude<VectorOp, 'permute'>;

const isFloat = ({ from }: Shape): boolean => from === 'f32' || from === 'f64';

/** libm's name, which the compiler turns into an instruction. */
function builtin(name: string, { from }: Shape): string {
  return `__builtin_${name}${from === 'f32' ? 'f' : ''}`;
}

function call(name: string): Spelling {
  return (shape) => `${builtin(name, shape)}(a)`;
}

export const SCALAR_OPS: Readonly<Record<ScalarOp, Spelling>> = {
  add: 'a + b',
  sub: 'a - b',
  mul: 'a * b',
  div: 'a / b',
  divU: '(U)a / (U)b',
  rem: 'a % b',
  remU: '(U)a % (U)b',
  mulHigh: '(long long)a * b >> 32',
  mulHighU: '(u64)(U)a * (U)b >> 32',
  fma: (shape) => `FUSED(${builtin('fma', shape)}, a, b, c)`,
  neg: '-a',
  abs: (shape) => (isFloat(shape) ? `${builtin('fabs', shape)}(a)` : 'a < 0 ? -a : a'),
  min: 'a < b ? a : b',
  max: 'a > b ? a : b',
  minU: '(U)a < (U)b ? a : b',
  maxU: '(U)a > (U)b ? a : b',
  and: 'a & b',
  or: 'a | b',
  xor: 'a ^ b',
  not: ({ from }) => (from === 'bool' ? '!a' : '~a'),
  shl: ({ from }) => (from === 'i64' ? '(U)a << b' : '(U)a << (b & 31)'),
  shr: 'a >> (b & 31)',
  shrU: ({ from }) => (from === 'i64' ? '(U)a >> b' : '(U)a >> (b & 31)'),
  clz: 'a ? __builtin_clz(a) : 32',
  ctz: 'a ? __builtin_ctz(a) : 32',
  popcount: '__builtin_popcount(a)',
  eq: 'a == b',
  ne: 'a != b',
  lt: 'a < b',
  le: 'a <= b',
  ltU: '(U)a < (U)b',
  leU: '(U)a <= (U)b',
  select: 'a ? b : c',
  floor: call('floor'),
  ceil: call('ceil'),
  trunc: call('trunc'),
  nearest: call('rint'),
  sqrt: call('sqrt'),
  inverseSqrt: (shape) => `1 / ${builtin('sqrt', shape)}(a)`,
  toFloat: 'a',
  toFloatU: '(U)a',
  toInt: (shape) =>
    `${builtin('fabs', shape)}(a) < 2147483648.0f ? (int)a : a > 0 ? 2147483647 : a < 0 ? -2147483647 - 1 : 0`,
  bitcast: '(union { T x; R y; }){a}.y',
  extend: 'a',
  extendU: '(U)a',
  wrap: 'a',
};

/** An optimising compiler makes one instruction of this, where the processor has it. */
function byLane({ lanes }: Shape, expression: string): Body {
  return { body: `R r; for (int l = 0; l < ${lanes}; l++) r[l] = ${expression}; return r;` };
}

function callByLane(name: string): Spelling {
  return (shape) => byLane(shape, `${builtin(name, shape)}(a[l])`);
}

function pick(op: 'min' | 'max', cast: '' | '(U)' = ''): Body {
  return {
    body: `M m = (M)(${cast}a ${op === 'min' ? '<' : '>'} ${cast}b); return (T)(((M)a & m) | ((M)b & ~m));`,
  };
}

function highProduct(lane: 'i32' | 'u32'): Spelling {
  return ({ prelude, words }) => {
    const wide = prelude.type(lane === 'i32' ? 'i64' : 'u64', words);
    const widened = (name: string): string =>
      `__builtin_convertvector((${prelude.type(lane, words)})${name}, ${wide})`;
    return { body: `return __builtin_convertvector(${widened('a')} * ${widened('b')} >> 32, T);` };
  };
}

export const VECTOR_OPS: Readonly<Record<PortableOp, Spelling>> = {
  add: 'a + b',
  sub: 'a - b',
  mul: 'a * b',
  div: 'a / b',
  mulHigh: highProduct('i32'),
  mulHighU: highProduct('u32'),
  fma: (shape) => byLane(shape, `FUSED(${builtin('fma', shape)}, a[l], b[l], c[l])`),
  fnma: '@fma(-a, b, c)',
  neg: '-a',
  abs: (shape) => ({
    body: isFloat(shape) ? 'return (T)((M)a & ~(M)-(T){0});' : 'return (a ^ (a >> 31)) - (a >> 31);',
  }),
  min: pick('min'),
  max: pick('max'),
  minU: pick('min', '(U)'),
  maxU: pick('max', '(U)'),
  and: '(R)((M)a & (M)b)',
  andNot: '(R)((M)a & ~(M)b)',
  or: '(R)((M)a | (M)b)',
  xor: '(R)((M)a ^ (M)b)',
  not: '~a',
  shl: ({ lanes }) => (lanes > 1 ? '(R)((U)a << ((U)b & 31))' : '(R)((U)a << (b & 31))'),
  shr: 'a >> (b & 31)',
  shrU: ({ lanes }) => (lanes > 1 ? '(R)((U)a >> ((U)b & 31))' : '(R)((U)a >> (b & 31))'),
  eq: '(R)(a == b)',
  ne: '(R)(a != b)',
  lt: '(R)(a < b)',
  le: '(R)(a <= b)',
  ltU: '(U)a < (U)b',
  leU: '(U)a <= (U)b',
  unordered: '(R)((a != a) | (b != b))',
  select: '(T)(((M)b & a) | ((M)c & ~a))',
  floor: callByLane('floor'),
  ceil: callByLane('ceil'),
  trunc: callByLane('trunc'),
  nearest: callByLane('rint'),
  sqrt: callByLane('sqrt'),
  inverseSqrt: '1 / @sqrt(a)',
  toFloat: '__builtin_convertvector(a, R)',
  toFloatU: '__builtin_convertvector((U)a, R)',
  // C leaves a conversion out of range undefined.
  toInt: {
    body:
      'R r = __builtin_convertvector((T)((M)a & (@abs(a) < 2147483648.0f)), R); ' +
      'return r | ((a >= 2147483648.0f) & 0x7fffffff) | ((a <= -2147483648.0f) & ~0x7fffffff);',
  },
  bitcast: '(R)a',
  splat: ({ to, words }) => ({
    body: `return (R){${listLanes(to === 'f64' ? words / 2 : words, () => 'a')}};`,
  }),
  widen: ({ prelude, from, words }) => {
    const low = `(${prelude.type(from, words / 2)}){${listLanes(words / 2, (lane) => `a[${lane}]`)}}`;
    return { body: `return __builtin_convertvector(${low}, R);` };
  },
  narrow: ({ prelude, to, lanes }) => {
    const half = prelude.type(to, lanes);
    const clamped = (name: string): string =>
      `@min(@max((T)((M)${name} & (M)(${name} == ${name})), (T){0} - 2147483648.0), (T){0} + 2147483647.0)`;
    const convert = (name: string): string =>
      `__builtin_convertvector(${to === 'f32' ? name : clamped(name)}, ${half})`;
    const joined = listLanes(2 * lanes, (lane) => `${lane < lanes ? 'x' : 'y'}[${lane % lanes}]`);
    return { body: `${half} x = ${convert('a')}, y = ${convert('b')}; return (R){${joined}};` };
  },
  any: ({ prelude, words }) => ({
    body: `return (${listLanes(words / 2, (pair) => `((${prelude.type('u64', words / 2)})a)[${pair}]`).replaceAll(',', ' |')}) != 0;`,
  }),
  all: '!@any(~a)',
  laneBits: (shape) => ({
    body: `a &= (M){${listLanes(shape.words, (lane) => 2 ** lane)}}; return ${listLanes(shape.words, (lane) => `a[${lane}]`).replaceAll(',', ' |')};`,
  }),
};
