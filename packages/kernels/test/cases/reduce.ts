import { f32, f64, helper, i32, input, u32, type NumberType } from '@lanewise/core';
import {
  logSoftmax,
  reduce,
  scan,
  softmax,
  type ReduceOperation,
  type ScanOperation,
} from '@lanewise/kernels';
import { expect, test } from 'vitest';
import { coordinatesOf, dirty, expectClose, indexOf, put, seeded, sizeOf, type Target } from './target.js';

/** For each result, the flat indices of its elements in order. */
function groupsOf(shape: number[], axes: number[]) {
  const kept = shape.map((size, axis) => (axes.includes(axis) ? 1 : size));
  const groups = Array.from({ length: sizeOf(kept) }, (): number[] => []);
  for (let i = 0; i < sizeOf(shape); i++) groups[indexOf(coordinatesOf(i, shape), kept)].push(i);
  return groups;
}

function arithmetic(operation: ScanOperation, type: NumberType): [(a: number, b: number) => number, number] {
  const wrap = (value: number) => (type === i32 ? value | 0 : type === u32 ? value >>> 0 : value);
  if (operation === 'sum') return [(a, b) => wrap(a + b), 0];
  if (operation === 'product')
    return [(a, b) => (type === f32 || type === f64 ? a * b : wrap(Math.imul(a, b))), 1];
  return operation === 'min'
    ? [(a, b) => Math.min(a, b), type(Infinity)]
    : [(a, b) => Math.max(a, b), type(-Infinity)];
}

function totalOf(operation: ReduceOperation, type: NumberType, values: number[]): number {
  if (operation !== 'argmin' && operation !== 'argmax') return values.reduce(...arithmetic(operation, type));
  const best = totalOf(operation === 'argmin' ? 'min' : 'max', type, values);
  return values.findIndex((value) => value === best || Number.isNaN(value));
}

const squaredDifference = (index, { x, y }) => (x[index] - y[index % y.length]) ** 2;
const tenthOfRoot = (sum) => 0.1 * Math.sqrt(sum);
const roundedMean = helper({}, ({ i32 }, sum, index, { x }) => i32(Math.round(sum / x)) + index);

export function reduceCases({ device, everyForm, large, floats }: Target) {
  const random = seeded(2);
  const valuesFor = (operation: ReduceOperation, type: NumberType, length: number) =>
    random.values(length, type).map((value) => {
      // Few distinct values make ties, and factors near 1 or odd keep a product alive.
      if (operation.startsWith('arg') && type === f64) return 1 + Math.round(value * 20) / 2 ** 40;
      if (operation.startsWith('arg'))
        return type === f32 ? Math.round(value * 20) : value - (value % 2 ** 27);
      if (operation !== 'product') return value;
      return floats.includes(type) ? type(1 + value / 256) : value - Math.abs(value % 2) + 1;
    });
  async function check(
    operation: ReduceOperation,
    type: NumberType,
    shape: number[],
    axes: number[],
    x = valuesFor(operation, type, sizeOf(shape)),
  ) {
    const expected = groupsOf(shape, axes).map((group) =>
      totalOf(
        operation,
        type,
        group.map((i) => x[i]),
      ),
    );
    const out = dirty(device, expected.length, operation.startsWith('arg') ? i32 : type);
    reduce(device, operation, put(device, x, type), out, { shape, axes });
    await expectClose(out, expected, operation === 'sum' || operation === 'product' ? 1e-4 : 0, [
      operation,
      shape,
      axes,
    ]);
  }

  const types = [...floats, i32, u32];
  const reductions: [ReduceOperation, NumberType][] = everyForm
    ? (['sum', 'product', 'min', 'max', 'argmin', 'argmax'] as const).flatMap((operation) =>
        types.map((type) => [operation, type]),
      )
    : [
        ...floats.flatMap((type) => [
          ['sum', type],
          ['argmax', type],
        ]),
        ['min', i32],
      ];
  const layouts = [
    [[], []],
    [[5], []],
    [[7], [0]],
    [[3, 77], [1]],
    [[35, 3], [0]],
    [[131, 9], [0]],
    [
      [3, 4, 5],
      [2, 0],
    ],
    [[0, 3], [1]],
  ];
  if (large)
    layouts.push(
      [[40_001], [0]],
      [
        [2, 3, 4200],
        [0, 2],
      ],
      [
        [130, 2, 3, 37],
        [0, 2],
      ],
    );

  test.each(reductions.map(([operation, type]) => [operation, type.name, type] as const))(
    '%s of %s over any axes',
    async (operation, _, type) => {
      for (const [shape, axes] of layouts) await check(operation, type, shape, axes);
    },
  );

  test('random shapes and axes reduce', async () => {
    for (let count = 0; count < (large ? 30 : 6); count++) {
      const shape = Array.from({ length: 1 + random.below(4) }, () =>
        random.pick(large ? [1, 2, 3, 8, 13] : [1, 2, 3]),
      );
      await check(
        random.pick(['sum', 'argmax'] as const),
        f32,
        shape,
        [...shape.keys()].filter(() => random.below(2)),
      );
    }
  });

  test.each([1, 3e38, 1e-35])('a mean of numbers near %s neither overflows nor underflows', async (scale) => {
    for (const [shape, axes] of layouts) {
      const x = random.values(sizeOf(shape)).map((value) => Math.fround(scale * (1 + value / 8)));
      const means = groupsOf(shape, axes).map(
        (group) => group.reduce((sum, i) => sum + x[i], 0) / group.length,
      );
      const out = dirty(device, means.length);
      reduce(device, 'mean', put(device, x), out, { shape, axes });
      (await out.read()).forEach((mean, i) =>
        Number.isNaN(means[i]) ? expect(mean).toBeNaN() : expect(mean / means[i]).toBeCloseTo(1, 5),
      );
    }
  });

  test('a sum of nothing is 0', async () => {
    await check('sum', f32, [0], [0]);
    await check('sum', f32, [3, 0, 2], [1]);
  });

  test('NaN wins, and infinities count', async () => {
    for (const operation of everyForm
      ? (['max', 'min', 'argmax', 'argmin'] as const)
      : (['max', 'argmax'] as const)) {
      for (const length of [5, 70]) {
        const rows = [
          random.values(length).with(1, NaN).with(-2, NaN),
          Array(length).fill(-Infinity),
          Array(length).fill(Infinity),
        ];
        for (const type of floats) await check(operation, type, [3, length], [1], rows.flat());
      }
    }
  });

  test('a fused input and an epilogue may use the same names, and change the type', async () => {
    for (const shape of [
      [3, 5],
      [2, large ? 5000 : 50],
    ]) {
      const [x, y] = [random.values(sizeOf(shape)), [10, 20]];
      const out = dirty(device, shape[0], i32);
      const values = { x: put(device, x), y: put(device, y) };
      reduce(
        device,
        'sum',
        { type: f32, apply: squaredDifference, args: { x: input(f32), y: input(f32) }, values },
        out,
        {
          shape,
          axes: [-1],
          epilogue: { apply: roundedMean, args: { x: f32 }, values: { x: shape[1] } },
        },
      );
      const sums = groupsOf(shape, [1]).map((group) =>
        group.reduce((sum, i) => sum + (x[i] - y[i % 2]) ** 2, 0),
      );
      await expectClose(
        out,
        sums.map((sum, row) => Math.round(sum / shape[1]) + row),
        0,
      );
    }
  });

  if (large) {
    test('long sums stay accurate', async () => {
      const [length, tenth] = [2 ** 20 + 1, Math.fround(0.1)];
      const [x, total] = [put(device, new Float32Array(length).fill(tenth)), dirty(device, 1)];
      reduce(device, 'sum', x, total, { shape: [length] });
      await expectClose(total, [length * tenth], 3e-6);
      scan(device, 'sum', x, x);
      await expectClose(
        x,
        Array.from({ length }, (_, i) => (i + 1) * tenth),
        1e-5,
      );
    });
  }

  if (floats.includes(f64)) {
    test.each([1, 1e38, 1e308, 1e-305])(
      'a mean of f64 near %s keeps its range and its digits',
      async (scale) => {
        for (const length of [7, 77, large ? 40_001 : 4099]) {
          const factors = random.values(length, f64).map((value) => 1 + value / 8);
          const out = dirty(device, 1, f64);
          reduce(
            device,
            'mean',
            put(
              device,
              factors.map((factor) => scale * factor),
              f64,
            ),
            out,
            { shape: [length] },
          );
          expect((await out.read())[0] / scale).toBeCloseTo(factors.reduce((a, b) => a + b) / length, 12);
        }
      },
    );

    test('a fused input and an epilogue compute in f64', async () => {
      for (const length of [5, large ? 5001 : 51]) {
        const [x, y, out] = [random.values(length, f64), [0.1, 0.7], dirty(device, 1, f64)];
        const [args, values] = [
          { x: input(f64), y: input(f64) },
          { x: put(device, x, f64), y: put(device, y, f64) },
        ];
        reduce(device, 'sum', { type: f64, apply: squaredDifference, args, values }, out, {
          shape: [length],
          epilogue: { apply: tenthOfRoot },
        });
        await expectClose(
          out,
          [tenthOfRoot(x.reduce((sum, value, i) => sum + (value - y[i % 2]) ** 2, 0))],
          1e-5,
        );
      }
    });

    if (large) {
      test('a mean of f64 divides by a count that f32 cannot hold', async () => {
        const out = dirty(device, 1, f64);
        reduce(device, 'mean', { type: f64, apply: (index) => index % 2 }, out, { shape: [2 ** 24 + 1] });
        expect((await out.read())[0]).toBe(2 ** 23 / (2 ** 24 + 1));
      });
    }
  }

  const scans: [ScanOperation, NumberType][] = everyForm
    ? [
        ['sum', f32],
        ['sum', i32],
        ['sum', u32],
        ['product', f32],
        ['min', u32],
        ['max', f32],
        ['max', i32],
      ]
    : [
        ['sum', f32],
        ['sum', i32],
      ];
  if (floats.includes(f64)) scans.push(['sum', f64], ['min', f64]);
  test.each(scans.map(([operation, type]) => [operation, type.name, type] as const))(
    'the running %s of %s',
    async (operation, _, type) => {
      const lines: [number[], number][] = [
        [[0], 0],
        [[3, 5], 1],
        [[2, 70], 1],
        [[1000], 0],
        [[259, 2], 0],
      ];
      if (large) lines.push([[2, 2001], 1], [[2, 300, 9], 1]);
      for (const [shape, axis] of lines) {
        for (const exclusive of [false, true]) {
          const x = valuesFor(operation, type, sizeOf(shape));
          const [combine, identity] = arithmetic(operation, type);
          const expected = x.slice();
          for (const line of groupsOf(shape, [axis])) {
            line.reduce((before, i) => {
              expected[i] = exclusive ? before : combine(before, x[i]);
              return combine(before, x[i]);
            }, identity);
          }
          const source = put(device, x, type as typeof f32);
          const out = exclusive ? source : dirty(device, x.length, type as typeof f32);
          scan(device, operation, source, out, { shape, axis, exclusive });
          await expectClose(out, expected, 1e-4, [shape, exclusive]);
        }
      }
    },
  );

  test.each([
    ['softmax', softmax],
    ['logSoftmax', logSoftmax],
  ] as const)('%s over any axis', async (_, routine) => {
    const lines: [number[], number][] = [
      [[3, 0], 1],
      [[1], 0],
      [[5, 10], 1],
      [[2, 7, 3], 1],
      [[3, 45], 1],
    ];
    if (everyForm || routine === softmax) lines.push([[2, 33, 9], 1]);
    if (large) lines.push([[2, 5003], 1]);
    for (const [shape, axis] of lines) {
      const x = random
        .values(sizeOf(shape))
        .map((value, i) => (i === 4 ? -Infinity : Math.fround(1000 + 5 * value)));
      const expected = x.slice();
      for (const line of groupsOf(shape, [axis])) {
        const norm = Math.log(line.reduce((sum, i) => sum + Math.exp(x[i] - 1000), 0));
        for (const i of line)
          expected[i] = routine === softmax ? Math.exp(x[i] - 1000 - norm) : x[i] - 1000 - norm;
      }
      const source = put(device, x);
      const out = shape[0] === 2 ? source : dirty(device, x.length);
      routine(device, source, out, { shape, axis });
      await expectClose(out, expected, 2e-6, shape);
    }
  });
}
