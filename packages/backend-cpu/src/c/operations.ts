/**
 * How C spells each operation: as an expression of `a`, `b` and `c`, or as the bodies of a function of them.
 *
 * `T` is the type of the last operand, and `R` that of the result. `U` is `T` without a sign. In a vector's, `M` is a mask
 * of the same size, and `F` is floats. `@name` is the function for another operation on the same type.
 */
import type { Form, ScalarOp, VectorOp } from '../machine/program.js';
import { listLanes, onX86, type Bodies, type Prelude, type Variant } from './prelude.js';

export interface Shape {
  readonly prelude: Prelude;
  /** Of the last operand, and of the result. */
  readonly from: Form;
  readonly to: Form;
  /** The size of the vectors, and the lanes of the last operand. */
  readonly words: number;
  readonly lanes: number;
}

export type Spelling = string | Bodies | ((shape: Shape) => string | Bodies);

const HAS_FMA = 'defined(__FMA__) || defined(__aarch64__)';

const isFloat = ({ from }: Shape): boolean => from === 'f32' || from === 'f64';

/** libm's name, which the compiler turns into an instruction. */
function builtin(name: string, { from }: Shape): string {
  return `__builtin_${name}${from === 'f32' ? 'f' : ''}`;
}

function call(name: string): Spelling {
  return (shape) => `${builtin(name, shape)}(a)`;
}

/**
 * x86 estimates it to 12 or 14 bits, alike in scalars and vectors, and one step of Newton's method doubles them. That
 * step always falls short, so its 1 is a unit larger.
 */
function inverseSqrt(shape: Shape): Bodies {
  const { words } = shape;
  const estimate = (mnemonic: string): string =>
    assembly(words ? `${mnemonic}ps %1, %0` : `${mnemonic}ss %1, %1, %0`, shape, 'a');
  const eachLane = `R r; for (int l = 0; l < 16; l++) __asm__("vrsqrtss %1, %1, %0" : "=x"(r[l]) : "x"(a[l]));`;
  const step = 'return @fma(r * 0.5f, @fma(-(a * r), r, (T){0} + 0x1.000002p0f), r);';
  return {
    variants: [
      ['defined(__AVX512VL__)', `${estimate('vrsqrt14')} ${step}`],
      [onX86(8), `${words < 16 ? estimate('vrsqrt') : eachLane} ${step}`],
    ],
    body: `return 1 / ${words ? '@sqrt' : '__builtin_sqrtf'}(a);`,
  };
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
  fma: (shape) => ({
    variants: [[HAS_FMA, `return ${builtin('fma', shape)}(a, b, c);`]],
    body: 'return a * b + c;',
  }),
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
  inverseSqrt,
  toFloat: 'a',
  toFloatU: '(U)a',
  toInt: (shape) =>
    `${builtin('fabs', shape)}(a) < 2147483648.0f ? (int)a : a > 0 ? 2147483647 : a < 0 ? -2147483647 - 1 : 0`,
  bitcast: '(union { T x; R y; }){a}.y',
  extend: 'a',
  extendU: '(U)a',
  wrap: 'a',
};

const precision = ({ from }: Shape): string => (from === 'f64' ? 'pd' : 'ps');

/** Of x86's built-ins. */
const suffix = ({ words }: Shape): string => (words === 4 ? '' : `${32 * words}`);

/** It serves where GCC and Clang name a built-in differently. `%0` is the result `r`, and `%1` and `%2` the `inputs`. */
export function assembly(text: string, { words }: Pick<Shape, 'words'>, ...inputs: string[]): string {
  // Some instructions for shorter vectors cannot name AVX-512's upper sixteen registers.
  const constraint = words === 16 ? 'v' : 'x';
  return `R r; __asm__("${text}" : "=${constraint}"(r) : ${inputs.map((input) => `"${constraint}"(${input})`).join(', ')});`;
}

function instruction(mnemonic: string, shape: Shape, arity: 1 | 2): Variant {
  const text =
    arity === 1
      ? assembly(`${mnemonic} %1, %0`, shape, 'a')
      : assembly(`${mnemonic} %2, %1, %0`, shape, 'a', 'b');
  return [onX86(shape.words), `${text} return r;`];
}

function byLane({ lanes }: Shape, expression: string): string {
  return `R r; for (int l = 0; l < ${lanes}; l++) r[l] = ${expression}; return r;`;
}

function pick(op: 'min' | 'max', cast: '' | '(U)' = ''): Spelling {
  return (shape) => ({
    variants: [
      instruction(isFloat(shape) ? `v${op}${precision(shape)}` : `vp${op}${cast ? 'u' : 's'}d`, shape, 2),
    ],
    body: `M m = (M)(${cast}a ${op === 'min' ? '<' : '>'} ${cast}b); return (T)(((M)a & m) | ((M)b & ~m));`,
  });
}

/** `mode` is x86's, for all but the square root. */
function rounding(name: string, mode?: number): Spelling {
  return (shape) => {
    const round = `${shape.words === 16 ? 'vrndscale' : 'vround'}${precision(shape)} $${mode},`;
    const onSse4: Variant = [
      'defined(__SSE4_1__)',
      `return __builtin_ia32_round${precision(shape)}(a, ${mode});`,
    ];
    return {
      variants: [
        instruction(mode ? round : `vsqrt${precision(shape)}`, shape, 1),
        [`__has_builtin(__builtin_elementwise_${name})`, `return __builtin_elementwise_${name}(a);`],
        ...(mode && shape.words === 4 ? [onSse4] : []),
      ],
      body: byLane(shape, `${builtin(name, shape)}(a[l])`),
    };
  };
}

function highProduct(lane: 'i32' | 'u32'): Spelling {
  return (shape) => {
    const { prelude, words } = shape;
    const [pairs, wide] = [
      prelude.type('u64', words / 2),
      prelude.type(lane === 'i32' ? 'i64' : 'u64', words),
    ];
    const product = (name: string, a: string, b: string): string =>
      `{ ${assembly(`vpmul${lane === 'i32' ? '' : 'u'}dq %2, %1, %0`, shape, a, b)} ${name} = r; }`;
    const products = `T even, odd; ${product('even', 'a', 'b')} ${product('odd', `(${pairs})a >> 32`, `(${pairs})b >> 32`)}`;
    const widened = (name: string): string =>
      `__builtin_convertvector((${prelude.type(lane, words)})${name}, ${wide})`;
    return {
      variants: [
        [
          onX86(words),
          `${products} return SHUFFLE(M, even, odd, ${listLanes(words, (at) => (at % 2 ? words + at : at + 1))});`,
        ],
      ],
      body: `return __builtin_convertvector(${widened('a')} * ${widened('b')} >> 32, T);`,
    };
  };
}

export const VECTOR_OPS: Readonly<Record<VectorOp, Spelling>> = {
  add: 'a + b',
  sub: 'a - b',
  mul: 'a * b',
  div: 'a / b',
  mulHigh: highProduct('i32'),
  mulHighU: highProduct('u32'),
  fma: (shape) => {
    const x86 = `__builtin_ia32_vfmadd${precision(shape)}${suffix(shape)}${shape.words === 16 ? '_mask(a, b, c, -1, 4)' : '(a, b, c)'}`;
    return {
      variants: [
        [
          `(${HAS_FMA}) && __has_builtin(__builtin_elementwise_fma)`,
          'return __builtin_elementwise_fma(a, b, c);',
        ],
        [`defined(__FMA__) && ${onX86(shape.words)}`, `return ${x86};`],
        [HAS_FMA, byLane(shape, `${builtin('fma', shape)}(a[l], b[l], c[l])`)],
      ],
      body: 'return a * b + c;',
    };
  },
  fnma: '@fma(-a, b, c)',
  neg: '-a',
  abs: (shape) =>
    isFloat(shape)
      ? { body: `return (T)((M)a & ~(M)-(T){0});` }
      : { variants: [instruction('vpabsd', shape, 1)], body: 'return (a ^ (a >> 31)) - (a >> 31);' },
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
  unordered: (shape) => ({
    variants: shape.words < 16 ? [instruction(`vcmpunord${precision(shape)}`, shape, 2)] : [],
    body: 'return (R)((a != a) | (b != b));',
  }),
  select: (shape) => ({
    variants:
      shape.words < 16
        ? [[onX86(shape.words), `return (T)__builtin_ia32_blendvps${suffix(shape)}((F)c, (F)b, (F)a);`]]
        : [],
    body: 'return (T)(((M)b & a) | ((M)c & ~a));',
  }),
  floor: rounding('floor', 9),
  ceil: rounding('ceil', 10),
  trunc: rounding('trunc', 11),
  nearest: rounding('rint', 8),
  sqrt: rounding('sqrt'),
  inverseSqrt,
  toFloat: '__builtin_convertvector(a, R)',
  toFloatU: '__builtin_convertvector((U)a, R)',
  // C leaves a conversion out of range undefined.
  toInt: (shape) => ({
    variants: [
      [
        onX86(shape.words),
        `${assembly('vcvttps2dq %1, %0', shape, 'a')} return (r ^ (a >= 2147483648.0f)) & (a == a);`,
      ],
    ],
    body:
      'R r = __builtin_convertvector((T)((M)a & (@abs(a) < 2147483648.0f)), R); ' +
      'return r | ((a >= 2147483648.0f) & 0x7fffffff) | ((a <= -2147483648.0f) & ~0x7fffffff);',
  }),
  bitcast: '(R)a',
  splat: ({ to, words }) => ({
    body: `return (R){${listLanes(to === 'f64' ? words / 2 : words, () => 'a')}};`,
  }),
  widen: (shape) => {
    const { prelude, from, words } = shape;
    const half = `*(${prelude.type(from, Math.max(4, words / 2))} *)&a`;
    const x86 = assembly(`vcvt${from === 'f32' ? 'ps' : 'dq'}2pd %1, %0`, shape, half);
    const low = `(${prelude.type(from, words / 2)}){${listLanes(words / 2, (lane) => `a[${lane}]`)}}`;
    return {
      variants: [[onX86(words), `${x86} return r;`]],
      body: `return __builtin_convertvector(${low}, R);`,
    };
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
  permute: (shape) => ({
    variants: [
      [
        onX86(shape.words),
        `${assembly(shape.words === 4 ? 'vpermilps %2, %1, %0' : 'vpermd %1, %2, %0', shape, 'a', 'b')} return r;`,
      ],
    ],
    body: byLane(shape, `a[b[l] & ${shape.words - 1}]`),
  }),
  any: ({ prelude, words }) => ({
    variants: [[onX86(words), 'return @laneBits(a) != 0;']],
    body: `return (${listLanes(words / 2, (pair) => `((${prelude.type('u64', words / 2)})a)[${pair}]`).replaceAll(',', ' |')}) != 0;`,
  }),
  all: '!@any(~a)',
  laneBits: (shape) => ({
    variants: [
      [
        onX86(shape.words),
        `return __builtin_ia32_${shape.words === 16 ? 'cvtd2mask512(a)' : `movmskps${suffix(shape)}((F)a)`};`,
      ],
    ],
    body: `a &= (M){${listLanes(shape.words, (lane) => 2 ** lane)}}; return ${listLanes(shape.words, (lane) => `a[${lane}]`).replaceAll(',', ' |')};`,
  }),
};
