/** Each operator on every pair of awkward values, beside JavaScript's own answer. */
import { f32, f64, i32, input, kernel, output, u32, type NumberType } from '@lanewise/core';
import { RAGGED, rowTests, tabulate, zeros, type Case } from './case.js';
import { KNOWN_ANSWER_CASES } from './known-answers.js';
import { WHOLE_NUMBER_CASES } from './whole-numbers.js';

type Formula = (a: number, b: number) => number;

interface Sweep {
  readonly from: NumberType<'f32' | 'f64' | 'i32' | 'u32'>;
  readonly to?: NumberType<'f32' | 'f64' | 'i32' | 'u32'>;
  readonly values: readonly number[];
  readonly formulas: Readonly<Record<string, Formula>>;
  readonly tolerance?: number;
}

const STORED = {
  f32: Math.fround,
  f64: (value: number) => value,
  i32: (value: number) => value | 0,
  u32: (value: number) => value >>> 0,
};

const MIN_NORMAL = 2 ** -126;

function isNear(found: number, exact: number, units: number): boolean {
  if (Math.abs(exact) < MIN_NORMAL && found === 0) return true;
  return Number.isFinite(exact) && Math.abs(found - exact) <= units * 2 ** -23 * Math.abs(exact);
}

/** What WGSL leaves open: the last places of a quotient and a root, subnormal results, and the largest divisors. */
const LOOSE: Readonly<Record<string, (found: number, a: number, b: number) => boolean>> = {
  'f32 /': (found, a, b) => isNear(found, a / b, 2.5) || (Math.abs(b) > 1 / MIN_NORMAL && Number.isFinite(b)),
  'f32 Math.sqrt': (found, a) => isNear(found, Math.sqrt(a), 4.5),
};

function sweep({ from, to = from, values, formulas, tolerance }: Sweep): Case {
  const length = values.length ** 2;
  const a = tabulate(length, (i) => STORED[from.name](values[i % values.length]!));
  const b = tabulate(length, (i) => a[Math.floor(i / values.length)]!);
  const all = Object.values(formulas);
  const named = Object.fromEntries(
    Object.entries(formulas).map(([name, formula]) => [`${from.name} ${name}`, formula]),
  );
  const tests = rowTests(
    'out',
    named,
    length,
    (formula, i) => STORED[to.name](formula(a[i]!, b[i]!)),
    tolerance,
  );
  for (const [name, allows] of Object.entries(LOOSE)) {
    tests[name] &&= { ...tests[name], ifLoose: (found, i) => allows(found, a[i]!, b[i]!) };
  }
  return {
    kernel: kernel(
      {
        name: `${from.name} sweep`,
        args: { a: input(from), b: input(from), out: output(to) },
        uses: { all },
      },
      ({ a, b, out }, { globalId: { x: i }, all }) => {
        let row = 0;
        for (const formula of all) out[row++ * a.length + i] = formula(a[i]!, b[i]!);
      },
    ),
    args: { a, b, out: zeros(all.length * length) },
    size: { threads: [length] },
    needs: from.name === 'f64' ? ['f64'] : [],
    tests,
  };
}

const COMPARISONS: Formula = (a, b) =>
  +(a < b) + +(a <= b) * 2 + +(a === b) * 4 + +(a !== b) * 8 + +(a > b) * 16 + +!(a >= b) * 32;

const INTEGER: Record<string, Formula> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  'Math.imul': (a, b) => Math.imul(a, b),
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  'Math.floor of /': (a, b) => Math.floor(a / b),
  'Math.ceil of /': (a, b) => Math.ceil(a / b),
  '/ and % by constants': (a) => ((a / 7) | 0) ^ (a % 10) ^ Math.floor(a / 8),
  '&, |, ^ and ~': (a, b) => (a & b) ^ (~a | (b ^ 0x55)),
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
  'Math.min': (a, b) => Math.min(a, b),
  'Math.max': (a, b) => Math.max(a, b),
  'Math.abs': (a) => Math.abs(a),
  'Math.clz32': (a) => Math.clz32(a),
  comparisons: COMPARISONS,
  'comparisons with the other sign': (a, b) => +(a < b >>> 0) + +(a < (b | 0)) * 2,
};

/** JavaScript's doubles, rounded once more, give these exactly. */
const EXACT: Record<string, Formula> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  negation: (a) => -a,
  'Math.sqrt': (a) => Math.sqrt(a),
  'Math.min': (a, b) => Math.min(a, b),
  'Math.max': (a, b) => Math.max(a, b),
  'Math.abs': (a) => Math.abs(a),
  'Math.sign': (a) => Math.sign(a),
  'Math.floor': (a) => Math.floor(a),
  'Math.ceil': (a) => Math.ceil(a),
  'Math.trunc': (a) => Math.trunc(a),
  'Math.round': (a) => Math.round(a),
  '| 0': (a) => a | 0,
  '>>> 0': (a) => a >>> 0,
  comparisons: COMPARISONS,
};

const COMMON_MATHS: Record<string, Formula> = {
  'Math.exp': (a) => Math.exp(a),
  'Math.log': (a) => Math.log(a),
  'Math.sin': (a) => Math.sin(a),
  'Math.pow': (a, b) => Math.pow(a, b),
};

const OTHER_MATHS: Record<string, Formula> = {
  'Math.cos': (a) => Math.cos(a),
  'Math.tanh': (a) => Math.tanh(a),
  'Math.atan2': (a, b) => Math.atan2(a, b),
  'Math.hypot': (a, b) => Math.hypot(a, b),
  'Math.cbrt': (a) => Math.cbrt(a),
  'Math.log1p': (a) => Math.log1p(a),
  'Math.acos': (a) => Math.acos(a),
};

// Each list has an odd length, so that its pairs leave a tail.
const INTEGERS = [0, 1, -1, 2, -7, 31, 33, 768, 16777217, -50331647, 2 ** 31 - 1, -(2 ** 31), 3e9];
const FLOATS = [
  0,
  -0,
  0.5,
  -0.5,
  0.49999997,
  1,
  2.5,
  -2.5,
  -7,
  0.1,
  8388609,
  3e9,
  -1e10,
  Infinity,
  -Infinity,
];
const ARGUMENTS = [0, -0, 0.001, 0.5, -0.75, 1, -2, 3, 10.5, -20, Infinity, -Infinity, NaN];

const whole = tabulate(1024, (i) => i + 1);

const conversions: Case = {
  kernel: kernel(
    {
      name: 'conversions',
      args: { a: input(f32), b: input(f32), edges: input(f32), ones: output(i32), casts: output(u32) },
    },
    ({ a, b, edges, ones, casts }, { globalId: { x: i }, i32, u32, f32, bitcast }) => {
      ones[i] = i32(a[i]! / b[i]!) + 10 * i32(a[i]! / a[i]!);
      if (i >= edges.length) return;
      casts[i] = i32(edges[i]!);
      casts[i + 7] = u32(edges[i]!);
      casts[i + 14] = bitcast(u32, f32(u32(edges[i]!)));
    },
  ),
  args: {
    a: whole,
    b: whole,
    edges: [NaN, -1.5, 2.9, 2 ** 31, -3e9, 2 ** 32, Infinity],
    ones: zeros(1024),
    casts: zeros(21),
  },
  size: { threads: [1024] },
  tests: {
    'each float from 1 to 1,024 over itself casts to 1': { buffer: 'ones', values: whole.map(() => 11) },
    'i32() truncates and saturates, with NaN as 0': {
      buffer: 'casts',
      values: [0, -1, 2, 2 ** 31 - 1, -(2 ** 31), 2 ** 31 - 1, 2 ** 31 - 1].map(STORED.u32),
    },
    'u32() truncates and saturates, with NaN as 0': {
      buffer: 'casts',
      start: 7,
      values: [0, 0, 2, 2 ** 31, 0, 2 ** 32 - 1, 2 ** 32 - 1],
    },
    'a u32 becomes a float by value, and bitcast gives its bits': {
      buffer: 'casts',
      start: 14,
      values: [0, 0, 0x40000000, 0x4f000000, 0, 0x4f800000, 0x4f800000],
    },
  },
};

/** A compiler may take the two casts for `trunc`, which keeps the sign of a zero. */
function castAndBack(type: typeof f32 | typeof f64): Case {
  return {
    kernel: kernel(
      {
        name: `${type.name} cast and back`,
        args: { a: type, x: input(type), out: output(type) },
        uses: { type },
      },
      ({ a, x, out }, { globalId: { x: id }, i32, type }) => {
        out[2 * id] = type(i32(a));
        out[2 * id + 1] = type(i32(x[id]!));
      },
    ),
    args: { a: -0.5, x: tabulate(RAGGED, (id) => -id / 128), out: zeros(2 * RAGGED).fill(9) },
    size: { threads: [RAGGED] },
    needs: type === f64 ? ['f64'] : [],
    tests: {
      'a negative fraction comes back from i32 as +0': {
        buffer: 'out',
        values: zeros(2 * RAGGED),
        ifLoose: (found) => found === 0,
      },
    },
  };
}

const scalars: Case = {
  kernel: kernel(
    { name: 'scalar types', args: { a: f32, b: f64, c: i32, d: u32, out: output(f64) } },
    ({ a, b, c, d, out }) => {
      out[0] = a;
      out[1] = b;
      out[2] = c;
      out[3] = d;
    },
  ),
  args: { a: 0.1, b: 0.1, c: -(2 ** 31), d: 2 ** 32 - 1, out: zeros(4) },
  size: { threads: [1] },
  needs: ['f64'],
  tests: {
    'each type of scalar arrives whole': {
      buffer: 'out',
      values: [Math.fround(0.1), 0.1, -(2 ** 31), 2 ** 32 - 1],
    },
  },
};

export const NUMERIC_CASES: readonly Case[] = [
  ...KNOWN_ANSWER_CASES,
  sweep({ from: i32, values: INTEGERS, formulas: INTEGER }),
  sweep({ from: u32, values: INTEGERS, formulas: INTEGER }),
  sweep({ from: f32, values: [...FLOATS, 3e38, NaN], formulas: EXACT }),
  sweep({ from: f64, values: [...FLOATS, 1e308, NaN], formulas: EXACT }),
  sweep({ from: f32, values: ARGUMENTS, formulas: { ...COMMON_MATHS, ...OTHER_MATHS }, tolerance: 1e-5 }),
  sweep({ from: f64, values: ARGUMENTS, formulas: COMMON_MATHS, tolerance: 1e-13 }),
  conversions,
  castAndBack(f32),
  castAndBack(f64),
  scalars,
  ...WHOLE_NUMBER_CASES,
];
