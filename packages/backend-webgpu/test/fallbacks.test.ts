/** Paths that the software adapter would not take by itself. */
import { webgpuBackend } from '@lanewise/backend-webgpu';
import { i16, i32, kernel, output, u32, u8 } from '@lanewise/core';
import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { createDevice } from '@lanewise/runtime';
import { expect, test, vi } from 'vitest';

describeWith(lavapipe, 'WebGPU on a software adapter', (environment) => {
  Object.assign(process.env, environment);

  test('ballots and shuffles go through shared memory where lanes are out of order', async () => {
    const backend = await webgpuBackend();
    await using device = createDevice(backend);
    const create = backend.gpuDevice.createShaderModule.bind(backend.gpuDevice);
    const spy = vi
      .spyOn(backend.gpuDevice, 'createShaderModule')
      .mockImplementation(({ code }) =>
        create({ code: code.replace('atomicLoad(&disorder) == 0', 'false') }),
      );
    const votes = kernel({ args: { out: output(u32) }, workgroup: [45] }, ({ out }, c) => {
      out[c.localId.x] = c.subgroupBallot(c.localId.x % 3 !== 1) + c.subgroupBroadcastFirst(c.localId.x);
    });
    const out = device.alloc(u32, 45);
    device.launch(votes, { out }, { groups: [1] });
    const size = device.info.subgroupSize;
    const expected = Array.from({ length: 45 }, (_, i) => {
      const first = i - (i % size);
      let sum = first;
      for (let at = first; at < Math.min(first + size, 45); at++) if (at % 3 !== 1) sum += 2 ** (at - first);
      return sum;
    });
    expect([...(await out.read())]).toEqual(expected);
    expect(spy.mock.calls[0]![0].code).toContain('atomicLoad(&disorder) == 0');
  });

  test.for([
    [u8, Uint8Array],
    [i16, Int16Array],
  ] as const)('a narrow shared array that fills the memory shares words: %#', async ([type, Elements]) => {
    await using device = createDevice(await webgpuBackend());
    const LENGTH = device.info.limits.maxSharedBytes / 2 - 1;
    const reverse = kernel({ args: { out: output(i32) }, uses: { type, LENGTH } }, ({ out }, c) => {
      const tile = c.shared(c.type, c.LENGTH);
      for (let i = c.localId.x; i < c.LENGTH; i += 64) tile[i] = i * 37;
      c.barrier();
      for (let i = c.localId.x; i < c.LENGTH; i += 64) out[i] = tile[c.LENGTH - 1 - i]!;
    });
    const out = device.alloc(i32, LENGTH);
    device.launch(reverse, { out }, { groups: [1] });
    const expected = new Elements(LENGTH).map((_, i) => i * 37).toReversed();
    expect([...(await out.read())]).toEqual([...expected]);
  });
});
