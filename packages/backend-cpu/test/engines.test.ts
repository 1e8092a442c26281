import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { cpuBackend, type CpuOptions } from '@lanewise/backend-cpu';
import { i32, input, kernel, output } from '@lanewise/core';
import { createDevice } from '@lanewise/runtime';
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'lanewise-engines-'));
vi.stubEnv('LANEWISE_CACHE_DIR', join(folder, 'cache'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => void vi.restoreAllMocks());

async function open(options: CpuOptions) {
  const device = createDevice(await cpuBackend(options));
  onTestFinished(() => device.dispose());
  return device;
}

function script(name: string, body: string) {
  const path = join(folder, name);
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

const numbering = (first: number) =>
  kernel({ name: 'number', args: { out: output(i32) }, uses: { first } }, ({ out }, { globalId, first }) => {
    out[globalId.x] = first + globalId.x;
  });

test.each([
  [{ lanes: 5 }, 'lanes must be 4, 8 or 16, but is 5'],
  [{ threads: 1.5 }, 'threads must be an integer'],
  [{ threads: 1e6 }, 'from 1 to 1024'],
  [{ affinity: 'no' }, 'true or false'],
  [{ compiler: ' ' }, 'compiler must be'],
  [{ toString: 1 }, 'no option "toString"'],
])('a bad option is named (%#)', async (options, text) => {
  await expect(cpuBackend(options as never)).rejects.toThrow(
    expect.objectContaining({ code: 'invalid-argument', message: expect.stringContaining(text) }),
  );
});

describe('native', () => {
  test.each(['no-such-compiler', '/no/such/compiler', tmpdir()])('%s is no compiler', async (compiler) => {
    await expect(cpuBackend({ compiler })).rejects.toThrow(
      expect.objectContaining({ code: 'backend-unavailable', message: expect.stringContaining(compiler) }),
    );
  });

  test.each([
    ['fails', 'echo "out of cheese" >&2; exit 3', /exited with code 3:\nout of cheese/],
    ['crashes', 'kill -KILL $$', /SIGKILL/],
    ['is killed before its child', '(while echo >&2; do sleep 0.1; done) & kill -KILL $$', /SIGKILL/],
    [
      'writes half',
      `${process.env.CC || 'cc'} "$@"; for last; do :; done; truncate -s 3000 "$last"`,
      /cut short/,
    ],
    ['writes nothing', 'true', /wrote no library/],
    ['writes nonsense', 'for last; do :; done; echo nonsense > "$last"', /did not load/],
  ])('a compiler that %s fails the read, and the device goes on', async (name, body, message) => {
    const device = await open({ compiler: script(name, body) });
    const out = device.alloc(i32, 2);
    device.launch(numbering(1), { out }, { threads: [2] });
    await expect(out.read()).rejects.toMatchObject({
      code: 'compile-failed',
      message: expect.stringMatching(message),
    });
    device.fill(out, 7);
    expect([...(await out.read())]).toEqual([7, 7]);
  });

  test('a kernel whose compiler was killed is built at its next launch', async () => {
    const body = `if mkdir '${folder}/killed'; then kill -KILL $$; fi; exec ${process.env.CC || 'cc'} "$@"`;
    const device = await open({ compiler: script('once', body) });
    const [number, out] = [numbering(1), device.alloc(i32, 2)];
    await expect(device.prepare(number)).rejects.toMatchObject({ code: 'compile-failed' });
    device.launch(number, { out }, { threads: [2] });
    expect([...(await out.read())]).toEqual([1, 2]);
  });

  test('a kernel on which the optimiser crashes is built at a lower level', async () => {
    const body = `case "$*" in *-O1*) exec ${process.env.CC || 'cc'} "$@";; esac; echo 'internal compiler error' >&2; exit 1`;
    const device = await open({ compiler: script('buggy', body) });
    const out = device.alloc(i32, 2);
    device.launch(numbering(1), { out }, { threads: [2] });
    expect([...(await out.read())]).toEqual([1, 2]);
  });

  test('a compiler can have arguments, and only so many run at once', async () => {
    const trace = join(folder, 'trace');
    const wrapper = script('wrapper', `printf + >> '${trace}'; "$@"; printf - >> '${trace}'`);
    const device = await open({ compiler: `${wrapper} ${process.env.CC || 'cc'} -g0` });
    const most = Math.min(availableParallelism(), 8);
    await Promise.all(Array.from({ length: most + 3 }, (_, first) => device.prepare(numbering(first))));
    let running = 0;
    const depths = Array.from(readFileSync(trace, 'utf8'), (mark) => (running += mark === '+' ? 1 : -1));
    expect(depths).toHaveLength(2 * (most + 3));
    expect(Math.max(...depths)).toBeLessThanOrEqual(most);
  });

  test('forgotten buffers bring on the collection that frees them', async () => {
    const device = await open({ engine: 'native' });
    const [bytes, count] = [2 ** 24, 200];
    for (let pass = 0; pass < count; pass++) {
      device.fill(device.alloc(i32, bytes / 4).subarray(0, 1), 1);
      await device.sync();
    }
    expect(device.memoryUsage().bytesInUse).toBeLessThan((bytes * count) / 2);
  });
});

describe('check', () => {
  test('an access out of bounds fails the launch, and quotes its line', async () => {
    const device = await open({ engine: 'check' });
    const out = device.alloc(i32, 2);
    device.launch(numbering(0), { out }, { threads: [3] });
    await expect(out.read()).rejects.toMatchObject({
      code: 'out-of-bounds',
      message: expect.stringContaining('out[globalId.x]'),
    });
  });

  test('the event loop turns during a long launch', async () => {
    const sum = kernel({ args: { x: input(i32), out: output(i32) } }, ({ x, out }) => {
      for (let round = 0; round < 1_000_000; round++) out[0]! += x[0]!;
    });
    const device = await open({ engine: 'check' });
    const out = device.alloc(i32, 1);
    let turns = 0;
    let turning = setImmediate(function turn() {
      turns++;
      turning = setImmediate(turn);
    });
    device.launch(sum, { x: device.upload(new Int32Array([2])), out }, { threads: [1] });
    expect((await out.read())[0]).toBe(2_000_000);
    clearImmediate(turning);
    expect(turns).toBeGreaterThan(5);
  });
});
