/** The double is worth only the mistakes that it catches. */
import { openHandWritten } from '@lanewise/backend-cuda-native/internal';
import { i32 } from '@lanewise/core';
import { nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { expect, onTestFinished, test } from 'vitest';
import { CudaDouble } from '../src/index.js';
import { rig } from './rig.js';

describeWith(nvrtc, 'the test double', ({ include }) => {
  async function launch(double: CudaDouble, body: string, y: bigint, changes = {}) {
    const cuda = await openHandWritten(double.options);
    onTestFinished(() => cuda.dispose());
    const code = `extern "C" __global__ void k(int* y) { const int i = threadIdx.x; ${body} }`;
    const kernel = await cuda.compile(code, 'k');
    await cuda.run([{ kernel, grid: [1, 1, 1], block: [64, 1, 1], args: [y], ...changes }]);
  }

  test.each([
    ['if (i < 4) __syncthreads();', /does not reach the barrier/],
    ['if (i < 4) __syncthreads(); else __syncthreads();', /does not reach the barrier/],
    ['if (i < 4) y[i] = __shfl_sync(0xf, i, 9);', /read lane 9, which is inactive/],
    ['y[i] = __ballot_sync(1, 1);', /is not in the mask/],
    ['y[-1 - i] = 0;', /not in the device's memory/],
    ['*(int*)((char*)y + 1) = 0;', /misaligned/],
    ['y[0] = 1 << (32 + i);', /shifted by more than the width/],
    ['y[0] = 0x7fffffff + (i + 1);', /overflowed/],
    ['y[0] = int(3e9f + i);', /out of range/],
  ])('fails a kernel with `%s`', async (body, remark) => {
    const { double, open } = await rig(include);
    const y = (await open()).alloc(i32, 64, { persistent: true });
    await expect(launch(double, body, (await y.native()) as bigint)).rejects.toMatchObject({
      code: 'device-lost',
    });
    expect(double.remarks().join()).toMatch(remark);
  });

  test('leaves dirt in shared memory, and swaps values within each warp', async () => {
    const { double, open } = await rig(include);
    const y = (await open()).alloc(i32, 65);
    const body = '__shared__ int dirt; y[i] = __shfl_xor_sync(~0u, i, 31); y[64] = dirt;';
    await launch(double, body, (await y.native()) as bigint);
    expect([...(await y.read())]).toEqual([...Array.from({ length: 64 }, (_, i) => i ^ 31), 0x5d5d5d5d]);
  });

  test.each([
    [{ grid: [0, 1, 1] }, /empty or too large/],
    [{ grid: [1, 65_536, 1] }, /empty or too large/],
    [{ block: [64, 32, 1] }, /exceeds its kernel's bounds/],
    [{ args: [] }, /parameters do not match/],
  ])('refuses a launch with %j', async (changes, violation) => {
    const double = await CudaDouble.create(include);
    onTestFinished(() => double[Symbol.dispose]());
    await expect(launch(double, '', 0n, changes)).rejects.toThrow('cuLaunchKernel gave CUDA_ERROR_');
    expect(double.violations()).toEqual([expect.stringMatching(violation)]);
  });
});
