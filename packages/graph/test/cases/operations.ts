/** Each operation on tensors, beside the same on float64 arrays. */
import { f32, i32 } from '@lanewise/core';
import { concat, constant, where, type Tensor } from '../../src/index.js';
import * as R from './reference.js';

export interface Case {
  readonly name: string;
  readonly shapes: number[][];
  readonly graph: (...inputs: Tensor[]) => Tensor;
  readonly expected: (...inputs: R.Array64[]) => R.Array64;
  /** The default is f32 from -2 to 2. Integers are from -50 to 50. */
  readonly values?: 'i32' | [low: number, high: number];
  readonly hasNoGradient?: true;
}

type Plain = (...values: number[]) => number;
const call = (name: string, [x, ...others]: Tensor[]) =>
  (x![name as 'add'] as (...args: Tensor[]) => Tensor)(...others);

function pointwise(name: string, f: Plain, shapes: number[][], rest: Partial<Case> = {}): Case {
  const label = rest.values === 'i32' ? `${name} of i32` : name;
  return {
    name: label,
    shapes,
    graph: (...inputs) => call(name, inputs),
    expected: (...inputs) => R.map(f, ...inputs),
    ...rest,
  };
}

const ONE = [[3, 7]];
const TWO = [
  [2, 1, 5],
  [3, 1],
];
const ANYWHERE = ['abs', 'sign', 'exp', 'sin', 'cos', 'atan', 'sinh', 'cosh', 'tanh', 'asinh'] as const;
const WITHIN = {
  log: [0.1, 9],
  sqrt: [0.1, 9],
  tan: [-1.3, 1.3],
  asin: [-0.9, 0.9],
  acos: [-0.9, 0.9],
  atanh: [-0.9, 0.9],
  acosh: [1.1, 9],
};
const COMPARISONS: Record<string, Plain> = {
  eq: (a, b) => +(a === b),
  ne: (a, b) => +(a !== b),
  lt: (a, b) => +(a < b),
  le: (a, b) => +(a <= b),
  gt: (a, b) => +(a > b),
  ge: (a, b) => +(a >= b),
};
const ON_BOTH: [string, Plain, number[][]][] = [
  ['add', (a, b) => a + b, TWO],
  ['sub', (a, b) => a - b, TWO],
  ['mul', (a, b) => a * b, TWO],
  ['minimum', Math.min, TWO],
  ['maximum', Math.max, TWO],
  ['neg', (a) => -a, ONE],
  ['square', (a) => a * a, ONE],
  ['relu', (a) => Math.max(a, 0), ONE],
];
const INTEGERS = { values: 'i32', hasNoGradient: true } as const;

const ELEMENTWISE: Case[] = [
  ...ANYWHERE.map((name) => pointwise(name, Math[name], ONE)),
  ...Object.entries(WITHIN).map(([name, values]) =>
    pointwise(name, Math[name as 'log'], ONE, { values: values as [number, number] }),
  ),
  ...ON_BOTH.flatMap(([name, f, shapes]) => [
    pointwise(name, f, shapes),
    pointwise(name, f, shapes, INTEGERS),
  ]),
  ...Object.entries(COMPARISONS).flatMap(([name, f]) => [
    pointwise(name, f, TWO, { hasNoGradient: true }),
    pointwise(name, f, [[30, 1], [30]], INTEGERS),
  ]),
  pointwise('abs', Math.abs, ONE, INTEGERS),
  pointwise('sign', Math.sign, ONE, INTEGERS),
  pointwise('floorDiv', (a, b) => (b === 0 ? 0 : Math.floor(a / b)), [[30, 1], [30]], INTEGERS),
  pointwise(
    'pow',
    (a, b) => (b < 0 ? Math.trunc(a === 0 ? 0 : a ** b) : Number(BigInt.asIntN(32, BigInt(a) ** BigInt(b)))),
    [[90, 1], [9]],
    INTEGERS,
  ),
  pointwise('sigmoid', (a) => 1 / (1 + Math.exp(-a)), ONE),
  pointwise('div', (a, b) => a / b, TWO, { values: [0.5, 3] }),
  pointwise('pow', Math.pow, TWO, { values: [0.5, 3] }),
  pointwise('atan2', Math.atan2, TWO),
  {
    name: 'pow of a negative base',
    shapes: ONE,
    graph: (x) => x.pow(3),
    expected: (x) => R.map((a) => a ** 3, x),
  },
  {
    name: 'cast to i32',
    shapes: ONE,
    graph: (x) => x.mul(9).cast(i32),
    expected: (x) => R.map((a) => Math.trunc(9 * a), x),
    hasNoGradient: true,
  },
  {
    name: 'cast to f32',
    shapes: ONE,
    graph: (x) => x.cast(f32).div(4),
    expected: (x) => R.map((a) => a / 4, x),
    ...INTEGERS,
  },
  {
    name: 'where',
    shapes: TWO,
    graph: (a, b) => where(a.gt(b), a.mul(3), b),
    expected: (a, b) => R.map((p, q) => (p > q ? 3 * p : q), a, b),
  },
  {
    name: 'rows and columns',
    shapes: [
      [2, 3, 2, 17],
      [3, 1, 17],
      [2, 1, 2, 1],
    ],
    graph: (a, b, c) => a.mul(b).add(c),
    expected: (...x) => R.map((a, b, c) => a * b + c, ...x),
  },
  { name: 'an empty sum of two', shapes: [[0, 3], [3]], graph: (a, b) => a.add(b).exp(), expected: (a) => a },
];

const first = (best: (...values: number[]) => number) => (values: number[]) =>
  values.indexOf(best(...values));
const INDICES = { shape: [2, 3], data: [4, 0, -1, 2, 2, -5] };
const indices = constant(i32, INDICES.shape, INDICES.data);
const channel = ({ data }: R.Array64): R.Array64 => ({ shape: [data.length, 1], data });
const normalised = (x: R.Array64, mean: R.Array64, variance: R.Array64, w: R.Array64, b: R.Array64) =>
  R.map(
    (value, m, v, scale, shift) => ((value - m) / Math.sqrt(v + 1e-5)) * scale + shift,
    x,
    mean,
    variance,
    channel(w),
    channel(b),
  );

function both(entry: Case): Case[] {
  return [entry, { ...entry, name: `${entry.name} of i32`, ...INTEGERS }];
}

const REARRANGING: Case[] = [
  {
    name: 'reshape',
    shapes: [[3, 4]],
    graph: (x) => x.reshape([2, -1]),
    expected: ({ data }) => ({ shape: [2, 6], data }),
  },
  ...both({
    name: 'transpose',
    shapes: [[3, 5, 7]],
    graph: (x) => x.transpose([2, 0, 1]),
    expected: (x) => R.transpose(x, [2, 0, 1]),
  }),
  ...both({
    name: 'slice',
    shapes: [[3, 5, 7]],
    graph: (x) => x.slice(-1, [null, null, -2], [1, 99, 3]),
    expected: (x) => R.build([3, 2], ([i, j]) => R.at(x, [2, 4 - 2 * i!, 1 + 3 * j!])),
  }),
  {
    name: 'an empty slice',
    shapes: [[3, 5]],
    graph: (x) => x.slice([2, 1]),
    expected: () => ({ shape: [0, 5], data: [] }),
  },
  ...both({
    name: 'pad',
    shapes: [[2, 17]],
    graph: (x) =>
      x.pad(
        [
          [1, 0],
          [2, 1],
        ],
        7,
      ),
    expected: (x) =>
      R.build([3, 20], ([i, j]) => (i! >= 1 && j! >= 2 && j! < 19 ? R.at(x, [i! - 1, j! - 2]) : 7)),
  }),
  {
    name: 'pad of nothing',
    shapes: [[0]],
    graph: (x) => x.pad([[1, 2]], 7),
    expected: () => R.build([3], () => 7),
  },
  ...both({
    name: 'repeat',
    shapes: [[3, 5]],
    graph: (x) => x.repeat(3, 0),
    expected: (x) => R.build([9, 5], ([i, j]) => R.at(x, [Math.floor(i! / 3), j!])),
  }),
  ...both({
    name: 'concat',
    shapes: [
      [3, 2],
      [3, 0],
      [3, 5],
    ],
    graph: (...x) => concat(x, -1),
    expected: (a, _, b) => R.build([3, 7], ([i, j]) => (j! < 2 ? R.at(a, [i!, j!]) : R.at(b, [i!, j! - 2]))),
  }),
  ...both({
    name: 'take',
    shapes: [[2, 5, 3]],
    graph: (x) => x.take(indices, 1),
    expected: (x) =>
      R.build([2, 2, 3, 3], ([i, p, q, k]) => R.at(x, [i!, (R.at(INDICES, [p!, q!]) + 5) % 5, k!])),
  }),
  {
    name: 'take of nothing',
    shapes: [[4]],
    graph: (x) => x.take(constant(i32, [0])),
    expected: () => ({ shape: [0], data: [] }),
  },
];

const REDUCING: Case[] = [
  ...both({
    name: 'sum',
    shapes: [[3, 5, 37]],
    graph: (x) => x.sum([0, -1]),
    expected: (x) => R.reduce(x, [0, 2], R.sum),
  }),
  {
    name: 'sum of nothing',
    shapes: [[3, 0]],
    graph: (x) => x.exp().sum(1).add(2),
    expected: () => R.build([3], () => 2),
  },
  {
    name: 'mean',
    shapes: [[3, 5]],
    graph: (x) => x.mean(0, true),
    expected: (x) => R.reduce(x, [0], R.mean, true),
  },
  ...both({
    name: 'max',
    shapes: [[3, 5]],
    graph: (x) => x.max(),
    expected: (x) => R.reduce(x, [0, 1], (v) => Math.max(...v)),
  }),
  {
    name: 'min',
    shapes: [[3, 5]],
    graph: (x) => x.min(1),
    expected: (x) => R.reduce(x, [1], (v) => Math.min(...v)),
  },
  {
    name: 'max over no rows',
    shapes: [[0, 5]],
    graph: (x) => x.max(1),
    expected: () => ({ shape: [0], data: [] }),
  },
  {
    name: 'argmax',
    shapes: [[3, 5]],
    graph: (x) => x.argmax(1),
    expected: (x) => R.reduce(x, [1], first(Math.max)),
    hasNoGradient: true,
  },
  {
    name: 'argmin of i32',
    shapes: [[9, 7]],
    graph: (x) => x.argmin(),
    expected: (x) => R.reduce(x, [0, 1], first(Math.min)),
    ...INTEGERS,
  },
];

const flip = (x: R.Array64) => R.transpose(x, [1, 0]);

const LAYERS: Case[] = [
  ...both({
    name: 'matmul',
    shapes: [
      [3, 5],
      [5, 7],
    ],
    graph: (a, b) => a.matmul(b),
    expected: R.matmul,
  }),
  {
    name: 'matmul with an epilogue',
    shapes: [[3, 5], [5, 7], [7]],
    graph: (a, b, c) => a.matmul(b).add(c).tanh(),
    expected: (a, b, c) => R.map((p, q) => Math.tanh(p + q), R.matmul(a, b), c),
  },
  {
    name: 'matmul of transposes',
    shapes: [
      [5, 3],
      [7, 5],
    ],
    graph: (a, b) => a.transpose().matmul(b.transpose()),
    expected: (a, b) => R.matmul(flip(a), flip(b)),
  },
  {
    name: 'matmul of batches that broadcast',
    shapes: [
      [2, 1, 3, 4],
      [3, 4, 2],
    ],
    graph: (a, b) => a.matmul(b),
    expected: R.matmul,
  },
  {
    name: 'matmul of a batch by a matrix',
    shapes: [
      [2, 3, 4],
      [4, 5],
    ],
    graph: (a, b) => a.matmul(b),
    expected: R.matmul,
  },
  {
    name: 'matmul of a batch by a transposed matrix',
    shapes: [
      [2, 3, 4],
      [5, 4],
    ],
    graph: (a, b) => a.matmul(b.transpose()),
    expected: (a, b) => R.matmul(a, flip(b)),
  },
  {
    name: 'matmul of a matrix by a batch',
    shapes: [
      [3, 4],
      [2, 4, 5],
    ],
    graph: (a, b) => a.matmul(b),
    expected: R.matmul,
  },
  {
    name: 'matmul of vectors',
    shapes: [[5], [5]],
    graph: (a, b) => a.matmul(b),
    expected: (a, b) =>
      R.reduce(
        R.map((p, q) => p * q, a, b),
        [0],
        R.sum,
      ),
  },
  {
    name: 'matmul with no depth',
    shapes: [
      [3, 0],
      [0, 2],
    ],
    graph: (a, b) => a.matmul(b),
    expected: R.matmul,
  },
  {
    name: 'conv2d',
    shapes: [[2, 2, 6, 5], [3, 2, 3, 2], [3]],
    graph: (x, w, bias) => x.conv2d(w, { stride: [2, 1], padding: [1, 0], bias }),
    expected: (x, w, { data }) =>
      R.map((p, q) => p + q, R.conv2d(x, w, [2, 1], [1, 0]), { shape: [3, 1, 1], data }),
  },
  {
    name: 'conv2d of no images',
    shapes: [
      [0, 2, 4, 4],
      [3, 2, 3, 3],
    ],
    graph: (x, w) => x.conv2d(w),
    expected: (x, w) => R.conv2d(x, w, [1, 1], [0, 0]),
  },
  {
    name: 'convTranspose2d',
    shapes: [
      [1, 2, 3, 2],
      [2, 3, 3, 3],
    ],
    graph: (x, w) => x.convTranspose2d(w, { stride: 2, padding: 1, outputPadding: [1, 0] }),
    expected: (x, w) => R.convTranspose2d(x, w, 2, 1, [6, 3]),
  },
  {
    name: 'maxPool2d',
    shapes: [[2, 2, 5, 7]],
    graph: (x) => x.maxPool2d(3, { stride: 2, padding: 1 }),
    expected: (x) => R.pool(x, 3, 2, 1, -Infinity, (v) => Math.max(...v)),
  },
  {
    name: 'avgPool2d',
    shapes: [[1, 2, 5, 4]],
    graph: (x) => x.avgPool2d(2),
    expected: (x) => R.pool(x, 2, 2, 0, 0, R.mean),
  },
  { name: 'softmax', shapes: [[5, 3]], graph: (x) => x.softmax(0), expected: (x) => R.softmax(x, 0) },
  {
    name: 'logSoftmax',
    shapes: [[3, 7]],
    graph: (x) => x.logSoftmax(),
    expected: (x) => R.map(Math.log, R.softmax(x, 1)),
  },
  { name: 'softmax of nothing', shapes: [[0, 3]], graph: (x) => x.softmax(), expected: (x) => x },
  {
    name: 'batchNorm',
    shapes: [[2, 3, 5], [3], [3], [3], [3]],
    values: [0.5, 2],
    graph: (x, runningMean, runningVar, weight, bias) =>
      x.batchNorm({ runningMean, runningVar, weight, bias }),
    expected: (x, m, v, w, b) => normalised(x, channel(m), channel(v), w, b),
  },
  {
    name: 'batchNormTraining',
    shapes: [[2, 3, 5], [3], [3]],
    graph: (x, weight, bias) => x.batchNormTraining({ weight, bias }).output,
    expected: (x, w, b) =>
      normalised(x, R.reduce(x, [0, 2], R.mean, true), R.reduce(x, [0, 2], R.variance, true), w, b),
  },
  {
    name: 'the running values of batchNormTraining',
    shapes: [[2, 3, 5], [3]],
    graph(x, old) {
      const { runningMean, runningVar } = x.batchNormTraining({ runningMean: old, runningVar: old });
      return runningMean.mul(3).add(runningVar);
    },
    expected: (x, old) =>
      R.map(
        (o, fresh) => 4 * 0.9 * o + 0.1 * fresh,
        old,
        R.reduce(x, [0, 2], (v) => 3 * R.mean(v) + (R.variance(v) * 10) / 9),
      ),
  },
];

export const FAMILIES = {
  elementwise: ELEMENTWISE,
  rearranging: REARRANGING,
  reducing: REDUCING,
  layer: LAYERS,
};
