/** What only this backend does, and how it meets a driver that fails. */
import { countCudaDevices } from '@lanewise/backend-cuda-native';
import { openHandWritten } from '@lanewise/backend-cuda-native/internal';
import { f32, f64, i32, input, kernel, output, u32, u8 } from '@lanewise/core';
import { nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { rig } from './rig.js';

const MiB = 2 ** 20;

const ramp = kernel({ name: 'ramp', args: { y: output(i32) }, workgroup: [64] }, ({ y }, { globalId }) => {
  y[globalId.x] = globalId.x;
});

const failure = (code: string, message: RegExp) => ({ code, message: expect.stringMatching(message) });

describeWith(nvrtc, 'the CUDA backend on the test double', ({ include }) => {
  describe('does not open, and says why', () => {
    test.each([
      ['with no card', { cards: 0 }, /CUDA_ERROR_NO_DEVICE.*CUDA_VISIBLE_DEVICES/],
      ['on an old card', { capability: 61 }, /compute capability 6\.1.*needs 7\.0/],
      ['with a driver older than NVRTC', { version: 12_020 }, /driver supports only CUDA 12\.2/],
      ['on a card with no free memory', { memoryBytes: 16 }, /no free memory/],
    ])('%s', async (_, settings, message) => {
      const { open } = await rig(include, settings);
      await expect(open()).rejects.toMatchObject(failure('backend-unavailable', message));
    });

    test.each([
      ['cuInit', 34, /STUB_LIBRARY.*stubs folder/],
      ['cuInit', 803, /SYSTEM_DRIVER_MISMATCH.*Restart/],
      ['cuDevicePrimaryCtxRetain', 46, /DEVICE_UNAVAILABLE.*compute mode/],
      ['find-cuMemcpyPeerAsync', 1, /it has no cuMemcpyPeerAsync/],
    ])('when %s gives %d', async (point, status, message) => {
      const { double, open } = await rig(include);
      double.failNext(point, status);
      await expect(open()).rejects.toMatchObject(failure('backend-unavailable', message));
    });

    test('for an index past the last card', async () => {
      const { open } = await rig(include, { cards: 2 });
      await expect(open(2)).rejects.toMatchObject(
        failure('backend-unavailable', /shows 2 GPUs, and index 2/),
      );
    });
  });

  test.each([75, 86, 130])('runs on a card of capability %d', async (capability) => {
    const device = await (await rig(include, { capability })).open();
    const y = device.alloc(i32, 3);
    device.launch(ramp, { y }, { threads: [3] });
    expect([...(await y.read())]).toEqual([0, 1, 2]);
    expect(device.info.notes.join().includes('from PTX')).toBe(capability === 130);
  });

  test('gives everything back when it is disposed', async () => {
    const { double, open } = await rig(include);
    const device = await open();
    const y = device.alloc(i32, 100);
    await device.profile(() => device.launch(ramp, { y }, { groups: device.upload([1, 1, 1], u32) }));
    await y.read();
    await device.dispose();
    expect(double.remarks()).toEqual(['released card 0']);
  });

  test('console.log prints nothing, and one warning says so', async () => {
    const talking = (name: string) =>
      kernel({ name, args: { y: output(i32) } }, ({ y }, { globalId, atomicAdd }) => {
        console.log('thread', globalId.x, atomicAdd(y, 0, 1), y[1]! / 2);
      });
    const [warn, log] = [vi.spyOn(process, 'emitWarning').mockReturnValue(), vi.spyOn(console, 'log')];
    onTestFinished(() => void vi.restoreAllMocks());
    const device = await (await rig(include)).open();
    const y = device.alloc(i32, 2);
    for (const name of ['first', 'second']) device.launch(talking(name), { y }, { threads: [3] });
    expect([...(await y.read())]).toEqual([6, 0]);
    expect(warn.mock.calls.map(([message]) => message)).toEqual([
      expect.stringMatching(/"first" calls console.log, which the cuda engine ignores/),
    ]);
    expect(log).not.toHaveBeenCalled();
  });

  test('shared memory above 48 KiB starts as zeros and holds its values', async () => {
    const wide = kernel(
      { name: 'wide', args: { y: output(f64) }, workgroup: [32] },
      ({ y }, { globalId, localId, shared, barrier, f64, i32 }) => {
        const [near, far] = [shared(i32, 3), shared(f64, 20_000)];
        far[19_999 - localId.x]! += globalId.x;
        if (localId.x === 0) near[2] = 100;
        barrier();
        y[globalId.x] = far[19_968 + localId.x]! + far[localId.x]! + near[2]!;
      },
    );
    const device = await (await rig(include)).open();
    const y = device.alloc(f64, 64);
    device.launch(wide, { y }, { groups: [2] });
    expect([...(await y.read())]).toEqual(Array.from({ length: 64 }, (_, i) => 100 + (i ^ 31)));
  });

  test('a transfer larger than the pinned memory that relays it arrives whole', async () => {
    const device = await (await rig(include)).open();
    const data = new Uint8Array(21 * MiB + 5).map((_, i) => i % 251);
    expect(Buffer.compare(await device.upload(data).read(), data)).toBe(0);
  });

  test("another library's kernel can use the pointer from native()", async () => {
    const { double, open } = await rig(include);
    const y = (await open()).upload([1, 2, 3, 4], f32);
    const other = await openHandWritten(double.options);
    const code = 'extern "C" __global__ void twice(float* y) { y[threadIdx.x] *= 2; }';
    const args = [(await y.subarray(1, 3).native()) as bigint];
    await other.run([
      { kernel: await other.compile(code, 'twice'), grid: [1, 1, 1], block: [2, 1, 1], args },
    ]);
    await other.dispose();
    expect([...(await y.read())]).toEqual([1, 4, 6, 4]);
  });

  test.each([
    [true, 'copied directly from a peer'],
    [false, 'copied from a peer through the host'],
  ])('copies between two cards where peer access is %s', async (peerAccess, remark) => {
    const { double, open } = await rig(include, { cards: 2, peerAccess });
    expect(await countCudaDevices(double.options)).toBe(2);
    const [first, second] = [await open(0), await open(1)];
    const [source, target] = [first.alloc(i32, 4), second.alloc(i32, 4)];
    first.launch(ramp, { y: source }, { threads: [4] });
    second.copy(source, target);
    first.fill(source, 9);
    expect([...(await target.read())]).toEqual([0, 1, 2, 3]);
    expect(double.remarks()).toEqual([remark]);
  });

  describe('goes on after', () => {
    test("the card's memory runs out", async () => {
      const { open } = await rig(include, { memoryBytes: 64 * MiB });
      const [device, neighbour] = [await open(), await open()];
      const held = neighbour.alloc(u8, 40 * MiB);
      expect(() => device.alloc(u8, 40 * MiB)).toThrow(expect.objectContaining({ code: 'out-of-memory' }));
      held.dispose();
      await neighbour.dispose();
      expect([
        ...(await device
          .alloc(u8, 40 * MiB)
          .subarray(-2)
          .read()),
      ]).toEqual([0, 0]);
    });

    test('a launch that the driver refuses', async () => {
      const { double, open } = await rig(include);
      const device = await open();
      const [y, before] = [device.alloc(i32, 2), device.upload([7], i32)];
      double.failNext('cuLaunchKernel', 701);
      device.launch(ramp, { y }, { threads: [2] });
      const refusal = failure('limit-exceeded', /"ramp" did not launch.*CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES/);
      await expect(y.read()).rejects.toMatchObject(refusal);
      await expect(device.sync()).rejects.toMatchObject(refusal);
      device.launch(ramp, { y }, { threads: [2] });
      expect([...(await before.read()), ...(await y.read())]).toEqual([7, 0, 1]);
    });

    test('a kernel whose registers leave no room for its group', async () => {
      const device = await (await rig(include, { threadsByRegisters: 32 })).open();
      await expect(device.prepare(ramp)).rejects.toMatchObject(failure('limit-exceeded', /room for 32/));
      expect([...(await device.upload([5], i32).read())]).toEqual([5]);
    });
  });

  describe('loses the device, with no hang, after', () => {
    test('an unchecked launch that leaves its memory', async () => {
      const wild = kernel({ name: 'wild', args: { at: input(i32), y: output(i32) } }, ({ at, y }) => {
        y[at[0]!] = 1;
      });
      const device = await (await rig(include)).open();
      const [y, other] = [device.alloc(i32, 1), device.createStream()];
      device.launch(wild, { at: device.upload([2 ** 31 - 1], i32), y }, { threads: [1], mode: 'unchecked' });
      const lost = failure('device-lost', /CUDA_ERROR_ILLEGAL_ADDRESS.*unchecked/);
      await expect(y.read()).rejects.toMatchObject(lost);
      await expect(other.sync()).rejects.toMatchObject({ code: 'device-lost' });
    });

    test.each([
      'kernel',
      'cuLaunchKernel',
      'cuEventCreate',
      'cuEventRecord',
      'cuEventSynchronize',
      'cuMemcpyDtoHAsync',
    ])('a sticky error in %s', async (point) => {
      const { double, open } = await rig(include);
      const device = await open();
      const y = device.alloc(i32, 2);
      await device.prepare(ramp);
      await y.read();
      double.failNext(point, 702);
      device.launch(ramp, { y }, { threads: [2] });
      await expect(y.read()).rejects.toMatchObject(failure('device-lost', /CUDA_ERROR_LAUNCH_TIMEOUT/));
    });
  });
});
