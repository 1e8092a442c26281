/** What only this backend does: sharing a device and its buffers, its limits, and its ways of failing. */
import { webgpuBackend, type GpuRegion } from '@lanewise/backend-webgpu';
import { f64, i32, input, kernel, output, u8 } from '@lanewise/core';
import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { createDevice } from '@lanewise/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findGpu } from '../src/gpu/node.js';

const USAGE = { MAP_READ: 1, COPY_SRC: 4, COPY_DST: 8, VERTEX: 32, STORAGE: 128 };
const MiB = 2 ** 20;

const double = kernel({ name: 'double', args: { y: output(i32) } }, ({ y }, { globalId }) => {
  y[globalId.x]! *= 2;
});

const failure = (code: string, message: RegExp) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

/** A device with WebGPU's default limits and no features, as a renderer would make it. */
async function adopted() {
  const gpuDevice = await (await (await findGpu()).requestAdapter())!.requestDevice();
  const device = createDevice(await webgpuBackend({ gpuDevice }));
  onTestFinished(() => device.dispose().finally(() => gpuDevice.destroy()));
  return { gpuDevice, device };
}

async function readDirectly({ device, buffer, offset, size }: GpuRegion) {
  const target = device.createBuffer({ size, usage: USAGE.MAP_READ | USAGE.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, offset, target, 0, size);
  device.queue.submit([encoder.finish()]);
  await target.mapAsync(1);
  return [...new Int32Array(target.getMappedRange())];
}

describeWith(lavapipe, 'WebGPU on a software adapter', (environment) => {
  Object.assign(process.env, environment);

  test('asks for more than the default limits, and says that it is software', async () => {
    const backend = await webgpuBackend();
    await backend.dispose();
    expect(backend.isSoftware).toBe(true);
    expect(backend.info.limits.maxGroupThreads).toBeGreaterThan(256);
  });

  test('hands out the buffer of a result, which a renderer can draw from', async () => {
    const { device, gpuDevice } = await adopted();
    const y = device.upload([1, 2, 3], i32);
    device.launch(double, { y }, { threads: [3] });
    const region = (await y.subarray(1).native()) as GpuRegion;
    expect(region.device).toBe(gpuDevice);
    expect(region.buffer.usage & USAGE.VERTEX).toBe(USAGE.VERTEX);
    expect(await readDirectly(region)).toEqual([4, 6]);
  });

  test("computes in the user's buffer, and leaves it and the device alive", async () => {
    const { device, gpuDevice } = await adopted();
    const buffer = gpuDevice.createBuffer({
      size: 12,
      usage: USAGE.STORAGE | USAGE.COPY_SRC | USAGE.COPY_DST,
    });
    gpuDevice.queue.writeBuffer(buffer, 0, new Int32Array([5, 6, 7]));
    device.launch(double, { y: device.wrap(buffer, i32) }, { threads: [3] });
    await device.dispose();
    expect(await readDirectly({ device: gpuDevice, buffer, offset: 0, size: 12 })).toEqual([10, 12, 14]);
  });

  test('refuses to wrap a buffer that kernels cannot use', async () => {
    const { device, gpuDevice } = await adopted();
    const buffer = gpuDevice.createBuffer({ size: 12, usage: USAGE.VERTEX });
    expect(() => device.wrap(buffer, i32)).toThrow(failure('invalid-argument', /STORAGE/));
  });

  test('a wrapped buffer that was destroyed gives an error, not zeros', async () => {
    const { device, gpuDevice } = await adopted();
    const buffer = gpuDevice.createBuffer({
      size: 4,
      usage: USAGE.STORAGE | USAGE.COPY_SRC | USAGE.COPY_DST,
    });
    const y = device.wrap(buffer, i32);
    buffer.destroy();
    device.launch(double, { y }, { threads: [1] });
    await expect(y.read()).rejects.toThrow(/destroyed/);
  });

  test('twelve buffers on a device that allows eight is an error that names the limit', async () => {
    const { device } = await adopted();
    const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', 'j', 'k'];
    const inputs = Object.fromEntries(names.map((name) => [name, input(i32)]));
    const sum = kernel(
      { name: 'sum', args: { ...inputs, y: output(i32) } },
      ({ a, b, c, d, e, f, g, h, i, j, k, y }) => {
        y[0] = a[0] + b[0] + c[0] + d[0] + e[0] + f[0] + g[0] + h[0] + i[0] + j[0] + k[0];
      },
    );
    const args = Object.fromEntries([...names, 'y'].map((name) => [name, device.alloc(i32, 1)]));
    expect(() => device.launch(sum, args, { threads: [1] })).toThrow(failure('limit-exceeded', /12.*8/));
  });

  test('a kernel with all eight buffers can fail, and only a kernel that may fail makes a texture', async () => {
    const { device, gpuDevice } = await adopted();
    const createTexture = vi.spyOn(gpuDevice, 'createTexture');
    const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
    const inputs = Object.fromEntries(names.map((name) => [name, input(i32)]));
    const power = kernel(
      { name: 'power', args: { ...inputs, y: output(i32) } },
      ({ a, b, c, d, e, f, g, y }) => {
        y[0] = a[0] ** ((b[0] + c[0] + d[0] + e[0] + f[0] + g[0]) | 0) % 7;
      },
    );
    const args = Object.fromEntries([...names, 'y'].map((name) => [name, device.upload([7], i32)]));
    device.launch(double, { y: args['y']! }, { threads: [1] });
    await device.sync();
    expect(createTexture).not.toHaveBeenCalled();
    device.launch(power, args, { threads: [1] });
    await expect(device.sync()).rejects.toEqual(failure('integer-overflow', /a\[0\] \*\* /));
    expect(device.info.limits.maxBuffers).toBe(8);
  });

  test('a buffer too large to bind runs in views, and whole it is an error that names the limit', async () => {
    const { device } = await adopted();
    const y = device.alloc(i32, 33 * MiB);
    const end = y.subarray(-3);
    device.write(end, [1, 2, 3]);
    device.launch(double, { y: end }, { threads: [3] });
    expect([...(await end.read())]).toEqual([2, 4, 6]);
    device.launch(double, { y }, { threads: [3] });
    await expect(device.sync()).rejects.toEqual(failure('limit-exceeded', /maxStorageBufferBindingSize/));
  });

  test('f64 is a clear error, in a buffer and in a kernel', async () => {
    const { device } = await adopted();
    const precise = kernel({ name: 'precise', args: { y: output(i32) } }, ({ y }, { f64, i32 }) => {
      y[0] = i32(f64(y[0]!) / 3);
    });
    expect(() => device.alloc(f64, 1)).toThrow(failure('unsupported', /f64/));
    await expect(device.prepare(precise)).rejects.toEqual(failure('unsupported', /f64/));
  });

  test('memory that the device could not give is an error, and the device goes on', async () => {
    const { device, gpuDevice } = await adopted();
    vi.spyOn(gpuDevice, 'popErrorScope').mockImplementationOnce(async () => {
      await gpuDevice.popErrorScope();
      return { message: 'no room' } as GPUError;
    });
    await expect(device.alloc(u8, MiB).read()).rejects.toEqual(failure('out-of-memory', /no room/));
    expect([...(await device.upload([3], i32).read())]).toEqual([3]);
  });

  test('console.log prints nothing, and one warning says so', async () => {
    const talking = (name: string) =>
      kernel({ name, args: { y: output(i32) } }, ({ y }, { globalId, atomicAdd }) => {
        console.log('thread', globalId.x, atomicAdd(y, 0, 1), y[1]! / 2);
      });
    const [warn, log] = [vi.spyOn(console, 'warn').mockReturnValue(), vi.spyOn(console, 'log')];
    onTestFinished(() => void vi.restoreAllMocks());
    const { device } = await adopted();
    const y = device.alloc(i32, 2);
    for (const name of ['first', 'second']) device.launch(talking(name), { y }, { threads: [3] });
    expect([...(await y.read())]).toEqual([6, 0]);
    expect(warn.mock.calls.map(([message]) => message)).toEqual([
      expect.stringMatching(/"first" calls console.log, which the webgpu engine ignores/),
    ]);
    expect(log).not.toHaveBeenCalled();
  });

  test('a lost device rejects reads', async () => {
    const { device, gpuDevice } = await adopted();
    const y = device.upload([1], i32);
    await device.sync();
    gpuDevice.destroy();
    device.launch(double, { y }, { threads: [1] });
    await expect(y.read()).rejects.toMatchObject({ code: 'device-lost' });
  });

  test('a thousand launches share a few submits and one bind group', async () => {
    const { device, gpuDevice } = await adopted();
    const count = kernel({ name: 'count', args: { step: i32, y: output(i32) } }, ({ step, y }) => {
      y[0]! += step;
    });
    const y = device.alloc(i32, 1);
    await device.prepare(count);
    const spies = [vi.spyOn(gpuDevice.queue, 'submit'), vi.spyOn(gpuDevice, 'createBindGroup')];
    for (let step = 1; step <= 1000; step++) device.launch(count, { step, y }, { threads: [1] });
    expect([...(await y.read())]).toEqual([500_500]);
    expect(spies[0]!.mock.calls.filter(([lists]) => [...(lists as [])].length > 0).length).toBeOneOf([
      1, 2, 3, 4,
    ]);
    expect(spies[1]!.mock.calls.length).toBe(1);
  });
});
