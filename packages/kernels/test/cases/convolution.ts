import { f32, i32, input } from '@lanewise/core';
import * as kernels from '@lanewise/kernels';
import { test } from 'vitest';
import { absorbingProduct, dirty, expectClose, put, seeded, sizeOf, type Target } from './target.js';

/** For each output pixel, the `[tap, input pixel]` pairs of its window that are not padding. */
function windowsOf([height, width]: number[], window: number[], stride: number[], padding: number[]) {
  const windows: [number, number][][] = [];
  for (let top = -padding[0]; top + window[0] <= height + padding[0]; top += stride[0]) {
    for (let left = -padding[1]; left + window[1] <= width + padding[1]; left += stride[1]) {
      const pairs: [number, number][] = [];
      for (let y = Math.max(top, 0); y < Math.min(top + window[0], height); y++) {
        for (let x = Math.max(left, 0); x < Math.min(left + window[1], width); x++)
          pairs.push([(y - top) * window[1] + x - left, y * width + x]);
      }
      windows.push(pairs);
    }
  }
  return windows;
}

const addBias = (value, index, { bias, area }) => value + bias[Math.floor(index / area) % bias.length];

export function convolutionCases({ device, everyForm, large }: Target) {
  const random = seeded(4);

  async function checkConvolution(
    inputShape: number[],
    filters: number,
    window: number[],
    stride: number[],
    padding: number[],
    isBiased = false,
    wild?: { zeroAbsorbs: boolean },
  ) {
    const [images, channels, ...plane] = inputShape;
    const options = { inputShape, weightShape: [filters, channels, ...window], stride, padding, ...wild };
    const times = wild?.zeroAbsorbs ? absorbingProduct : (a: number, b: number) => a * b;
    const windows = windowsOf(plane, window, stride, padding);
    const [x, w, dy] = [inputShape, options.weightShape, [images, filters, windows.length]].map((shape) =>
      wild ? random.wildValues(sizeOf(shape)) : random.values(sizeOf(shape)),
    );
    const [dx, dw, y] = [x, w, dy].map(({ length }) => new Float64Array(length));
    for (let at = 0; at < y.length; at++) {
      const outPlane = Math.floor(at / windows.length);
      const [image, filter] = [Math.floor(outPlane / filters), outPlane % filters];
      for (let channel = 0; channel < channels; channel++) {
        const [xStart, wStart] = [
          (image * channels + channel) * sizeOf(plane),
          (filter * channels + channel) * sizeOf(window),
        ];
        for (const [tap, pixel] of windows[at % windows.length]) {
          y[at] += times(x[xStart + pixel], w[wStart + tap]);
          dx[xStart + pixel] += times(dy[at], w[wStart + tap]);
          dw[wStart + tap] += times(dy[at], x[xStart + pixel]);
        }
      }
    }
    const steps = [
      [kernels.conv2d, x, w, y],
      [kernels.conv2dInputGradient, dy, w, dx],
      [kernels.conv2dWeightGradient, x, dy, dw],
    ] as const;
    for (const [routine, a, b, expected] of steps) {
      const out = dirty(device, expected.length);
      const [bias, area] = [random.values(filters), windows.length];
      const isFused = isBiased && (everyForm || routine === kernels.conv2d);
      const epilogue = {
        apply: addBias,
        args: { bias: input(f32), area: i32 },
        values: { bias: put(device, bias), area },
      };
      routine(device, put(device, a), put(device, b), out, isFused ? { ...options, epilogue } : options);
      const wanted = isFused ? expected.map((value, i) => addBias(value, i, { bias, area })) : expected;
      await expectClose(out, wanted, 1e-4, [routine.name, options]);
    }
  }

  test('conv2d and its gradients take any window, stride and padding', async () => {
    await checkConvolution([2, 3, 5, 4], 9, [3, 2], [1, 1], [1, 0], true);
    await checkConvolution([1, 2, 6, 5], 2, [1, 2], [3, 2], [2, 3]);
    for (let count = 0; count < (large ? 25 : 3); count++) {
      const [window, stride] = [4, 3].map((most) => [1 + random.below(most), 1 + random.below(most)]);
      const padding = [random.below(3), random.below(3)];
      const plane = window.map(
        (size, axis) => Math.max(1, size - 2 * padding[axis]) + random.below(large ? 9 : 3),
      );
      const [channels, filters] = [0, 0].map(() => random.pick(large ? [1, 3, 8, 19] : [1, 3]));
      await checkConvolution([1 + random.below(2), channels, ...plane], filters, window, stride, padding);
    }
    if (!large) return;
    await checkConvolution([7, 1, 28, 28], 17, [5, 5], [1, 1], [2, 2], true);
    await checkConvolution([3, 16, 14, 14], 33, [3, 3], [1, 1], [1, 1]);
  });

  test.each([false, true])(
    'padding and gaps add nothing to an infinity, with zeroAbsorbs %s',
    async (zeroAbsorbs) => {
      for (let count = 0; count < (large ? 30 : 6); count++) {
        const [window, stride] = [3, 3].map((most) => [1 + random.below(most), 1 + random.below(most)]);
        const padding = [random.below(3), random.below(3)];
        const shape = [2, 1 + random.below(3), 3 + random.below(2), 3 + random.below(large ? 9 : 2)];
        await checkConvolution(shape, 1 + random.below(3), window, stride, padding, count === 0, {
          zeroAbsorbs,
        });
      }
    },
  );

  test('an average over a window does not overflow before its result does', async () => {
    const out = dirty(device, 1);
    kernels.averagePool2d(device, put(device, [3e38, 3e38, 3e38, 1e38]), out, {
      inputShape: [1, 1, 2, 2],
      window: 2,
    });
    await expectClose(out, [2.5e38], 1e-6);
  });

  test('conv2d and its gradients take empty tensors', async () => {
    await checkConvolution([0, 2, 3, 3], 2, [2, 2], [1, 1], [0, 0]);
    await checkConvolution([2, 0, 3, 3], 2, [2, 2], [1, 1], [0, 0]);
    await checkConvolution([2, 2, 3, 3], 0, [2, 2], [1, 1], [0, 0]);
    await checkConvolution([1, 2, 0, 3], 2, [2, 2], [1, 1], [1, 0]);
  });

  const poolings = [
    [
      [2, 2],
      [2, 2],
      [0, 0],
    ],
    [
      [3, 2],
      [2, 1],
      [1, 1],
    ],
  ];
  if (everyForm)
    poolings.push(
      [
        [2, 3],
        [3, 4],
        [1, 0],
      ],
      [
        [1, 1],
        [1, 1],
        [0, 0],
      ],
      [
        [5, 5],
        [1, 3],
        [2, 1],
      ],
    );
  test.each(poolings)(
    'pooling by %j with stride %j and padding %j, and its gradients',
    async (window, stride, padding) => {
      for (const inputShape of [
        [0, 2, 5, 5],
        [1, 2, 5, 7],
        ...(large
          ? [
              [2, 3, 14, 70],
              [3, 2, 9, 28],
            ]
          : []),
      ]) {
        const [images, channels, ...plane] = inputShape;
        const windows = windowsOf(plane, window, stride, padding);
        const x = random
          .values(sizeOf(inputShape))
          .map((value, i) => (i < 10 ? -Infinity : i % 31 === 0 ? NaN : Math.round(2 * value) - 3));
        const dy = random.values(images * channels * windows.length);
        const [most, mean, dMost, dMean] = [dy, dy, x, x].map(({ length }) => new Float64Array(length));
        for (const at of dy.keys()) {
          const pixels = windows[at % windows.length].map(
            ([, pixel]) => Math.floor(at / windows.length) * sizeOf(plane) + pixel,
          );
          most[at] = Math.max(...pixels.map((i) => x[i]));
          dMost[pixels.find((i) => x[i] === most[at] || Number.isNaN(x[i]))!] += dy[at];
          for (const i of pixels) {
            mean[at] += x[i] / sizeOf(window);
            dMean[i] += dy[at] / sizeOf(window);
          }
        }
        const options = { inputShape, window, stride, padding };
        const [source, gradient] = [put(device, x), put(device, dy)];
        const outs = [most, mean, dMost, dMean].map(({ length }) => dirty(device, length));
        kernels.maxPool2d(device, source, outs[0], options);
        kernels.averagePool2d(device, source, outs[1], options);
        kernels.maxPool2dGradient(device, source, gradient, outs[2], options);
        kernels.averagePool2dGradient(device, gradient, outs[3], options);
        for (const [index, expected] of [most, mean, dMost, dMean].entries())
          await expectClose(outs[index], expected, 1e-6, [index, options]);
      }
    },
  );
}
