/** Drops memory and calls the device from a host function, where there is no `gc()` and no `AsyncLocalStorage`. */
import { constant, createRegistry, evaluate, f32, i32, openDevice, type Device } from 'lanewise';

const MiB = 2 ** 20;

async function withDroppedViews(device: Device, bytes: number) {
  const kept = device.upload([7], i32).subarray(0);
  for (let pass = 0; pass < 100; pass++) {
    const buffer = device.alloc(f32, bytes / 4, { zeroed: false });
    await buffer.subarray(0, 1).read();
    buffer.dispose();
    await new Promise((resolve) => setTimeout(resolve));
  }
  return (await kept.read())[0];
}

async function withHostFunction(device: Device) {
  const table = device.upload([5], f32);
  const lookUp = createRegistry().define({
    name: 'lookUp',
    async host() {
      await new Promise((resolve) => setTimeout(resolve));
      const copy = device.alloc(f32, 1);
      device.copy(table, copy);
      await device.sync();
      const [sum] = await evaluate(device, [constant(f32, [1], await device.read(copy)).add(1)]);
      return sum!.read();
    },
  });
  const y = lookUp([constant(f32, [1], 1).mul(2)])
    .mul(2)
    .add(1);
  const [result] = await evaluate(device, [y], [], { fuse: false });
  return (await result!.read())[0];
}

const device = await openDevice({ engine: 'wasm' });
const results = {
  limited: await withDroppedViews(await openDevice({ engine: 'wasm', memoryLimit: 8 * MiB }), 3 * MiB),
  unlimited: await withDroppedViews(device, 64 * MiB),
  isModest: device.memoryUsage().peakBytesReserved < 2048 * MiB,
  host: await withHostFunction(device),
};
console.log(`result ${JSON.stringify(results)}`);
