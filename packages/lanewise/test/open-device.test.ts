import { createRequire } from 'node:module';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cpuBackend, emit, f32, input, kernel, listDevices, openDevice, output } from 'lanewise';

const saxpy = kernel(
  { name: 'saxpy', args: { a: f32, x: input(f32), y: output(f32) }, workgroup: [256] },
  ({ a, x, y }, { globalId }) => {
    y[globalId.x]! += a * x[globalId.x]!;
  },
);

function withoutCompiler() {
  vi.stubEnv('CC', 'no-such-compiler');
  onTestFinished(() => void vi.unstubAllEnvs());
}

describe('openDevice', () => {
  test.each([
    ['native', () => undefined],
    ['native', () => ({ backend: 'cpu', engine: 'native', index: 0, threads: 3, affinity: false }) as const],
    ['native', () => ({ engine: undefined, memoryLimit: 2 ** 26 })],
    ['check', () => ({ engine: 'check' }) as const],
    ['check', () => ({ backend: cpuBackend({ engine: 'check' }) })],
  ])('runs a kernel on %s (%#)', async (engine, options) => {
    const device = await openDevice(options());
    const y = device.alloc(f32, 3);
    device.launch(saxpy, { a: 2, x: device.upload(new Float32Array([1, 2, 3])), y }, { threads: [3] });
    expect(await y.read()).toEqual(new Float32Array([2, 4, 6]));
    expect(device.info).toMatchObject({ backend: 'cpu', engine });
    await device.dispose();
  });

  test.each([
    ['cpu', 'invalid-argument', '"cpu"'],
    [null, 'invalid-argument', 'null'],
    [{ thread: 2 }, 'invalid-argument', 'no option "thread"'],
    [{ backend: 'opencl' }, 'invalid-argument', '"opencl"'],
    [{ backend: null }, 'invalid-argument', 'null'],
    [{ backend: {} }, 'invalid-argument', 'ackend'],
    [{ backend: cpuBackend({ engine: 'check' }), threads: 2 }, 'invalid-argument', 'threads'],
    [{ backend: 'dummy', engine: 'check' }, 'invalid-argument', 'engine'],
    [{ engine: 'fast' }, 'invalid-argument', '"fast"'],
    [{ threads: 0 }, 'invalid-argument', 'threads'],
    [{ index: -1 }, 'invalid-argument', 'index'],
    [{ memoryLimit: -1 }, 'invalid-argument', 'memoryLimit'],
    [{ index: 1 }, 'backend-unavailable', 'one device'],
    [{ backend: 'cuda' }, 'backend-unavailable', "'cuda'"],
    [{ backend: 'webgpu' }, 'backend-unavailable', "'webgpu'"],
    [{ engine: 'wasm' }, 'backend-unavailable', "'wasm'"],
  ])('refuses bad options (%#)', async (options, code, text) => {
    await expect(openDevice(options as never)).rejects.toMatchObject({
      name: 'LanewiseError',
      code,
      message: expect.stringContaining(text),
    });
  });

  test('with no compiler, says what is missing and does not fall back', async () => {
    withoutCompiler();
    await expect(openDevice({ engine: 'native' })).rejects.toMatchObject({
      code: 'backend-unavailable',
      message: expect.stringContaining('no-such-compiler'),
    });
    expect((await openDevice({ engine: 'check' })).info.engine).toBe('check');
  });

  test('opens the dummy by name', async () => {
    expect((await openDevice({ backend: 'dummy' })).info.backend).toBe('dummy');
  });

  test('logs its choice', async () => {
    const log = vi.fn();
    await openDevice({ engine: 'check', log });
    expect(log).toHaveBeenCalledWith('backend', expect.stringContaining('check'));
  });
});

describe('listDevices', () => {
  test('lists what openDevice opens, and gives the reason for the rest', async () => {
    const listings = await listDevices();
    expect(listings.find(({ available }) => available)).toMatchObject({ backend: 'cpu', engine: 'native' });
    for (const listing of listings) {
      const opening = openDevice({ backend: listing.backend, engine: listing.engine });
      const found = await opening.then(
        (device) => device.dispose().then(() => device.info),
        (error: Error) => error.message,
      );
      expect(found).toEqual(listing.available ? listing.info : listing.reason);
    }
  });

  test('names a missing compiler', async () => {
    withoutCompiler();
    expect(await listDevices()).toContainEqual({
      backend: 'cpu',
      engine: 'native',
      available: false,
      reason: expect.stringContaining('C compiler'),
    });
  });
});

describe('emit', () => {
  test('needs no compiler and no device', () => {
    withoutCompiler();
    expect(emit(saxpy, 'ir')).toContain('kernel "saxpy" workgroup(256, 1, 1)');
    expect(emit(saxpy, 'c')).toContain('lanewise_kernel(');
  });

  test.each([
    [saxpy, 'cuda', 'unsupported'],
    [saxpy, 'wgsl', 'unsupported'],
    [saxpy, 'metal', 'invalid-argument'],
    [() => {}, 'c', 'invalid-argument'],
  ])('refuses what it cannot do (%#)', (subject, target, code) => {
    expect(() => emit(subject as never, target as never)).toThrow(expect.objectContaining({ code }));
  });
});

test('importing the package loads no addon', async () => {
  const { cache } = createRequire(import.meta.url);
  const addons = () => Object.keys(cache).filter((path) => path.endsWith('lanewise-cpu.node'));
  for (const path of addons()) delete cache[path];
  vi.resetModules();
  const fresh = await import('lanewise');
  await fresh.openDevice({ engine: 'check' });
  expect(addons()).toHaveLength(0);
  await (await fresh.openDevice()).dispose();
  expect(addons()).toHaveLength(1);
});
