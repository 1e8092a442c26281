import { i32, LanewiseError } from '@lanewise/core';
import type { Device, DeviceBuffer, Stream } from '@lanewise/runtime';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { add, bump } from './kernels.js';
import { failureOf, openMock, turn } from './mock-backend.js';

const ONE = { threads: [1] };

/** A launch with a negative `k` fails, with an error of its own that names `k`. */
function open() {
  return openMock({
    fail: (command) =>
      'scalars' in command && command.scalars[0]! < 0
        ? new LanewiseError('data-race', `k is ${command.scalars[0]}`)
        : undefined,
  }).device;
}

function fail(stream: Stream, k = -1) {
  const out = stream.alloc(i32, 1);
  stream.launch(bump, { k, out }, ONE);
  return out;
}

const messageOf = async (call: () => unknown) => (await failureOf(call)).message;

const LOOKS: Record<string, (out: DeviceBuffer<'i32'>, device: Device) => Promise<unknown>> = {
  read: (out) => out.read(),
  peek: (out) => out.peek(() => 0),
  native: (out) => out.native(),
  readAll: (out, device) => device.readAll([out]),
  sync: (_, device) => device.sync(),
  "another stream's read": (out, device) => device.createStream().read(out),
  "another stream's sync": (out, device) => {
    const stream = device.createStream();
    stream.copy(out, device.alloc(i32, 1));
    return stream.sync();
  },
};

describe.each(Object.entries(LOOKS))('a failure that meets %s', (_, look) => {
  test('fails nothing else once it is handled', async () => {
    const device = open();
    expect(await messageOf(() => look(fail(device), device))).toBe('k is -1');
    await device.profile(() => fail(device, 1));
    expect(device.healthy).toBe(true);
    await device.sync();
    await device.dispose();
  });

  test('counts as seen when it is awaited late', async () => {
    const device = open();
    const looking = look(fail(device), device);
    await device.trimMemory();
    await turn();
    expect(await messageOf(() => looking)).toBe('k is -1');
    await device.dispose();
  });

  test('is not reported twice when dispose follows at once', async () => {
    const device = open();
    const looking = messageOf(() => look(fail(device), device));
    await device.dispose();
    expect(await looking).toBe('k is -1');
  });

  test('is left for dispose if nobody awaits the call', async () => {
    const device = open();
    void look(fail(device), device);
    expect(await messageOf(() => device.dispose())).toBe('k is -1');
    await device.dispose();
  });
});

test('dispose frees the device, and reports the failure of a stream that was dropped', async () => {
  const { device, backend } = openMock({ fail: () => new LanewiseError('data-race', 'x') });
  fail(device.createStream());
  await device.sync();
  await expect(device[Symbol.asyncDispose]()).rejects.toThrow('x');
  expect([backend.disposals, backend.blocks.size]).toEqual([1, 0]);
});

test('handling one failure hides no other', async () => {
  const device = open();
  const first = fail(device);
  fail(device);
  fail(device, -2);
  fail(device.createStream(), -1);
  await failureOf(() => first.read());
  fail(device, 1);
  expect(await messageOf(() => device.sync())).toBe('k is -1');
  await device.sync();
  const rest = [await messageOf(() => device.dispose()), await messageOf(() => device.dispose())];
  expect(rest.toSorted()).toEqual(['k is -1', 'k is -2']);
  await device.dispose();
});

test('a loop that fails in one way at each pass is one failure', async () => {
  const device = open();
  const [a, out] = [device.alloc(i32, 1), device.alloc(i32, 1)];
  for (let pass = 0; pass < 5; pass++) device.launch(add, { k: -1, a, b: a, out }, ONE);
  await failureOf(() => out.read());
  device.fill(a, 1);
  await device.sync();
  for (let pass = 0; pass < 5; pass++) fail(device);
  await failureOf(() => device.sync());
  await device.dispose();
});

const MEETINGS: Record<string, (device: Device) => Promise<unknown>> = {
  'the parts of one buffer': (device) => failInParts(device).read(),
  'the runs of a layout': (device) =>
    device.read(failInParts(device, 2 ** 16), { layout: { shape: [3], strides: [2 ** 16] } }),
  'the buffers of readAll': (device) => device.readAll([fail(device), fail(device), fail(device)]),
  'the passes of a loop': (device) => {
    const out = device.alloc(i32, 1);
    for (let pass = 0; pass < 3; pass++) device.copy(fail(device), out);
    return out.read();
  },
  'an output that an earlier request left poisoned': async (device) => {
    const [a, out] = [device.alloc(i32, 1), fail(device)];
    await failureOf(() => out.read());
    device.launch(add, { k: -1, a, b: a, out }, ONE);
    return out.read();
  },
  'the inputs of a launch': (device) => {
    const out = device.alloc(i32, 1);
    device.launch(add, { k: 1, a: fail(device), b: fail(device), out }, ONE);
    return out.read();
  },
};

function failInParts(device: Device, length = 1) {
  const whole = device.alloc(i32, 3 * length);
  for (let at = 0; at < whole.length; at += length)
    device.launch(bump, { k: -1, out: whole.subarray(at, at + length) }, ONE);
  return whole;
}

test.each(Object.entries(MEETINGS))('a read answers for one way of failing in %s', async (_, request) => {
  const device = open();
  expect(await messageOf(() => request(device))).toBe('k is -1');
  fail(device, 1);
  await device.sync();
  await device.dispose();
});

test('a read that meets two ways of failing leaves the second to be told', async () => {
  const device = open();
  expect(await messageOf(() => device.readAll([fail(device), fail(device, -2)]))).toBe('k is -1');
  expect(await messageOf(() => device.dispose())).toBe('k is -2');
});

test('sync tells of work that was skipped for a failure which a read had reported', async () => {
  const device = open();
  const out = fail(device);
  await failureOf(() => out.read());
  device.copy(out, device.alloc(i32, 1));
  expect(await messageOf(() => device.sync())).toBe('k is -1');
  await device.dispose();
});

test('a profile answers for its own work alone', async () => {
  const device = open();
  fail(device);
  expect((await device.profile(() => fail(device, 1))).kernels).toHaveLength(1);
  expect(await messageOf(() => device.sync())).toBe('k is -1');
});

test('a failure that is handled on another device is not reported again', async () => {
  const [from, to] = [open(), open()];
  const target = to.alloc(i32, 1);
  to.copy(fail(from), target);
  await failureOf(() => target.read());
  await Promise.all([from.dispose(), to.dispose()]);
});

test('dispose waits for as long as work runs, unless it is asked to stop it', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const outcomes = [];
  for (const disposeTimeout of [undefined, 1000]) {
    const { device, backend } = openMock({ pace: 'manual' }, { disposeTimeout });
    Object.assign(backend, { interrupt: () => backend.running.forEach((queue) => (queue.length = 0)) });
    const reading = device.upload([4], i32).read();
    const disposal = device.dispose();
    await vi.advanceTimersByTimeAsync(3_600_000);
    await backend.drain();
    await disposal;
    outcomes.push(await reading.then(String, (error: LanewiseError) => error.code));
  }
  expect(outcomes).toEqual(['4', 'disposed']);
});
