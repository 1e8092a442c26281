/**
 * Expressions that other runtimes have got wrong. Each is computed from literals, which a compiler folds, from
 * scalar arguments, which are uniform, and from loads, which vary: three paths through most backends.
 */
import { f32, helper, i32, input, kernel, output, u32 } from '@lanewise/core';
import type { Context, Helper, KernelArgs, KernelArray, ReadonlyKernelArray } from '@lanewise/core';
import { RAGGED, tabulate, zeros, type Case } from './case.js';

const TYPES = { f32, i32, u32 };
type Type = keyof typeof TYPES;
type Formula = (context: Context, a: number, b: number, c: number) => number;

interface Row {
  readonly from: Type;
  readonly operands: readonly number[];
  readonly formula: Formula;
  /** The formula with its operands written in. */
  readonly literal: (context: Context) => number;
  readonly to: Type;
  readonly answer: number;
}

function row(
  [from, ...operands]: readonly [Type, ...number[]],
  formula: Formula,
  literal: Row['literal'],
  [to, answer]: readonly [Type, number],
): Row {
  return { from, operands, formula, literal, to, answer };
}

const largest: Formula = (_, a, b, c) => {
  let most = -Infinity;
  for (const value of [a, b, c]) most = Math.max(most, value);
  return most;
};

/* oxlint-disable no-constant-binary-expression, erasing-op, const-comparisons, eq-op */
// prettier-ignore
const ROWS: Readonly<Record<string, Row>> = {
  'a u32 quotient is exact': row(['u32', 4294967295, 3], (_, a, b) => (a / b) >>> 0, () => (4294967295 / 3) >>> 0, ['u32', 1431655765]),
  'a quotient stays exact in a variable': row(['i32', 50331647, 4096], (_, a, b) => { const q = a / b; return q | 0; }, () => { const q = 50331647 / 4096; return q | 0; }, ['i32', 12287]),
  'Math.floor of a quotient rounds down': row(['i32', -7, 2], (_, a, b) => Math.floor(a / b), () => Math.floor(-7 / 2), ['i32', -4]),
  'integers divide truly': row(['i32', 1, 2], (_, a, b) => a / b, () => 1.0 / 2.0, ['f32', 0.5]),

  'an integer remainder has the sign of the dividend': row(['i32', -1, 768], (_, a, b) => a % b, () => -1 % 768, ['i32', -1]),
  'a float remainder has the sign of the dividend': row(['f32', -5.5, 2], (_, a, b) => a % b, () => -5.5 % 2, ['f32', -1.5]),
  'the remainder of a large float is exact': row(['f32', 1e10, 3], (_, a, b) => a % b, () => 1e10 % 3, ['f32', 1]),

  'division by zero gives 0': row(['i32', 7, 0], (_, a, b) => (a / b) | 0, () => (7 / 0) | 0, ['i32', 0]),
  'a remainder by zero gives 0': row(['i32', 7, 0], (_, a, b) => (a % b) | 0, () => (7 % 0) | 0, ['i32', 0]),
  'the least i32 over -1 wraps': row(['i32', -2147483648, -1], (_, a, b) => (a / b) | 0, () => (-2147483648 / -1) | 0, ['i32', -2147483648]),

  'a shift uses five bits of its count': row(['i32', 1, 33], (_, a, b) => a << b, () => 1 << 33, ['i32', 2]),
  '>> keeps the sign': row(['i32', -8, 1], (_, a, b) => a >> b, () => -8 >> 1, ['i32', -4]),
  '>>> does not': row(['u32', 0x80000000, 31], (_, a, b) => a >>> b, () => 0x80000000 >>> 31, ['i32', 1]),

  'i32() saturates': row(['f32', 3e9], ({ i32 }, a) => i32(a), ({ i32, f32 }) => i32(f32(3e9)), ['i32', 2147483647]),
  'u32() saturates': row(['f32', -1.5], ({ u32 }, a) => u32(a), ({ u32 }) => u32(-1.5), ['u32', 0]),
  '| 0 wraps a float': row(['f32', 3e9], (_, a) => a | 0, () => 3e9 | 0, ['i32', -1294967296]),
  'a float over itself casts to 1': row(['f32', 41, 41], ({ i32 }, a, b) => i32(a / b), ({ i32, f32 }) => i32(f32(41) / f32(41)), ['i32', 1]),

  'Math.max keeps a NaN on its right': row(['f32', 1, NaN], (_, a, b) => Math.max(a, b), () => Math.max(1, NaN), ['f32', NaN]),
  'Math.max keeps a NaN on its left': row(['f32', NaN, 1], (_, a, b) => Math.max(a, b), () => Math.max(NaN, 1), ['f32', NaN]),
  'a running maximum keeps a NaN': row(['f32', 1, NaN, 3], largest, () => { let most = -Infinity; for (const value of [1, NaN, 3]) most = Math.max(most, value); return most; }, ['f32', NaN]),
  'a running maximum starts from -Infinity': row(['f32', -7, -3e38, -9], largest, () => { let most = -Infinity; for (const value of [-7, -3e38, -9]) most = Math.max(most, value); return most; }, ['f32', -7]),

  // The powers are 1, -2, 4 and -8, weighted by 1, 16, 256 and 4,096.
  'Math.pow takes a negative base': row(['f32', -2, 4], (_, base, count) => { let all = 0; for (let k = 0; k < count; k++) all += Math.pow(base, k) * (1 << (4 * k)); return all; }, () => { let all = 0; for (let k = 0; k < 4; k++) all += Math.pow(-2, k) * (1 << (4 * k)); return all; }, ['f32', 1 - 32 + 1024 - 32768]),
  'Math.tanh of 45 is 1': row(['f32', 45], (_, a) => Math.tanh(a), () => Math.tanh(45), ['f32', 1]),
  'Math.tanh of -100 is -1': row(['f32', -100], (_, a) => Math.tanh(a), () => Math.tanh(-100), ['f32', -1]),

  '0xffffffff reads back': row(['u32', 0xffffffff], (_, a) => a, () => 0xffffffff, ['u32', 4294967295]),
  '-2147483648 reads back': row(['i32', -2147483648], (_, a) => a, () => -2147483648, ['i32', -2147483648]),
  'Infinity reads back': row(['f32', Infinity], (_, a) => a, () => Infinity, ['f32', Infinity]),
  '-0 reads back': row(['f32', -0], (_, a) => a, () => -0, ['f32', -0]),
};
/* oxlint-enable */

const rows = Object.values(ROWS);
const OUTPUTS = { to_f32: output(f32), to_i32: output(i32), to_u32: output(u32) };

/** Every row takes three operands, so that one kernel can serve them all. */
const operands = rows.flatMap(({ from, operands }, place) =>
  [0, 1, 2].map((n) => ({ name: `operand${place}_${n}`, from, value: operands[n] ?? 0 })),
);

interface Step {
  readonly compute: Helper<(a: number, b: number, c: number) => number>;
  readonly scalars: readonly string[];
  readonly source: string;
  readonly target: string;
}

function steps(pick: (row: Row) => Formula): Step[] {
  return rows.map((row, place) => ({
    compute: helper({}, pick(row)),
    scalars: operands.slice(3 * place, 3 * place + 3).map(({ name }) => name),
    source: `from_${row.from}`,
    target: `to_${row.to}`,
  }));
}

const fromLiterals = kernel(
  { name: 'literals', args: OUTPUTS as KernelArgs, uses: { steps: steps((row) => row.literal), RAGGED } },
  (args, { globalId, steps, RAGGED }) => {
    let at = globalId.x;
    for (const { compute, target } of steps) {
      (args[target] as unknown as KernelArray)[at] = compute(0, 0, 0);
      at += RAGGED;
    }
  },
);

const fromScalars = kernel(
  {
    name: 'scalars',
    args: {
      ...OUTPUTS,
      ...Object.fromEntries(operands.map(({ name, from }) => [name, TYPES[from]])),
    } as KernelArgs,
    uses: { steps: steps((row) => row.formula), RAGGED },
  },
  (args, { globalId, steps, RAGGED }) => {
    let at = globalId.x;
    for (const { compute, scalars, target } of steps) {
      const value = compute(args[scalars[0]!]!, args[scalars[1]!]!, args[scalars[2]!]!);
      (args[target] as unknown as KernelArray)[at] = value;
      at += RAGGED;
    }
  },
);

const fromLoads = kernel(
  {
    name: 'loads',
    args: { ...OUTPUTS, from_f32: input(f32), from_i32: input(i32), from_u32: input(u32) } as KernelArgs,
    uses: { steps: steps((row) => row.formula), RAGGED },
  },
  (args, { globalId: { x: i }, steps, RAGGED }) => {
    let place = 0;
    for (const { compute, source, target } of steps) {
      const load = (n: number): number =>
        (args[source] as unknown as ReadonlyKernelArray)[(3 * place + n) * RAGGED + i]!;
      (args[target] as unknown as KernelArray)[place * RAGGED + i] = compute(load(0), load(1), load(2));
      place++;
    }
  },
);

function way(label: string, kernel: Case['kernel'], args: Case['args']): Case {
  // A 5 where nothing is stored tells a dropped store from an answer of 0.
  const untouched = zeros(rows.length * RAGGED).fill(5);
  return {
    kernel,
    args: { to_f32: untouched, to_i32: untouched, to_u32: untouched, ...args },
    size: { threads: [RAGGED] },
    tests: Object.fromEntries(
      Object.entries(ROWS).map(([name, { to, answer }], place) => [
        `${name}, from ${label}`,
        { buffer: `to_${to}`, start: place * RAGGED, values: tabulate(RAGGED, () => answer) },
      ]),
    ),
  };
}

function loadsOf(type: Type): number[] {
  return operands.flatMap(({ from, value }) => tabulate(RAGGED, () => (from === type ? value : 0)));
}

export const KNOWN_ANSWER_CASES: readonly Case[] = [
  way('literals', fromLiterals, {}),
  way('scalars', fromScalars, Object.fromEntries(operands.map(({ name, value }) => [name, value]))),
  way('loads', fromLoads, { from_f32: loadsOf('f32'), from_i32: loadsOf('i32'), from_u32: loadsOf('u32') }),
];
