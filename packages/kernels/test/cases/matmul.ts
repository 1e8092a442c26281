import { bf16, f32, i16, i32, i64, input, output, type NumberType } from '@lanewise/core';
import { matmul, type MatmulShapes } from '@lanewise/kernels';
import { expect, test } from 'vitest';
import { CallChecks } from '../../src/call-checks.js';
import { NO_HOOK } from '../../src/fusion.js';
import { checkedShapes } from '../../src/matmul/problem.js';
import { variantsFor } from '../../src/matmul/variants.js';
import {
  absorbingProduct,
  coordinatesOf,
  dirty,
  expectClose,
  indexOf,
  put,
  seeded,
  sizeOf,
  type Target,
} from './target.js';

export function product(
  a: number[],
  b: number[],
  { aShape, bShape, transposeA, transposeB }: MatmulShapes,
  type: NumberType = f32,
  times = (x: number, y: number) => x * y,
) {
  const rank = Math.max(aShape.length, bShape.length);
  const [aBatch, bBatch] = [aShape, bShape].map((shape) => [
    ...Array(rank - shape.length).fill(1),
    ...shape.slice(0, -2),
  ]);
  const batch = aBatch.map((size, axis) => (size === 1 ? bBatch[axis] : size));
  const [m, k, n] = [
    aShape.at(transposeA ? -1 : -2)!,
    aShape.at(transposeA ? -2 : -1)!,
    bShape.at(transposeB ? -2 : -1)!,
  ];
  const out: number[] = [];
  for (let item = 0; item < sizeOf(batch); item++) {
    const at = coordinatesOf(item, batch);
    const [aStart, bStart] = [indexOf(at, aBatch) * m * k, indexOf(at, bBatch) * k * n];
    for (let i = 0; i < m; i++) {
      for (let j = 0; j < n; j++) {
        let sum = 0;
        for (let d = 0; d < k; d++) {
          const x = a[aStart + (transposeA ? d * m + i : i * k + d)];
          const y = b[bStart + (transposeB ? j * k + d : d * n + j)];
          sum = type === i32 ? (sum + Math.imul(x, y)) | 0 : sum + times(x, y);
        }
        out.push(sum);
      }
    }
  }
  return out;
}

function shapesOf(
  m: number,
  n: number,
  k: number,
  transposes = '',
  aBatch: number[] = [],
  bBatch = aBatch,
): MatmulShapes {
  const [transposeA, transposeB] = [transposes.includes('a'), transposes.includes('b')];
  return {
    aShape: [...aBatch, ...(transposeA ? [k, m] : [m, k])],
    bShape: [...bBatch, ...(transposeB ? [n, k] : [k, n])],
    transposeA,
    transposeB,
  };
}

const unchanged = (value) => value;

const addBias = (value, index, { bias, scale, seen }) => {
  seen[index] += 1;
  return Math.max(value * scale + bias[index % bias.length], 0);
};

export function matmulCases({ device, everyForm, large, floats }: Target) {
  const random = seeded(1);
  const eachFloat = test.each(floats.map((type) => [type.name, type] as const));
  function operands(shapes: MatmulShapes, type: NumberType = f32) {
    const [a, b] = [shapes.aShape, shapes.bShape].map((shape) => random.values(sizeOf(shape), type));
    return { a: put(device, a, type), b: put(device, b, type), expected: product(a, b, shapes, type) };
  }
  async function check(shapes: MatmulShapes, type: NumberType = f32) {
    const { a, b, expected } = operands(shapes, type);
    const out = dirty(device, expected.length, type);
    matmul(device, a, b, out, shapes);
    await expectClose(out, expected, 1e-4, shapes);
  }

  eachFloat('every variant of matmul gives the product in %s', async (_, type) => {
    const problems = [shapesOf(3, 67, 9), shapesOf(1, 5, 70, 'b', [2]), shapesOf(7, 5, 19, 'b')];
    if (large) problems.push(shapesOf(131, 149, 37, '', [2]), shapesOf(2, 130, 1100), shapesOf(70, 1, 300));
    if (everyForm) problems.push(shapesOf(35, 1, 9, 'a'), shapesOf(27, 33, 5, 'ab', [2], []));
    for (const shapes of problems) {
      const { a, b, expected } = operands(shapes, type);
      const { problem } = checkedShapes(new CallChecks('test', device, {}, []), shapes);
      const { byName, preferred } = variantsFor(device.info, type, problem);
      expect(Object.keys(byName)).toContain(preferred);
      for (const [name, variant] of Object.entries(byName)) {
        const out = dirty(device, expected.length, type);
        variant(device, problem, { a, b, out, epilogue: NO_HOOK });
        await expectClose(out, expected, 1e-4, [name, shapes]);
      }
      // The edges of a tile must not spread an infinity.
      const [x, y] = [a, b].map(({ length }) => random.wildValues(length, type));
      for (const [name, variant] of Object.entries(byName)) {
        const out = dirty(device, expected.length, type);
        variant(device, problem, {
          a: put(device, x, type),
          b: put(device, y, type),
          out,
          epilogue: NO_HOOK,
        });
        await expectClose(out, product(x, y, shapes), 1e-4, [name, shapes]);
      }
    }
  });

  eachFloat('matmul of %s takes any size, transposed and batched', async (_, type) => {
    const sizes = large ? [0, 1, 2, 5, 16, 17, 31, 49, 70] : [0, 1, 2, 5, 9];
    const batches = [
      [[], []],
      [[], []],
      [[2], [2]],
      [[2], []],
      [[], [3]],
      [
        [2, 1],
        [1, 2],
      ],
      [[0], [1]],
    ];
    for (let count = 0; count < (large ? 60 : 10); count++) {
      const [m, n, k] = [0, 0, 0].map(() => random.pick(sizes));
      const [aBatch, bBatch] = random.pick(batches);
      await check(shapesOf(m, n, k, random.pick(['', 'a', 'b', 'ab']), aBatch, bBatch), type);
    }
  });

  eachFloat('matmul of %s splits a long depth, and goes through wide operands in blocks', async (_, type) => {
    await check(shapesOf(2, 3, 600), type);
    if (!large) return;
    for (const shapes of [
      shapesOf(9, 17, 9001),
      shapesOf(1, 1, 40_003),
      shapesOf(1, 301, 500),
      shapesOf(29, 147, 1031),
      shapesOf(131, 129, 257, 'a', [2], []),
      shapesOf(15, 1030, 35),
      shapesOf(1, 1030, 35, '', [2]),
    ])
      await check(shapes, type);
  });

  test('an epilogue can add to what the output holds', async () => {
    const shapes = shapesOf(7, 19, 5);
    const { a, b, expected } = operands(shapes);
    const out = dirty(device, expected.length);
    const apply = (value, index, { old }) => old[index] + value;
    matmul(device, a, b, out, {
      ...shapes,
      epilogue: { apply, args: { old: input(f32) }, values: { old: out } },
    });
    await expectClose(
      out,
      expected.map((sum) => 77 + sum),
      1e-6,
    );
  });

  eachFloat('with zeroAbsorbs, a zero takes an infinity or a NaN out of a sum of %s', async (_, type) => {
    const addOld = (value, index, { old }) => old[index] + value;
    const problems = [
      shapesOf(3, 4, 5, 'a', [2, 1], [1, 2]),
      shapesOf(13, 19, 11, '', [2], []),
      shapesOf(2, 3, 600, 'b'),
    ];
    if (large) problems.push(shapesOf(70, 1, 300, 'a'), shapesOf(33, 70, 9001));
    for (const shapes of problems) {
      const [a, b] = [shapes.aShape, shapes.bShape].map((shape) => random.wildValues(sizeOf(shape), type));
      const expected = product(a, b, shapes, f32, absorbingProduct);
      for (const addend of ['none', 'another buffer', 'a view of out']) {
        const out = dirty(device, expected.length, type);
        using old = (addend === 'a view of out' ? out : dirty(device, out.length, type)).subarray();
        const epilogue =
          addend === 'none' ? undefined : { apply: addOld, args: { old: input(type) }, values: { old } };
        matmul(device, put(device, a, type), put(device, b, type), out, {
          ...shapes,
          zeroAbsorbs: true,
          epilogue,
        });
        await expectClose(
          out,
          expected.map((sum) => sum + (epilogue ? 77 : 0)),
          1e-4,
          [addend, shapes],
        );
      }
    }
  });

  test('an epilogue stores narrow types as their arrays would', async () => {
    const shapes = shapesOf(7, 19, 5);
    const [a, b] = [shapes.aShape, shapes.bShape].map((shape) =>
      Array.from({ length: sizeOf(shape) }, () => random.below(81) / 2 - 20),
    );
    const sums = product(a, b, shapes);
    using clamped = device.upload(new Uint8ClampedArray(sums.length));
    for (const [out, expected] of [
      [clamped, Uint8ClampedArray.from(sums)],
      [dirty(device, sums.length, i16), Int16Array.from(sums)],
      [dirty(device, sums.length, bf16), sums.map((sum) => bf16(sum))],
    ] as const) {
      matmul(device, put(device, a), put(device, b), out, { ...shapes, epilogue: { apply: unchanged } });
      await expectClose(out, expected, 0, out.type.name);
    }
  });

  test('an epilogue gives a bigint for an output of 64-bit integers', async () => {
    const [x, shapes] = [put(device, [1, -2, 3, 4], i32), shapesOf(2, 2, 2)];
    using out = device.alloc(i64, 4);
    matmul(device, x, x, out, { ...shapes, epilogue: { apply: (sum) => BigInt(sum) << 40n } });
    expect(Array.from(await out.read())).toEqual([-5n, -10n, 15n, 10n].map((sum) => sum << 40n));
  });

  test('matmul of integers wraps', async () => {
    await check(shapesOf(7, 19, 11), i32);
    if (everyForm) await check(shapesOf(1, 3, 75, 'b'), i32);
  });

  eachFloat('an epilogue sees each %s result once, with its index and arguments', async (_, type) => {
    for (const shapes of [
      shapesOf(7, 19, 5, '', [2]),
      shapesOf(2, 3, 0),
      shapesOf(1, 2, 67, 'b'),
      shapesOf(2, 3, large ? 5000 : 600),
    ]) {
      const { a, b, expected } = operands(shapes, type);
      const bias = random.values(shapes.bShape.at(shapes.transposeB ? -2 : -1)!, type);
      const [out, seen] = [dirty(device, expected.length, type), dirty(device, expected.length, i32)];
      const args = { bias: input(type), scale: f32, seen: output(i32) };
      const epilogue = { apply: addBias, args, values: { bias: put(device, bias, type), scale: 0.5, seen } };
      matmul(device, a, b, out, { ...shapes, epilogue });
      await expectClose(
        out,
        expected.map((sum, i) => Math.max(sum / 2 + bias[i % bias.length], 0)),
        1e-4,
        shapes,
      );
      await expectClose(
        seen,
        expected.map(() => 78),
        0,
      );
    }
  });
}
