import { cudaBackend } from '@lanewise/backend-cuda-native';
import { openHandWritten } from '@lanewise/backend-cuda-native/internal';
import { record, type Recorder } from '@lanewise/command-buffer';
import { describeBackend } from '@lanewise/conformance';
import { f64, i32, kernel, output } from '@lanewise/core';
import { kernelIR } from '@lanewise/core/compiler';
import { nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { CudaDouble } from '../src/index.js';
import { rig } from './rig.js';

const bump = kernel({ name: 'bump', args: { k: i32, y: output(i32) } }, ({ k, y }, { globalId }) => {
  y[globalId.x]! += k;
});

const history = (double: CudaDouble) => double.remarks().filter((line) => /instantiated|updated/.test(line));

describeWith(nvrtc, 'CUDA graphs on the test double', async ({ include }) => {
  test('an update changes only the nodes that differ, in bodies too', async () => {
    const { double, open } = await rig(include);
    const device = await open();
    const [y, counter] = [device.alloc(i32, 2), device.alloc(i32, 1)];
    const work = (k: number, passes: number) => (c: Recorder) => {
      c.launch(bump, { k: 1, y }, { threads: [2] });
      c.for(passes, counter, (c) => c.launch(bump, { k, y }, { threads: [1] }));
    };
    using commands = record(device, work(10, 2));
    commands.submit();
    commands.submit();
    commands.update(work(100, 2));
    commands.submit();
    commands.setEnabled(0, false);
    commands.submit();
    expect([...(await y.read())]).toEqual([3 + 40 + 400, 3]);
    expect(history(double)).toEqual(['instantiated 5 nodes', 'updated a node']);
  });

  test('an update that the driver refuses builds the graph anew, with all of the new values', async () => {
    const { double, open } = await rig(include);
    const device = await open();
    const y = device.alloc(i32, 3);
    const work = (k: number) => (c: Recorder) => {
      c.launch(bump, { k, y }, { threads: [3] });
      c.fill(y.subarray(0, k), 7);
    };
    using commands = record(device, work(1));
    commands.submit();
    commands.update(work(2));
    commands.submit();
    expect([...(await y.read())]).toEqual([7, 7, 3]);
    expect(history(double)).toEqual(['instantiated 2 nodes', 'updated a node', 'instantiated 2 nodes']);
  });

  test('a fill of eight bytes can be recorded', async () => {
    const device = await (await rig(include)).open();
    const y = device.alloc(f64, 7);
    using commands = record(device, (c) => c.fill(y.subarray(1, 6), 0.1));
    commands.submit();
    expect([...(await y.read())]).toEqual([0, 0.1, 0.1, 0.1, 0.1, 0.1, 0]);
  });

  test.each(['cuGraphAddNode', 'cuGraphInstantiateWithFlags', 'cuGraphLaunch'])(
    'a failure in %s fails that run alone',
    async (call) => {
      const { double, open } = await rig(include);
      const device = await open();
      const y = device.alloc(i32, 1);
      using commands = record(device, (c) => c.fill(y, 4));
      double.failNext(call, 2);
      commands.submit();
      await expect(device.sync()).rejects.toMatchObject({
        code: 'out-of-memory',
        message: expect.stringContaining(call),
      });
      commands.submit();
      expect([...(await y.read())]).toEqual([4]);
    },
  );

  test('an update is not lost with a submit that fails early', async () => {
    const { double, open } = await rig(include);
    const device = await open();
    const y = device.alloc(i32, 1);
    using commands = record(device, (c) => c.fill(y, 1));
    commands.submit();
    await device.sync();
    commands.update((c) => c.fill(y, 2));
    double.failNext('cuEventCreate', 2);
    commands.submit();
    await expect(device.sync()).rejects.toThrow('cuEventCreate');
    commands.submit();
    expect([...(await y.read())]).toEqual([2]);
  });

  test('a kernel that faults in an endless loop loses the device', async () => {
    const { double, open } = await rig(include);
    const device = await open();
    const y = device.upload([1], i32);
    using commands = record(device, (c) => c.while(y, (c) => c.launch(bump, { k: 0, y }, { threads: [1] })));
    commands.submit();
    setTimeout(() => double.failNext('kernel', 700), 50);
    await expect(device.sync()).rejects.toMatchObject({ code: 'device-lost' });
  });

  test('the double fails a kernel that sets a condition outside its graph', async () => {
    const { double } = await rig(include);
    const cuda = await openHandWritten(double.options);
    onTestFinished(() => cuda.dispose());
    const kernel = await cuda.compile(
      'extern "C" __global__ void k() { cudaGraphSetConditional(1, 1); }',
      'k',
    );
    await expect(cuda.graph([{ kernel, grid: [1, 1, 1], block: [1, 1, 1], args: [] }])()).rejects.toThrow();
    expect(double.remarks().join()).toMatch(/a condition that its graph does not have/);
  });

  test('with a new driver and an NVRTC that cannot link conditions, the host replays', async () => {
    vi.stubEnv('CUDA_DOUBLE_NVRTC_12', '1');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { double, open } = await rig(include);
    const device = await open();
    const [y, counter] = [device.alloc(i32, 1), device.alloc(i32, 1)];
    using commands = record(device, (c) => c.for(3, counter, (c) => c.copy(counter, y)));
    commands.submit();
    expect([[...(await y.read())], history(double)]).toEqual([[2], []]);
    expect(device.info.notes.join()).toContain('NVRTC 12.0 is older than CUDA 12.4');
  });

  test('a node can be updated after the kernel that it was built with is released', async () => {
    const { double } = await rig(include);
    const backend = await cudaBackend(double.options);
    onTestFinished(() => backend.dispose());
    const compile = () => backend.compile(kernelIR(bump), { mode: 'checked', log: () => {} });
    const y = { memory: backend.allocate(256), offset: 0, bytes: 4, length: 1 };
    const runner = (await backend.createGraphRunner!())!;
    await backend.submit({
      queue: 0,
      timed: false,
      commands: [{ kind: 'fill', target: y, pattern: Uint8Array.of(0) }],
    });
    let last: unknown;
    for (const k of [1, 20, 300]) {
      const program = await compile();
      const commands = [{ kind: 'launch', program, buffers: [y], scalars: [k], threads: [1, 1, 1] }] as const;
      await runner.run(
        { nodes: [{ id: 0, after: [], bodies: [] }], commands, disabled: new Set() },
        0,
        false,
      );
      if (last) backend.release(last);
      last = program;
    }
    const target = new Uint8Array(4);
    await backend.submit({ queue: 0, timed: false, commands: [{ kind: 'read', source: y, target }] });
    runner.dispose();
    expect(new Int32Array(target.buffer)[0]).toBe(321);
    expect(history(double)).toEqual(['instantiated 1 nodes', 'updated a node', 'updated a node']);
  });

  const old = await CudaDouble.create(include, { version: 12_020 });
  afterAll(() => old[Symbol.dispose]());

  describeBackend(
    'a driver that is too old for conditional nodes',
    () => {
      process.env['CUDA_DOUBLE_NVRTC_12'] = '1';
      return cudaBackend(old.options);
    },
    { parts: ['commands'] },
  );

  test('that driver was given no graph', () => {
    expect([...history(old), ...old.violations()]).toEqual([]);
  });
});
