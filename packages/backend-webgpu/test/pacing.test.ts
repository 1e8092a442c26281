/** When work is submitted, for drivers that reset a busy GPU and browsers that are slow to look at an idle one. */
import { webgpuBackend } from '@lanewise/backend-webgpu';
import { record, type Recorder } from '@lanewise/command-buffer';
import { i32, kernel, output, u32 } from '@lanewise/core';
import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { createDevice, type DeviceOptions } from '@lanewise/runtime';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { SlowDevice } from './slow-device.js';

/** The milliseconds after which amdgpu resets the GPU. */
const RESET = 2000;

const looping = (name: string) =>
  kernel({ name, args: { n: i32, y: output(i32) }, workgroup: [64] }, ({ n, y }, { globalId }) => {
    // The passes are make-believe too.
    if (globalId.x === 0) for (let i = 0; i < Math.min(n, y[1]!); i++) y[0] = (y[0]! + 1) | 0;
  });
const [work, otherWork] = [looping('work'), looping('otherWork')];
const plain = kernel({ name: 'plain', args: { y: output(i32) }, workgroup: [64] }, ({ y }, { globalId }) => {
  if (globalId.x === 0) y[0] = (y[0]! + 1) | 0;
});

async function open(options?: DeviceOptions) {
  const slow = await SlowDevice.open();
  const device = createDevice(await webgpuBackend({ gpuDevice: slow.gpuDevice }), options);
  onTestFinished(() => device.dispose());
  const y = device.upload([0, 1], i32);
  await Promise.all([work, otherWork, plain].map((kernel) => device.prepare(kernel)));
  const launch = (times: number, { kernel = work, n = 1, groups = 1 } = {}) => {
    for (let i = 0; i < times; i++) device.launch(kernel, { n, y }, { groups: [groups] });
  };
  const expectLaunches = async (count: number) => {
    expect((await y.read())[0]).toBe(count);
    expect(Math.max(...slow.submits)).toBeLessThan(RESET);
  };
  return { slow, device, y, launch, expectLaunches };
}

describeWith(lavapipe, 'WebGPU on a slow device', (environment) => {
  Object.assign(process.env, environment);

  describe('keeps each submit short of a reset', () => {
    test.each([
      [1000, 3],
      [20, 1500],
    ])('for %d launches of %d ms', async (times, milliseconds) => {
      const { slow, launch, expectLaunches } = await open();
      slow.timeOf = () => milliseconds;
      launch(times);
      await expectLaunches(times);
      launch(times);
      await expectLaunches(2 * times);
    });

    test('for large launches with no loop', async () => {
      const { slow, device, y, expectLaunches } = await open();
      slow.timeOf = () => 5;
      for (let i = 0; i < 500; i++) device.launch(plain, { y }, { threads: [2 ** 20] });
      await expectLaunches(500);
    });

    test.each([
      ['another kernel', { kernel: otherWork }, 900],
      ['more threads', { groups: 2 ** 15 }, 900],
      ['a larger scalar', { n: 2 ** 20 }, 900],
      ['no cause that shows', {}, 200],
    ])('when quick launches are followed by slow ones, with %s', async (_, change, milliseconds) => {
      const { slow, launch, expectLaunches } = await open();
      slow.timeOf = () => 0.01;
      launch(500);
      await expectLaunches(500);
      slow.timeOf = () => milliseconds;
      launch(30, change);
      await expectLaunches(530);
    });

    test('for counts from a buffer', async () => {
      const { slow, device, y, expectLaunches } = await open();
      slow.timeOf = (groups) => (Number.isNaN(groups) ? 300 : 0);
      const [groups, counter] = [device.upload([1, 1, 1], u32), device.alloc(i32, 1)];
      record(device, (c) => c.for(30, counter, (c) => c.launch(plain, { y }, { groups }))).submit();
      await expectLaunches(30);
    });

    test.each(['for', 'while'])("in a command buffer's %s", async (loop) => {
      const { slow, device, y, expectLaunches } = await open();
      slow.timeOf = (groups) => (groups === 3 ? 300 : 0);
      const [flag, counter] = [device.upload([1], i32), device.alloc(i32, 1)];
      const body = (c: Recorder) => c.launch(work, { n: 1, y }, { groups: [3] });
      using commands = record(device, (c) =>
        loop === 'for' ? c.for(100, counter, body) : c.while(flag, body, { maxIterations: 100 }),
      );
      commands.submit();
      commands.submit();
      await expectLaunches(200);
    });
  });

  test('lets quick launches with a loop share submits, once it has timed them', async () => {
    const { slow, launch, expectLaunches } = await open();
    slow.timeOf = () => 0.01;
    launch(1000);
    await expectLaunches(1000);
    expect(slow.submits.length).toBeLessThan(200);
  });

  test('gives the device little ahead, so that disposeTimeout leaves most of a long queue undone', async () => {
    const { slow, device, launch } = await open({ disposeTimeout: 100 });
    await device.sync();
    let resume!: () => void;
    const stalled = new Promise<void>((resolve) => (resume = resolve));
    slow.beforeMapping = () => stalled;
    let launches = 0;
    slow.timeOf = () => (launches++, 200);
    launch(3000);
    const stopped = device.sync().catch(({ code }) => code);
    await device.dispose();
    expect(await stopped).toBe('disposed');
    const given = launches;
    resume();
    await slow.gpuDevice.queue.onSubmittedWorkDone();
    expect(launches).toBe(given);
    expect(given).toBeLessThan(50);
  });

  test('hears of a mapping from a browser that looks only at a submit, and then submits no more', async () => {
    const { slow, device, y, launch, expectLaunches } = await open();
    await device.sync();
    const waiting: (() => void)[] = [];
    slow.beforeMapping = () => new Promise<void>((resolve) => waiting.push(resolve));
    slow.onSubmit = () => waiting.splice(0).forEach((resolve) => resolve());
    launch(1);
    const flag = device.upload([1], i32);
    const body = (c: Recorder) => c.launch(plain, { y }, { threads: [1] });
    record(device, (c) => c.while(flag, body, { maxIterations: 20 })).submit();
    await expectLaunches(21);

    const onSubmit = (slow.onSubmit = vi.fn());
    await new Promise((resolve) => setTimeout(resolve, 20));
    expect(onSubmit).not.toHaveBeenCalled();
  });
});
