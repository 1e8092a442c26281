import { DummyBackend } from '@lanewise/backend-dummy';
import { f32, f64, input, type Kernel, type NumberType } from '@lanewise/core';
import { conv2d, matmul } from '@lanewise/kernels';
import { nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { createDevice, type Mode, type Queue } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import { buildCubin, cudaOf } from '../../backend-cuda-native/test/real-nvrtc.js';

const device = createDevice(new DummyBackend());
const z = (length: number, type: NumberType = f32) => device.alloc(type, length);
const [side, area] = [4096, 4096 ** 2];
const square = { aShape: [side, side], bShape: [side, side] };
const epilogue = {
  apply: (value, index, { bias }) => Math.tanh(value + bias[index % bias.length]),
  args: { bias: input(f32) },
  values: { bias: z(side) },
};

describeWith(nvrtc, "under NVIDIA's NVRTC", ({ library }) => {
  test.each<[string, number, (queue: Queue) => void]>([
    ['a product', 90, (q) => matmul(q, z(area), z(area), z(area), square)],
    ['a product of f64', 90, (q) => matmul(q, z(area, f64), z(area, f64), z(area, f64), square)],
    ['a gradient', 90, (q) => matmul(q, z(area), z(area), z(area), { ...square, zeroAbsorbs: true })],
    [
      'a product with an epilogue',
      75,
      (q) => matmul(q, z(area), z(area), z(area), { ...square, transposeB: true, epilogue }),
    ],
    [
      'a convolution',
      90,
      (q) =>
        conv2d(q, z(area), z(128 * 64 * 9), z(2 * area), {
          inputShape: [64, 64, 64, 64],
          weightShape: [128, 64, 3, 3],
          padding: 1,
        }),
    ],
  ])('the largest tile of %s has no spills and no local memory on sm_%i', async (_, architecture, call) => {
    const launched: [Kernel, Mode][] = [];
    call({
      device,
      alloc: (type, length) => device.alloc(type, length),
      launch: (kernel, _args, { mode }) => kernel.name.startsWith('matmul') && launched.push([kernel, mode]),
    } as unknown as Queue);
    expect(launched.map(([{ name }]) => name)).toEqual(['matmul-128x128']);
    const log = await buildCubin(library, cudaOf(...launched[0]), architecture);

    expect(new Set(log.match(/\d+ bytes stack frame.*/g))).toEqual(
      new Set(['0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads']),
    );
  });
});
