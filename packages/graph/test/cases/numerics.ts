/** Results at the edges of f32, beside what calculus or float64 gives. */
import { f32, i32 } from '@lanewise/core';
import type { Device } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import {
  adam,
  compile,
  concat,
  constant,
  createRegistry,
  grad,
  sgd,
  variable,
  where,
  type Tensor,
} from '../../src/index.js';
import { valuesOf } from './checks.js';
import { mean, variance } from './reference.js';
import { seeded } from './seeded.js';

const v = (data: number[], shape = [data.length]) => variable(f32, shape, data);
const slope = (y: Tensor, x: Tensor) => grad(y.sum(), [x])[0]!;
const curvature = (y: Tensor, x: Tensor) => slope(slope(y, x), x);
const INF = Infinity;

type Row = readonly [label: string, found: Tensor, expected: readonly number[]];

/** Relative to each value, however small, so a 0 must be exact. */
function expectRelative(
  label: string,
  found: readonly number[],
  expected: readonly number[],
  tolerance = 1e-4,
) {
  const agrees = (wanted: number, i: number) =>
    Number.isFinite(wanted)
      ? Math.abs(found[i]! - wanted) <= tolerance * Math.abs(wanted)
      : Object.is(found[i], wanted);
  if (found.length !== expected.length || !expected.every(agrees))
    expect.fail(`${label}: got ${found.join()}, not ${expected.join()}`);
}

/** Each with its first and second derivative. */
const SMOOTH: Record<string, [(a: number) => number, (a: number) => number]> = {
  square: [(a) => 2 * a, () => 2],
  sqrt: [(a) => 0.5 * a ** -0.5, (a) => -0.25 * a ** -1.5],
  exp: [Math.exp, Math.exp],
  log: [(a) => 1 / a, (a) => -1 / a ** 2],
  sin: [Math.cos, (a) => -Math.sin(a)],
  cos: [(a) => -Math.sin(a), (a) => -Math.cos(a)],
  tan: [(a) => Math.cos(a) ** -2, (a) => (2 * Math.tan(a)) / Math.cos(a) ** 2],
  asin: [(a) => (1 - a * a) ** -0.5, (a) => a * (1 - a * a) ** -1.5],
  acos: [(a) => -((1 - a * a) ** -0.5), (a) => -a * (1 - a * a) ** -1.5],
  atan: [(a) => 1 / (1 + a * a), (a) => (-2 * a) / (1 + a * a) ** 2],
  sinh: [Math.cosh, Math.sinh],
  cosh: [Math.sinh, Math.cosh],
  tanh: [(a) => Math.cosh(a) ** -2, (a) => (-2 * Math.tanh(a)) / Math.cosh(a) ** 2],
  sigmoid: [(a) => 0.25 / Math.cosh(a / 2) ** 2, (a) => (-0.25 * Math.tanh(a / 2)) / Math.cosh(a / 2) ** 2],
  asinh: [(a) => (1 + a * a) ** -0.5, (a) => -a * (1 + a * a) ** -1.5],
  acosh: [(a) => (a * a - 1) ** -0.5, (a) => -a * (a * a - 1) ** -1.5],
  atanh: [(a) => 1 / (1 - a * a), (a) => (2 * a) / (1 - a * a) ** 2],
  abs: [Math.sign, () => 0],
  relu: [(a) => Number(a > 0), () => 0],
};
const call = (name: string, x: Tensor) => x[name as 'exp']();

function unusedElements(): Row[] {
  const wild = [NaN, INF, -INF, 0, -1, 1, 1e30];
  const zeros = wild.map(() => 0);
  const mask = constant(f32, [8], [1, ...zeros]);
  const leavers: Record<string, (y: Tensor) => Tensor> = {
    where: (y) => y.where(mask, 0),
    slice: (y) => y.slice(0),
    take: (y) => y.take(constant(i32, [1], [0])),
    mask: (y) => y.mul(mask),
    'a product': (y) => y.matmul(mask),
  };
  return Object.entries(SMOOTH).flatMap(([name, [first, second]], i): Row[] => {
    const at = name === 'acosh' ? 1.5 : 0.5;
    const x = v([at, ...wild]);
    const [way, leave] = Object.entries(leavers)[i % 5]!;
    const y = leave(call(name, x));
    return [
      [`${name} under ${way}`, slope(y, x), [first(at), ...zeros]],
      [`${name} twice under ${way}`, curvature(y, x), [second(at), ...zeros]],
    ];
  });
}

function losers(): Row[] {
  const x = v([0, 4, 0, 1]);
  const picture = x.reshape([1, 1, 2, 2]).sqrt();
  const odd = v([4, NaN, INF, 0]);
  const rows = v([1, 2, NaN, INF, -INF, -INF], [3, 2]);
  const gaps = constant(i32, [2], [1, 9]);
  const taken = slope(x.take(gaps).where(gaps.lt(4), 0).square(), x);
  return [
    ['max', slope(x.sqrt().max(), x), [0, 0.25, 0, 0]],
    ['min', slope(x.sqrt().neg().min(), x), [0, -0.25, 0, 0]],
    ['maximum', slope(x.sqrt().maximum(1.5), x), [0, 0.25, 0, 0]],
    ['minimum', slope(x.log().neg().minimum(-1), x), [0, -0.25, 0, 0]],
    ['relu', slope(x.log().relu(), x), [0, 0.25, 0, 0]],
    ['maxPool2d', slope(picture.maxPool2d(2), x), [0, 0.25, 0, 0]],
    ['maxPool2d twice', curvature(picture.maxPool2d(2).pow(4), x), [0, 2, 0, 0]],
    ['a mask before a root', slope(x.mul(v([0, 1, 0, 0])).sqrt(), x), [0, 0.25, 0, 0]],
    [
      'pad',
      slope(
        x
          .pad([[1, 1]])
          .sqrt()
          .slice([2, 3]),
        x,
      ),
      [0, 0.25, 0, 0],
    ],
    ['div', slope(odd.div(odd.sqrt()).slice(0), odd), [0.25, 0, 0, 0]],
    ['pow', slope(odd.pow(odd).slice(0), odd), [256 * (1 + Math.log(4)), 0, 0, 0]],
    ['atan2', slope(odd.atan2(odd.square()).slice(0), odd), [-1 / 17, 0, 0, 0]],
    ['the max of a row', slope(rows.max(1).slice(0), rows), [0, 1, 0, 0, 0, 0]],
    ['softmax', slope(rows.softmax().slice(0, 0), rows), [0.196612, -0.196612, 0, 0, 0, 0]],
    ['logSoftmax', slope(rows.logSoftmax().slice(0, 0), rows), [0.731059, -0.731059, 0, 0, 0, 0]],
    ['an index out of range', slope(taken, x), [0, 2, 0, 0]],
  ];
}

/** The same loss with the unused part wild and with it tame must have the same derivatives. */
function layers(): [label: string, wild: Tensor, tame: Tensor][] {
  const nets: Record<string, [number[], number[], (x: Tensor, w: Tensor) => Tensor]> = {
    'a small matmul': [[2, 3], [3, 2], (x, w) => x.matmul(w)],
    matmul: [[2, 9, 15], [15, 10], (x, w) => x.matmul(w)],
    conv2d: [[2, 2, 3, 3], [2, 2, 2, 2], (x, w) => x.conv2d(w, { padding: 1, stride: 2 })],
    convTranspose2d: [[2, 2, 2, 2], [2, 1, 2, 2], (x, w) => x.convTranspose2d(w, { stride: 2 })],
    batchNormTraining: [
      [2, 5],
      [2],
      (x, weight) => x.transpose().batchNormTraining({ weight }).output.transpose(),
    ],
  };
  return Object.entries(nets).map(([name, [xShape, wShape, net]]) => {
    const [wild, tame] = [
      [NaN, INF, -INF],
      [1, 2, 3],
    ].map((unused) => {
      const [data, weights] = [xShape, wShape].map((shape, i) =>
        seeded(i + 1).floats(shape.reduce((a, b) => a * b)),
      );
      const x = v(
        data!.map((value, i) => (2 * i < data!.length ? value : unused[i % 3]!)),
        xShape,
      );
      const w = v(weights!, wShape);
      const slopes = grad(net(x, w).sin().slice(0).sum(), [x, w]);
      const again = grad(slopes[0]!.square().sum().add(slopes[1]!.square().sum()), [x, w]);
      return concat([...slopes, ...again].map((part) => part.reshape([-1])));
    });
    return [name, wild!, tame!];
  });
}

function ownOperations(): Row[] {
  const registry = createRegistry();
  const chain = registry.define({
    name: 'chain',
    host: ({ inputs: [x, dy] }) => x!.map((a, i) => dy![i]! * 3 * a * a),
  });
  const cube = (name: string, gradient: (x: Tensor, dy: Tensor) => Tensor) =>
    registry.define({
      name,
      host: ({ inputs: [x] }) => x!.map((a) => a ** 3),
      gradient: ({ inputs: [x], dy }) => [gradient(x!, dy)],
    });
  const x = v([2, INF, NaN]);
  // The names of private operations are free.
  const open = cube('times', (x, dy) => dy.mul(x.square()).mul(3))([x]);
  const closed = cube('mean', (x, dy) => chain([x, dy]))([x]);
  return [
    ['a gradient of operations', slope(open.slice(0), x), [12, 0, 0]],
    ['its own gradient', curvature(open.slice(0), x), [12, 0, 0]],
    ['a kernel that is left out', slope(where(v([0]), closed, x), x), [1, 1, 1]],
    ['a kernel that is used', slope(closed, x), [12, INF, NaN]],
  ];
}

function limits(): Row[] {
  const [zero, two, origin] = [v([0]), v([2]), v([0, 0])];
  const powers = constant(f32, [4], [0, 1, 2, 3]);
  const masked = v([1, -INF, 2]);
  const p = 1 / (1 + Math.E);
  const extremes: Record<string, number[]> = {
    tanh: [-40, -10, 1e-6, 20],
    sigmoid: [-80, 1e-6, 20, 80],
    atan: [-1e10, 1e-6],
    asinh: [-1e15, 1e-6],
    acosh: [1 + 2 ** -20, 1e15],
    asin: [1e-6, 1 - 2 ** -20],
    atanh: [1e-6, 1 - 2 ** -20],
  };
  const far = v([-INF, -1e30, 1e30, INF]);
  const sides = v([3e-30, 3e30, INF]);
  return [
    ...Object.entries(extremes).flatMap(([name, points]): Row[] => {
      const x = v(points);
      return [
        [name, slope(call(name, x), x), points.map(SMOOTH[name]![0])],
        [`${name} twice`, curvature(call(name, x), x), points.map(SMOOTH[name]![1])],
      ];
    }),
    ...['tanh', 'sigmoid', 'atan'].flatMap((name): Row[] => [
      [`${name} far out`, slope(call(name, far), far), [0, 0, 0, 0]],
      [`${name} twice far out`, curvature(call(name, far), far), [0, 0, 0, 0]],
    ]),
    ['asinh far out', slope(far.asinh(), far), [0, 1e-30, 1e-30, 0]],
    ['a reciprocal far out', slope(two.mul(1e30).div(far), far), [0, -2e-30, -2e-30, 0]],
    ['atan2 near and far', slope(sides.atan2(v([4e-30, 4e30, 1])), sides), [1.6e29, 1.6e-31, 0]],
    ['atan2 at the origin', slope(origin.slice(0).atan2(origin.slice(1)), origin), [0, 0]],
    ['a length at the origin', slope(origin.square().sum().sqrt(), origin), [0, 0]],
    ['a polynomial at 0', slope(zero.pow(powers), zero), [1]],
    ['a polynomial twice at 0', curvature(zero.pow(powers), zero), [2]],
    ['a polynomial thrice at 0', slope(curvature(zero.pow(powers), zero), zero), [6]],
    ['a power of 0 by its exponent', slope(zero.pow(powers), powers), [0, 0, 0, 0]],
    ['a power by its base and an exponent of 0', slope(slope(two.pow(zero), two), zero), [0.5]],
    ['x √x at 0', slope(zero.mul(zero.sqrt()), zero), [0]],
    ['a masked softmax', slope(masked.softmax().slice(0), masked), [p * (1 - p), 0, -p * (1 - p)]],
    ['a masked logSoftmax', slope(masked.logSoftmax().slice(0), masked), [1 - p, 0, p - 1]],
    [
      'a masked entropy',
      slope(masked.softmax().mul(masked.logSoftmax()), masked),
      [-p * (1 - p), 0, p * (1 - p)],
    ],
  ];
}

function usedNans(): Row[] {
  const x = v([NaN, 1]);
  const [w, zero] = [v([1, 1]), v([0])];
  return [
    ...['sqrt', 'tanh', 'relu', 'abs'].map((name): Row => [name, slope(call(name, x), x).slice(0), [NaN]]),
    ['maximum', slope(x.maximum(0), x), [NaN, 1]],
    ['max', slope(x.max(), x), [NaN, 0]],
    ['softmax', slope(x.softmax().slice(1), x), [NaN, NaN]],
    ['matmul', slope(x.matmul(w), w), [NaN, 1]],
    ['a product of 0 and an infinity', zero.mul(INF), [NaN]],
    ['a true pole', slope(zero.sqrt(), zero), [INF]],
  ];
}

const CHANNELS: Record<string, number[]> = {
  constant: Array(200).fill(10000.1),
  'huge and constant': Array(200).fill(3e38),
  'far from 0': seeded(1).floats(200, 10000, 10000.02),
  'one outlier': [1e6, ...seeded(2).floats(199)],
  'a variance past f32': seeded(3).floats(200, -3e38, 3e38),
  'squares past f32': [1e20, ...seeded(4).floats(199)],
  tiny: seeded(5).floats(200, 0, 1e-25),
};

export function testNumerics(device: Device) {
  test.each([
    ['an element that the loss does not use adds exactly 0', unusedElements],
    ['so does one that loses or is masked', losers],
    ["so it does in a user's gradient", ownOperations],
    ['derivatives keep their digits far out, and have their limits', limits],
    ['a NaN that is used still shows', usedNans],
  ])('%s', async (_, build) => {
    const rows = build();
    const found = await valuesOf(
      device,
      rows.map(([, tensor]) => tensor),
    );
    rows.forEach(([label, , expected], i) => expectRelative(label, found[i]!, expected));
  });

  test('what the loss does not use changes no derivative of a layer', async () => {
    const rows = layers();
    const found = await valuesOf(
      device,
      rows.flatMap(([, wild, tame]) => [wild, tame]),
    );
    rows.forEach(([label], i) => expectRelative(label, found[2 * i]!, found[2 * i + 1]!, 1e-2));
  });

  test.each(Object.entries(CHANNELS))('batch norm of a channel: %s', async (label, given) => {
    const data = given.map(Math.fround);
    const eps = label === 'tiny' ? 0 : 1e-5;
    const x = v(data, [data.length, 1]);
    const old = { runningMean: v([0]), runningVar: v([0]) };
    const { output, runningMean, runningVar } = x.batchNormTraining({ ...old, eps, momentum: 0.25 });
    const weights = seeded(6).floats(data.length);
    const [y, dx, ...running] = await valuesOf(device, [
      output,
      slope(output.mul(v(weights, [data.length, 1])), x),
      runningMean,
      runningVar,
    ]);
    const root = Math.sqrt(variance(data) + eps);
    const unit = data.map((value) => (value - mean(data)) / root);
    const along = mean(unit.map((u, i) => u * weights[i]!));
    unit.forEach((u, i) => {
      expect(Math.abs(y![i]! - u)).toBeLessThanOrEqual(variance(data) && 1e-4);
      // The slopes of the widest channel are subnormal.
      if (root < 1e30) expect(dx![i]! * root).toBeCloseTo(weights[i]! - mean(weights) - u * along, 3);
    });
    const expected = [mean(data), (variance(data) * data.length) / (data.length - 1)];
    expectRelative(
      label,
      running.flat(),
      expected.map((value) => Math.fround(value / 4)),
    );
  });

  test('a running value with a momentum of 1 forgets the old one', async () => {
    const old = { runningMean: v([1e10]), runningVar: v([INF]) };
    const { runningMean, runningVar } = v([1, 3], [2, 1]).batchNormTraining({ ...old, momentum: 1 });
    expectRelative('running', (await valuesOf(device, [runningMean, runningVar])).flat(), [2, 2]);
  });

  test.each(['adam', 'sgd'])('%s follows float64 through huge and tiny gradients', async (name) => {
    const series =
      name === 'adam'
        ? [
            [2e19, 1, 1],
            [3e37, -3e37, 3e37],
            [1e-30, 3e-30, 0],
            [0, 0, 0],
            [INF, 1, 1],
          ]
        : [[3e38, 3e38, 3e38]];
    const [w, g] = [variable(f32, [series.length], 0), variable(f32, [series.length])];
    const loss = w.mul(g).sum();
    const updates =
      name === 'adam'
        ? adam(loss, [w], { learningRate: 0.1, eps: 0 })
        : sgd(loss, [w], { learningRate: 1e-3, momentum: 0.9 });
    using plan = await compile(device, [...updates.values()]);
    const state = new Map(Array.from(updates.keys(), (key) => [key, device.upload(key.data!)]));
    for (const step of [0, 1, 2])
      plan.enqueue(device, [...state, [g, series.map((slopes) => slopes[step]!)]], [...state.values()]);
    const expected = series.map((slopes) => {
      let [place, first, second] = [0, 0, 0];
      slopes.forEach((value, i) => {
        first = 0.9 * first + (name === 'adam' ? 0.1 : 1) * value;
        second = 0.999 * second + 0.001 * value ** 2;
        if (name === 'sgd') place -= 1e-3 * first;
        else if (first !== 0)
          place -= (0.1 * first) / (1 - 0.9 ** (i + 1)) / Math.sqrt(second / (1 - 0.999 ** (i + 1)));
      });
      return place;
    });
    expectRelative(name, [...(await state.get(w)!.read())], expected);
    for (const buffer of state.values()) buffer.dispose();
  });
}
