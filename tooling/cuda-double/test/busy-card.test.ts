/** The driver's calls that wait for the whole card, and hold up every other call meanwhile. */
import { setTimeout } from 'node:timers/promises';
import { cudaBackend } from '@lanewise/backend-cuda-native';
import { i32, kernel, output, u32, u8 } from '@lanewise/core';
import { nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { createDevice, type Device } from '@lanewise/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { CudaDouble } from '../src/index.js';
import { rig } from './rig.js';

const MiB = 2 ** 20;
const PATIENCE = { timeout: 100_000 };

const adding = (name: string) =>
  kernel({ name, args: { y: output(i32) } }, ({ y }, { globalId }) => {
    y[globalId.x]! += 1;
  });
const [first, second] = [adding('first'), adding('second')];

/** Leaves a launch running until `release` is called. */
async function occupy(double: CudaDouble, device: Device) {
  const y = device.alloc(i32, 1);
  const release = double.holdKernels();
  onTestFinished(release);
  device.launch(first, { y }, { threads: [1] });
  await vi.waitFor(() => expect(double.remarks()).toContain('held a kernel'), PATIENCE);
  return { y, release };
}

describeWith(nvrtc, 'while a kernel runs on the test double', ({ include }) => {
  test.each<[string, (device: Device) => Promise<() => Promise<unknown>>]>([
    ['a kernel is loaded', async (device) => () => device.prepare(second)],
    [
      'memory is freed',
      async (device) => {
        device.alloc(u8, 32 * MiB).dispose();
        return () => device.trimMemory();
      },
    ],
    ['a device is disposed', async (device) => device.prepare(second).then(() => () => device.dispose())],
  ])('and %s, the JavaScript thread can still allocate', async (_, arrange) => {
    const { double, open } = await rig(include);
    // With the kernel in the disk cache, its load follows at once.
    await (await open()).prepare(second);
    const [device, neighbour] = [await open(), await open()];
    const start = await arrange(neighbour);
    const { y, release } = await occupy(double, device);
    const waiting = start();
    const one = device.upload([1, 1, 1], u32);
    for (let i = 0; i < 25; i++) {
      await setTimeout(10);
      device.alloc(u8, 256, { persistent: true });
      device.createStaging(u8, 256);
    }
    device.launch(first, { y }, { threads: one });
    expect(double.violations()).toEqual([]);
    release();
    await waiting;
    expect([...(await y.read())]).toEqual([2]);
  });

  test('an interruption drops the batches that the driver has not been given', async () => {
    const { double, open } = await rig(include);
    const witness = await open();
    const device = createDevice(await cudaBackend(double.options), { disposeTimeout: 100, maxBatch: 1 });
    const { y, release } = await occupy(double, device);
    // The sender of a batch with a read waits for that, so those behind it stay with us.
    const read = y.read();
    await setTimeout(10);
    for (let i = 0; i < 10; i++) device.launch(first, { y }, { threads: [1] });
    const stopped = [read, device.sync()].map((work) => work.catch(({ code }) => code));
    await device.dispose();
    expect(await Promise.all(stopped)).toEqual(['disposed', 'disposed']);
    double.failNext('cuLaunchKernel', 701);
    release();
    // The failure is still there to be met, so nothing else has launched.
    const z = witness.alloc(i32, 1);
    witness.launch(second, { y: z }, { threads: [1] });
    await expect(witness.sync()).rejects.toMatchObject({ code: 'limit-exceeded' });
  });
});
