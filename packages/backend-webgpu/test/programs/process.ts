/** Runs the scenario that its argument names, prints what that gives, and must then end by itself. */
import { readdirSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { webgpuBackend, type GpuRegion, type WebGpuOptions } from '@lanewise/backend-webgpu';
import { record } from '@lanewise/command-buffer';
import { i32, kernel, output } from '@lanewise/core';
import { createDevice } from '@lanewise/runtime';
import { findGpu } from '../../src/gpu/node.js';

const bump = kernel({ name: 'bump', args: { y: output(i32) } }, ({ y }) => {
  y[0] = (y[0]! + 1) | 0;
});

const count = (what: string) => readdirSync(`/proc/self/${what}`).length;

/** Gives the `GPUBuffer` that it computed in. */
async function useAndDrop(options: WebGpuOptions) {
  const device = createDevice(await webgpuBackend(options));
  const y = device.alloc(i32, 1);
  const counter = device.alloc(i32, 1);
  record(device, (c) => c.for(2, counter, (c) => c.launch(bump, { y }, { threads: [1] }))).submit();
  device.launch(bump, { y }, { threads: [1] });
  return new WeakRef(((await y.native()) as GpuRegion).buffer);
}

async function until(condition: () => boolean) {
  while (!condition()) {
    await setTimeout(20);
    gc!();
    await setTimeout(20);
  }
}

async function dropSeveral(options: WebGpuOptions) {
  const first = await useAndDrop(options);
  await until(() => !first.deref());
  const [threads, files] = [count('task'), count('fd')];
  const buffers: WeakRef<object>[] = [];
  for (let i = 0; i < 6; i++) buffers.push(await useAndDrop(options));
  // The driver may open a file of its own, once.
  await until(
    () => !buffers.some((buffer) => buffer.deref()) && count('task') <= threads && count('fd') <= files + 2,
  );
  return 'given back';
}

const SCENARIOS: Record<string, () => Promise<unknown>> = {
  dropped: () => dropSeveral({}),

  async 'dropped, on an adopted device'() {
    const gpuDevice = await (await (await findGpu()).requestAdapter())!.requestDevice();
    return dropSeveral({ gpuDevice }).finally(() => gpuDevice.destroy());
  },

  async 'endless loop'() {
    const device = createDevice(await webgpuBackend(), { disposeTimeout: 100 });
    const [flag, y] = [device.upload([1], i32), device.alloc(i32, 1)];
    record(device, (c) => c.while(flag, (c) => c.launch(bump, { y }, { threads: [1] }))).submit();
    const read = y.read().catch(({ code }) => code);
    await device.dispose();
    return read;
  },
};

console.log(JSON.stringify(await SCENARIOS[process.argv[2]!]!()));
