import { createRequire } from 'node:module';
import { lavapipe } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import * as lanewise from 'lanewise';
import { cpuBackend, DummyBackend, emit, listDevices, openDevice, webgpuBackend } from 'lanewise';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { doubleOn, saxpy } from './saxpy.js';

Object.assign(process.env, lavapipe.found);

/** No package has an addon for this processor. */
function withoutAddon() {
  const arch = vi.spyOn(process, 'arch', 'get').mockReturnValue('mips');
  onTestFinished(() => arch.mockRestore());
}

async function open(options: lanewise.OpenOptions) {
  const device = await openDevice(options);
  onTestFinished(() => device.dispose());
  return device;
}

describe('openDevice', () => {
  test.each<[string, () => Promise<lanewise.OpenOptions>]>([
    ['native', async () => ({ backend: 'cpu' })],
    ['native', async () => ({ backend: 'cpu', engine: 'native', index: 0, threads: 3, affinity: false })],
    ['native', async () => ({ threads: 1, engine: undefined, nvrtc: undefined, memoryLimit: 2 ** 26 })],
    ['wasm', async () => ({ engine: 'wasm' })],
    ['check', async () => ({ engine: 'check' })],
    ['check', async () => ({ backend: await cpuBackend({ engine: 'check' }) })],
  ])('runs a kernel on %s (%#)', async (engine, options) => {
    const device = await open(await options());
    expect(await doubleOn(device)).toEqual([2, 4, 6]);
    expect(device.info).toMatchObject({ backend: 'cpu', engine });
  });

  test.each([
    ['cpu', 'invalid-argument', '"cpu"'],
    [null, 'invalid-argument', 'null'],
    [{ thread: 2 }, 'invalid-argument', 'no option "thread"'],
    [{ backend: 'opencl' }, 'invalid-argument', '"opencl"'],
    [{ backend: null }, 'invalid-argument', 'null'],
    [{ backend: {} }, 'invalid-argument', 'ackend'],
    [{ backend: new DummyBackend(), threads: 2 }, 'invalid-argument', 'threads'],
    [{ backend: new DummyBackend(), index: 1 }, 'invalid-argument', 'index'],
    [{ backend: 'dummy', engine: 'check' }, 'invalid-argument', 'engine'],
    [{ backend: 'webgpu', engine: 'wasm' }, 'invalid-argument', 'engine'],
    [{ backend: 'cpu', nvrtc: '.' }, 'invalid-argument', 'nvrtc'],
    [{ threads: 2, powerPreference: 'low-power' }, 'invalid-argument', 'powerPreference'],
    [{ powerPreference: 'fast' }, 'invalid-argument', '"fast"'],
    [{ nvrtc: 13 }, 'invalid-argument', 'nvrtc'],
    [{ engine: 'fast' }, 'invalid-argument', '"fast"'],
    [{ threads: 0 }, 'invalid-argument', 'threads'],
    [{ index: -1 }, 'invalid-argument', 'index'],
    [{ memoryLimit: -1 }, 'invalid-argument', 'memoryLimit'],
    [{ log: 'all' }, 'invalid-argument', 'log'],
    [{ index: 99 }, 'backend-unavailable', 'one device'],
    [{ backend: 'webgpu', index: 1 }, 'backend-unavailable', 'one device'],
    [{ backend: 'cuda', driver: 'no-such-driver' }, 'backend-unavailable', 'no-such-driver'],
    [{ driver: 'no-such-driver' }, 'backend-unavailable', 'no-such-driver'],
  ])('refuses bad options (%#)', async (options, code, text) => {
    await expect(openDevice(options as never)).rejects.toMatchObject({
      name: 'LanewiseError',
      code,
      message: expect.stringContaining(text),
    });
  });

  test('with no compiler the CPU uses WebAssembly and says why, unless native was asked for', async () => {
    withoutAddon();
    await expect(openDevice({ engine: 'native' })).rejects.toMatchObject({
      code: 'backend-unavailable',
      message: expect.stringContaining('none was found'),
    });
    const device = await open({ backend: 'cpu' });
    expect(device.info.engine).toBe('wasm');
    expect(device.info.notes).toContainEqual(expect.stringContaining('none was found'));
    expect(await doubleOn(device)).toEqual([2, 4, 6]);
  });

  test('opens the dummy by name', async () => {
    expect((await open({ backend: 'dummy' })).info.backend).toBe('dummy');
  });

  test('logs its choice', async () => {
    const log = vi.fn();
    await open({ engine: 'check', log });
    expect(log).toHaveBeenCalledWith('backend', expect.stringContaining('check'));
  });

  describeWith(lavapipe, 'with a software adapter', () => {
    test('opens it by name', async () => {
      const device = await open({ backend: 'webgpu' });
      expect([device.info.backend, await doubleOn(device)]).toEqual(['webgpu', [2, 4, 6]]);
    });

    test("adopts a program's own GPUDevice", async () => {
      const owner = await webgpuBackend();
      onTestFinished(() => owner.dispose());
      const device = await open({ gpuDevice: owner.gpuDevice });
      expect([device.info.backend, await doubleOn(device)]).toEqual(['webgpu', [2, 4, 6]]);
    });
  });
});

describe('listDevices', () => {
  test('lists what openDevice opens, best first, and gives the reason for the rest', async () => {
    const listings = await listDevices();
    expect(listings.find(({ available }) => available)).toMatchObject({ info: (await open({})).info });
    for (const listing of listings) {
      const { backend, engine, index } = listing;
      const found = await open({ backend, engine, index }).then(
        (device) => device.info,
        (error: Error) => error.message,
      );
      expect(found).toEqual(listing.available ? listing.info : listing.reason);
    }
  });

  test('names a missing addon', async () => {
    withoutAddon();
    expect(await listDevices()).toContainEqual({
      backend: 'cpu',
      engine: 'native',
      available: false,
      default: false,
      reason: expect.stringContaining('addon'),
    });
  });
});

describe('emit', () => {
  test.each([
    ['ir', 'kernel "saxpy" workgroup(256, 1, 1)'],
    ['asm', 'ymm'],
    ['c', 'lanewise_kernel('],
    ['wgsl', '@compute @workgroup_size(256'],
    ['cuda', '__global__'],
  ] as const)('gives %s with no addon and no device', (target, text) => {
    withoutAddon();
    expect(emit(saxpy, target)).toContain(text);
  });

  test.each([
    ['avx2', /vfmadd\d+ps ymm/],
    ['avx512', /vfmadd\d+ps zmm/],
    ['neon', /fmla v\d+\.4s/],
  ] as const)('gives the assembly for %s on any processor', (instructionSet, instruction) => {
    expect(emit(saxpy, 'asm', { instructionSet })).toMatch(instruction);
  });

  test.each([
    [saxpy, 'metal', {}],
    [() => {}, 'c', {}],
    [saxpy, 'asm', { instructionSet: 'sse2' }],
    [saxpy, 'asm', { lanes: 4 }],
    [saxpy, 'asm', 'neon'],
    [saxpy, 'c', { instructionSet: 'neon' }],
  ])('refuses what it cannot do (%#)', (subject, target, options) => {
    expect(() => emit(subject as never, target as never, options as never)).toThrow(
      expect.objectContaining({ code: 'invalid-argument' }),
    );
  });
});

test('importing the package loads no addon', async () => {
  const { cache } = createRequire(import.meta.url);
  const addons = () => Object.keys(cache).filter((path) => /lanewise-\w+\.node$/.test(path));
  for (const path of addons()) delete cache[path];
  vi.resetModules();
  const fresh = await import('lanewise');
  await fresh.openDevice({ engine: 'check' });
  expect(addons()).toHaveLength(0);
  await (await fresh.openDevice({ backend: 'cpu' })).dispose();
  expect(addons()).toHaveLength(1);
});

test('the package exports these values, each of which is a promise to its users', () => {
  expect(Object.keys(lanewise).toSorted().join(' ')).toBe(
    'DummyBackend LanewiseError adam bf16 compile concat constant cpuBackend createCommandBuffer createDevice createRegistry cudaBackend emit evaluate f16 f32 f64 grad helper i16 i32 i64 i8 input kernel listDevices normal openDevice output record sgd stopGradient toTrace u16 u32 u64 u8 uniform variable webgpuBackend where',
  );
});
