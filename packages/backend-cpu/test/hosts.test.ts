/** How the native engine's memory meets the system and the host. */
import { execFile } from 'node:child_process';
import { constants } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { strictHost } from '@lanewise/strict-host';
import { cpuBackend } from '@lanewise/backend-cpu';
import { f32, u8 } from '@lanewise/core';
import { createDevice } from '@lanewise/runtime';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

const GiB = 2 ** 30;

async function open() {
  const backend = await cpuBackend({ engine: 'native' });
  const device = createDevice(backend);
  onTestFinished(() => device.dispose());
  return { backend, device };
}

describe('peek', () => {
  test.each([2, 4])('reads past %d GiB in place, and then empties the array', async (size) => {
    const { backend, device } = await open();
    const buffer = device.alloc(f32, (size * GiB) / 4 + 2);
    device.write(buffer.subarray(-2), [5, 6]);
    const map = vi.spyOn(backend, 'map');
    const [data, length, end] = await buffer.peek(
      (data) => [data, data.length, [...data.subarray(-3)]] as const,
    );
    expect([length, end, data.length]).toEqual([buffer.length, [0, 5, 6], 0]);
    expect(map).toHaveBeenCalledOnce();
  });

  test("takes as many bytes as this Node's longest array, and says so of more", async () => {
    const { device } = await open();
    const buffer = device.alloc(u8, 4 * GiB + 1);
    expect(await buffer.subarray(1).peek(({ length }) => length)).toBe(4 * GiB);
    const whole = buffer.peek(({ length }) => length).catch(({ code }) => code);
    expect(await whole).toBe(constants.MAX_LENGTH > 4 * GiB ? 4 * GiB + 1 : 'limit-exceeded');
  });

  test('copies what is past the limit of a backend', async () => {
    const { backend, device } = await open();
    const map = vi.spyOn(Object.assign(backend, { maxMappedBytes: 8 }), 'map');
    expect(await device.upload([1, 2, 3], f32).peek((data) => [...data])).toEqual([1, 2, 3]);
    expect(map).not.toHaveBeenCalled();
  });
});

describe.runIf(process.platform === 'linux')('the addon', () => {
  test('keeps buffers out of child processes, whose start would write-protect them', async () => {
    const { device } = await open();
    const address = (await device.alloc(f32, 2 ** 20).native()) as bigint;
    const regions = readFileSync('/proc/self/smaps', 'utf8').matchAll(/^(\w+)-(\w+) [^]*?^VmFlags:(.*)/gm);
    const own = [...regions].find(
      ([, from, to]) => BigInt(`0x${from}`) <= address && address < BigInt(`0x${to}`),
    );
    expect(own![3]!.split(' ')).toContain('dc');
  });

  test('works in a host that allows no external buffers, and no large change in external memory', async () => {
    const program = join(import.meta.dirname, 'programs/strict-host.ts');
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--conditions=lanewise-source', '--import=tsx', program],
      { env: { ...process.env, ...(await strictHost()) }, timeout: 100_000 },
    );
    expect(JSON.parse(stdout)).toEqual({ seen: [1, 2, 3], maps: 0, holdsAll: true });
  });
});
