import { readFileSync } from 'node:fs';
import { f32, f64, helper, i32, input, kernel, openDevice, output, record, u32 } from 'lanewise';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';

afterEach(() => void vi.restoreAllMocks());

async function open(engine) {
  const device = await openDevice({ backend: 'cpu', engine });
  onTestFinished(() => device.dispose());
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  return { device, lines: () => log.mock.calls.map((call) => call.join(' ')) };
}

const chatty = kernel({ name: 'chatty', args: { out: output(i32) } }, ({ out }, { globalId }) => {
  console.log('thread', globalId.x, 'saw', out[globalId.x]++);
});

describe.each(['native', 'wasm', 'check'])('console.log on %s', (engine) => {
  test('prints every type, from the threads that reach it', async () => {
    const { device, lines } = await open(engine);
    const show = kernel(
      { name: 'show', args: { x: input(f32), big: u32, exact: f64 }, workgroup: [8] },
      ({ x, big, exact }, { globalId, localId, shared, barrier, f32 }) => {
        const part = shared(f32, 8);
        part[localId.x] = x[globalId.x];
        barrier();
        if (globalId.x % 8 === 3) console.log('%s "*/', -globalId.x, part[0], big, exact, globalId.x > 4);
      },
    );
    const x = device.upload(Float32Array.from({ length: 16 }, (_, i) => (i ? i / 16 : -0)));
    device.launch(show, { x, big: 4e9, exact: 0.1 }, { threads: [16] });
    await device.sync();
    expect(lines().toSorted()).toEqual([
      '%s "*/ -11 0.5 4000000000 0.1 true',
      '%s "*/ -3 -0 4000000000 0.1 false',
    ]);
  });

  test('stops at a cap for each launch, and leaves the results alone', async () => {
    const { device, lines } = await open(engine);
    const out = device.alloc(i32, 5000);
    device.launch(chatty, { out }, { threads: [5000] });
    device.launch(chatty, { out }, { threads: [1] });
    expect([...(await out.read())]).toEqual([2, ...Array(4999).fill(1)]);
    expect(new Set(lines().slice(0, 1000)).size).toBe(1000);
    expect(lines().slice(1000)).toEqual([expect.stringContaining('left out'), 'thread 0 saw 1']);
  });

  test('prints from a loop in a command buffer, at each submit', async () => {
    const { device, lines } = await open(engine);
    const [out, counter] = [device.alloc(i32, 1), device.alloc(i32, 1)];
    const commands = record(device, (c) =>
      c.for(2, counter, (c) => c.launch(chatty, { out }, { threads: [1] })),
    );
    commands.submit();
    commands.submit();
    await device.sync();
    expect(lines()).toEqual([0, 1, 2, 3].map((pass) => `thread 0 saw ${pass}`));
  });

  test('prints the lines before a failure, and each later line once', async () => {
    const { device, lines } = await open(engine);
    const power = kernel({ name: 'power', args: { k: i32, x: output(i32) } }, ({ k, x }) => {
      console.log('base', x[0]);
      x[0] = x[0] ** k % 7;
    });
    const [first, second, out] = [device.upload([3], i32), device.upload([5], i32), device.alloc(i32, 1)];
    const commands = record(device, (c) => c.launch(power, { k: 40, x: second }, { threads: [1] }));
    await Promise.all([device.prepare(power), device.prepare(chatty)]);
    device.launch(power, { k: 40, x: first }, { threads: [1] });
    device.launch(chatty, { out }, { threads: [1] });
    commands.submit();
    device.launch(chatty, { out }, { threads: [1] });
    for (const x of [first, second]) await expect(x.read()).rejects.toThrow('x[0] ** k');
    await expect(device.sync()).rejects.toMatchObject({ code: 'integer-overflow' });
    expect(lines()).toEqual(['base 3', 'thread 0 saw 0', 'base 5', 'thread 0 saw 1']);
  });
});

test('a report of the check engine says where the kernel and its helper were defined', async () => {
  const { device } = await open('check');
  const poke = helper({}, (_, x, i) => void (x[i] = 1));
  const stray = kernel({ name: 'stray', args: { x: output(i32) }, uses: { poke } }, ({ x }, { poke }) => {
    poke(x, 4);
  });
  device.launch(stray, { x: device.alloc(i32, 4) }, { threads: [1] });
  const { message } = await device.sync().catch((error) => error);
  const text = readFileSync(import.meta.filename, 'utf8').split('\n');
  const places = [...message.matchAll(/is defined at .*debugging\.test\.ts:(\d+):\d+/g)];
  expect(places.map(([, line]) => /const (\w+)/.exec(text[line - 1])[1])).toEqual(['poke', 'stray']);
});
