/** Runs the scenario that its first argument names, prints what that gives, and must then end by itself. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { cudaBackend } from '@lanewise/backend-cuda-native';
import { record } from '@lanewise/command-buffer';
import { i32, kernel, output, u32, u8 } from '@lanewise/core';
import { createDevice, type DeviceOptions } from '@lanewise/runtime';

const [scenario = '', driver = '', nvrtc = ''] = process.argv.slice(2);

const bump = kernel({ name: 'bump', args: { y: output(i32) } }, ({ y }, { globalId }) => {
  y[globalId.x] = (y[globalId.x]! + 1) | 0;
});
const other = kernel({ name: 'other', args: { y: output(i32) } }, ({ y }) => void (y[0] = 1));

const open = async (options?: DeviceOptions) => createDevice(await cudaBackend({ driver, nvrtc }), options);
const codeOf = (work: Promise<unknown>) => work.then(String, ({ code }) => code);
const count = (what: string) => readdirSync(`/proc/self/${what}`).length;
const remarks = () => readFileSync(join(dirname(driver), 'remarks'), { encoding: 'utf8', flag: 'a+' });

async function until(condition: () => boolean) {
  while (!condition()) {
    gc!();
    await setTimeout(20);
  }
}

async function useAndDrop() {
  const device = await open();
  const [y, staging] = [device.alloc(i32, 2), device.createStaging(i32, 2)];
  device.createStream().launch(bump, { y }, { groups: device.upload([1, 0, 0], u32) });
  const counter = device.alloc(i32, 1);
  record(device, (c) => c.for(2, counter, (c) => c.launch(bump, { y }, { threads: [2] }))).submit();
  await device.read(y, { into: staging });
  await device.sync();
}

const SCENARIOS: Record<string, () => Promise<unknown>> = {
  async dropped() {
    // Node starts threads of its own at their first use.
    await useAndDrop();
    await until(() => remarks().includes('released card'));
    const [threads, files] = [count('task'), count('fd')];
    for (let i = 0; i < 5; i++) await useAndDrop();
    await until(
      () => remarks().endsWith('released card 0\n') && count('task') <= threads && count('fd') <= files,
    );
    return 'given back';
  },

  async 'endless loop'() {
    const device = await open({ disposeTimeout: 100 });
    const [flag, y] = [device.upload([1], i32), device.alloc(i32, 1)];
    record(device, (c) =>
      c.while(flag, (c) => c.while(flag, (c) => c.launch(bump, { y }, { threads: [1] }))),
    ).submit();
    const read = codeOf(y.read());
    await device.dispose();
    await until(() => remarks().includes('released card'));
    return read;
  },

  async 'held kernel'() {
    const device = await open({ disposeTimeout: 100 });
    const y = device.alloc(i32, 1);
    device.launch(bump, { y }, { threads: [1] });
    await until(() => remarks().includes('held a kernel'));
    device.launch(other, { y }, { threads: [1] });
    const read = codeOf(y.read());
    await device.dispose();
    return read;
  },

  async 'held neighbour'() {
    const device = await open({ disposeTimeout: 100 });
    device.launch(bump, { y: device.alloc(i32, 1) }, { threads: [1] });
    await until(() => remarks().includes('held a kernel'));
    await device.dispose();

    // `listDevices`, and `openDevice` after a test that hung, open the card only to close it.
    await (await open()).dispose();
    const [launching, preparing] = [await open({ disposeTimeout: 100 }), await open({ disposeTimeout: 100 })];
    const y = launching.alloc(i32, 1);
    launching.launch(other, { y }, { threads: [1] });
    const codes = Promise.all([codeOf(y.read()), codeOf(preparing.prepare(other))]);
    await Promise.all([launching.dispose(), preparing.dispose()]);
    return codes;
  },

  async 'strict host'() {
    const backend = await cudaBackend({ driver, nvrtc });
    const device = createDevice(backend);
    const [y, staging] = [device.alloc(i32, 2), device.createStaging(i32, 2)];
    staging.data.set([10, 20]);
    device.write(y, staging);
    device.launch(bump, { y }, { threads: device.upload([2, 1, 1], u32) });
    await device.sync();
    await device.read(y, { into: staging });

    const tooMany = device.upload([2 ** 31, 1, 1], u32);
    device.launch(bump, { y: device.alloc(i32, 1) }, { threads: tooMany });
    const refusal = await codeOf(device.sync());
    record(device, (c) => c.launch(bump, { y }, { threads: tooMany })).submit();
    const inGraph = await codeOf(device.sync());

    device.alloc(u8, 33 * 2 ** 30).dispose();
    await device.trimMemory();
    const isPinned = backend.allocateStaging!(8) !== undefined;
    await device.dispose();
    return { data: [...staging.data], refusal, inGraph, isPinned };
  },
};

console.log(JSON.stringify(await SCENARIOS[scenario]!()));
