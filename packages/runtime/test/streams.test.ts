import { runInNewContext } from 'node:vm';
import { i32, LanewiseError, u32 } from '@lanewise/core';
import { createDevice, type DeviceOptions } from '@lanewise/runtime';
import { expect, test } from 'vitest';
import { add, bump } from './kernels.js';
import { failureOf, MockBackend, openMock, turn, type MockCommand } from './mock-backend.js';

const ONE = { threads: [1] };
const boom = new LanewiseError('out-of-bounds', 'boom');
const failThirteen = (command: MockCommand) =>
  'scalars' in command && command.scalars[0] === 13 ? boom : undefined;
const valuesOf = (commands: readonly MockCommand[]) =>
  commands.map((command) => (command.kind === 'fill' ? command.pattern[0] : command.kind));

test('calls only enqueue, and batches are bounded', async () => {
  const { device, backend } = openMock({}, { maxBatch: 4 });
  const buffer = device.alloc(i32, 1);
  for (let i = 0; i < 3; i++) device.fill(buffer, i);
  expect(backend.batches).toEqual([]);
  device.flush();
  for (let i = 3; i < 12; i++) device.fill(buffer, i);
  await device.sync();
  expect(backend.batches.map((batch) => valuesOf(batch.commands))).toEqual([
    [0, 1, 2],
    [3, 4, 5, 6],
    [7, 8, 9, 10],
    [11],
  ]);
});

test('a pipelined backend gets the next batch while one runs', async () => {
  const { device, backend } = openMock({ pace: 'manual', pipelineDepth: 2 }, { maxBatch: 2 });
  const buffer = device.alloc(i32, 1);
  for (let i = 0; i < 8; i++) device.fill(buffer, i);
  expect(backend.running.map((queue) => queue.length)).toEqual([2, 0]);
  await backend.drain();
  expect(valuesOf(backend.commands)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
});

test.each([
  ['interleaved', [1, 1, 2, 2, 1, 1, 2, 2, 1, 1, 2, 2]],
  ['sequential', [1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2]],
] as const)('%s streams share one queue', async (scheduling, order) => {
  const { device, backend } = openMock({ pace: 'manual' }, { maxStreams: 1, maxBatch: 4, scheduling });
  device.fill(device.alloc(i32, 1), 0);
  device.flush();
  for (const value of [1, 2]) {
    const [stream, buffer] = [device.createStream(), device.alloc(i32, 1)];
    for (let i = 0; i < 6; i++) stream.fill(buffer, value);
  }
  await backend.drain();
  expect(valuesOf(backend.commands).slice(1)).toEqual(order);
});

test('a busy stream cannot starve a new one of a pipelined queue', async () => {
  const { device, backend } = openMock({ pace: 'manual', maxStreams: 1, pipelineDepth: 2 }, { maxBatch: 2 });
  const busy = device.alloc(i32, 1);
  for (let i = 0; i < 100; i++) device.fill(busy, 1);
  device.createStream().fill(device.alloc(i32, 1), 2);
  await backend.drain();
  expect(valuesOf(backend.commands).indexOf(2)).toBeLessThan(8);
});

test('independent streams overtake a stalled one, and dependent ones hold no queue', async () => {
  const { device, backend } = openMock({ pace: 'manual' });
  const [slow, copy, quick] = [device.alloc(i32, 1), device.alloc(i32, 1), device.alloc(i32, 1)];
  device.fill(slow, 1);
  device.flush();
  device.createStream().copy(slow, copy);
  for (let i = 0; i < 5; i++) device.createStream().fill(quick, i);
  const reading = quick.read();
  await backend.drain([1]);
  expect([...(await reading)]).toEqual([4]);
  expect(backend.kinds).not.toContain('copy');
  const copied = copy.read();
  await backend.drain();
  expect([...(await copied)]).toEqual([1]);
});

test("a consumer starts when its producer is done, before the rest of the producer's stream", async () => {
  const { device, backend } = openMock({ pace: 'manual' });
  const [made, used, other] = [device.alloc(i32, 1), device.alloc(i32, 1), device.alloc(i32, 1)];
  device.fill(made, 1);
  device.fill(other, 2);
  device.createStream().copy(made, used);
  await turn();
  backend.finishBatch(0);
  await turn();
  expect(backend.running.map((queue) => valuesOf(queue[0]!.batch.commands))).toEqual([[2], ['copy']]);
});

test('on one queue, streams that depend on each other share a batch', async () => {
  const { device, backend } = openMock({ maxStreams: 1 });
  const out = device.alloc(i32, 1);
  const streams = [device, device.createStream(), device.createStream()];
  for (let i = 0; i < 6; i++) streams[i % 3]!.fill(out, i);
  await streams[2]!.sync();
  expect(backend.batches.map((batch) => valuesOf(batch.commands))).toEqual([[0, 1, 2, 3, 4, 5]]);
});

test('a writer waits for each of thousands of streams that read', async () => {
  const { device } = openMock();
  const shared = device.upload([7], i32);
  const reads = Array.from({ length: 5000 }, () => device.createStream().read(shared));
  device.fill(shared, 0);
  expect(new Set((await Promise.all(reads)).map(([value]) => value))).toEqual(new Set([7]));
});

test("a backend's promises may come from another realm", async () => {
  const { device, backend } = openMock();
  const foreign = runInNewContext('(promise) => Promise.resolve(promise)');
  const [submit, compile] = [backend.submit.bind(backend), backend.compile.bind(backend)];
  backend.submit = (batch) => foreign(submit(batch));
  backend.compile = (ir, options) => foreign(compile(ir, options));
  const out = device.alloc(i32, 1);
  device.launch(bump, { k: 5, out }, ONE);
  expect([...(await out.read())]).toEqual([5]);
});

test('a slow compiler holds up only the stream that needs it', async () => {
  let finish = () => {};
  const { device } = openMock({ maxStreams: 1, compile: () => new Promise((resolve) => (finish = resolve)) });
  const [out, stream] = [device.alloc(i32, 1), device.createStream()];
  device.launch(bump, { k: 5, out }, ONE);
  expect([...(await stream.upload([7], i32).read())]).toEqual([7]);
  finish();
  expect([...(await out.read())]).toEqual([5]);
});

test('an event orders streams that share no buffer, across devices too', async () => {
  const [first, second] = [openMock({ pace: 'manual' }), openMock()];
  first.device.fill(first.device.alloc(i32, 1), 1);
  const event = first.device.recordEvent();
  for (const stream of [first.device.createStream(), second.device]) {
    stream.waitEvent(event);
    stream.fill(stream.alloc(i32, 1), 2);
  }
  await turn();
  expect([event.done, valuesOf(first.backend.commands), second.backend.commands]).toEqual([false, [1], []]);
  await Promise.all([first.backend.drain(), event.sync(), second.device.sync()]);
  expect([event.done, valuesOf(first.backend.commands), second.backend.kinds]).toEqual([
    true,
    [1, 2],
    ['fill'],
  ]);
  expect(() => first.device.waitEvent({} as never)).toThrow('recordEvent');
});

test('a failure poisons its outputs and what depends on them, and the stream goes on', async () => {
  const { device, backend } = openMock({ fail: failThirteen });
  const stream = device.createStream();
  const [bad, dependent, good] = [device.alloc(i32, 4), device.alloc(i32, 4), device.alloc(i32, 1)];
  device.launch(bump, { k: 13, out: bad.subarray(0, 3) }, ONE);
  stream.launch(add, { k: 0, a: bad, b: bad, out: dependent }, ONE);
  device.launch(bump, { k: 2, out: good }, ONE);
  expect([...(await good.read())]).toEqual([2]);
  await expect(dependent.read()).rejects.toBe(boom);
  expect([device.healthy, stream.healthy]).toEqual([false, false]);
  for (const failed of [device, stream]) {
    await expect(failed.sync()).rejects.toBe(boom);
    await failed.sync();
    expect(failed.healthy).toBe(true);
  }
  expect(backend.commands.some((command) => 'scalars' in command && command.scalars[0] === 0)).toBe(false);

  expect([...(await bad.subarray(3).read())]).toEqual([0]);
  device.fill(bad.subarray(0, 2), 1);
  await expect(bad.read()).rejects.toBe(boom);
  await expect(bad.peek(() => 0)).rejects.toBe(boom);
  device.write(bad.subarray(2, 3), [2]);
  expect([...(await bad.read())]).toEqual([1, 1, 2, 0]);
  device.launch(add, { k: 0, a: bad, b: bad, out: dependent }, { threads: [3] });
  await expect(dependent.read()).rejects.toBe(boom);
  device.launch(add, { k: 0, a: bad, b: bad, out: dependent }, { threads: [4] });
  expect([...(await dependent.read())]).toEqual([4, 4, 8, 0]);
  await device.sync();
});

test("a poisoned buffer's memory comes back clean", async () => {
  const { device } = openMock({ fail: failThirteen });
  const bad = device.alloc(i32, 1);
  device.launch(bump, { k: 13, out: bad }, ONE);
  bad.dispose();
  expect([...(await device.alloc(i32, 1).read())]).toEqual([0]);
});

test('poison crosses to another device', async () => {
  const [from, to] = [openMock({ fail: failThirteen }).device, openMock().device];
  const [source, target] = [from.alloc(i32, 1), to.alloc(i32, 1)];
  from.launch(bump, { k: 13, out: source }, ONE);
  to.copy(source, target);
  await expect(target.read()).rejects.toBe(boom);
});

test('a failed compilation rejects the read, and is tried again', async () => {
  let broken = true;
  const { device, backend } = openMock({
    compile: () => (broken ? Promise.reject(new Error('no cc')) : turn()),
  });
  const out = device.alloc(i32, 1);
  device.launch(bump, { k: 1, out }, ONE);
  for (const call of [() => out.read(), () => device.sync(), () => device.prepare(bump)]) {
    expect(await failureOf(call)).toMatchObject({
      code: 'compile-failed',
      message: expect.stringContaining('no cc'),
    });
  }
  broken = false;
  device.fill(out, 1);
  device.launch(bump, { k: 1, out }, ONE);
  expect([...(await out.read())]).toEqual([3]);
  await device.dispose();
  expect(backend.breaches).toEqual([]);
});

test.each(['throws', 'rejects'])('when submit %s, the whole batch has failed', async (how) => {
  const { device, backend } = openMock();
  const submit = backend.submit.bind(backend);
  backend.submit = () => {
    backend.submit = submit;
    if (how === 'throws') throw new TypeError('bug');
    return Promise.reject(new TypeError('bug'));
  };
  const buffers = [device.upload([1], i32), device.upload([2], i32)];
  expect((await failureOf(() => device.sync())).code).toBe('internal');
  for (const buffer of buffers) expect((await failureOf(() => buffer.read())).message).toContain('bug');
  expect([...(await device.upload([3], i32).read())]).toEqual([3]);
});

test('on a pipelined backend, work that a failure passed over fails too', async () => {
  const { device } = openMock({ pipelineDepth: 2, fail: failThirteen }, { maxBatch: 2 });
  const [bad, passed, copied, later] = [1, 2, 3, 4].map((value) => device.upload([value], i32));
  await Promise.all([device.prepare(bump), device.sync()]);
  device.launch(bump, { k: 13, out: bad! }, ONE);
  device.fill(passed!, 5);
  device.copy(passed!, copied!);
  device.fill(later!, 6);
  await expect(copied!.read()).rejects.toBe(boom);
  expect([...(await later!.read())]).toEqual([6]);
});

test('counts from a buffer that are too large fail that launch alone', async () => {
  const { device, backend } = openMock({ pipelineDepth: 2 }, { maxBatch: 2 });
  const [counts, out, other] = [
    device.upload([2 ** 31, 1, 1], u32),
    device.upload([0], i32),
    device.alloc(i32, 1),
  ];
  await Promise.all([device.prepare(bump), device.sync()]);
  device.launch(bump, { k: 1, out }, { threads: counts });
  for (let i = 0; i < 4; i++) device.launch(bump, { k: 1, out: other }, ONE);
  expect((await failureOf(() => out.read())).code).toBe('limit-exceeded');
  expect([...(await other.read())]).toEqual([15]);
  expect(backend.breaches).toEqual([]);
});

test('a lost device is final, and takes no other device with it', async () => {
  const lost = new LanewiseError('device-lost', 'gone');
  const { device, backend } = openMock({ fail: (command) => failThirteen(command) && lost });
  const survivor = openMock().device;
  const [out, old, stream] = [device.alloc(i32, 1), device.upload([1], i32), device.createStream()];
  device.launch(bump, { k: 13, out }, ONE);
  survivor.copy(old, survivor.alloc(i32, 1));
  const pending = [old.read(), device.sync(), survivor.sync()];
  for (const promise of pending) await expect(promise).rejects.toBe(lost);
  for (const call of [
    () => device.sync(),
    () => stream.sync(),
    () => old.read(),
    () => device.fill(old, 0),
  ]) {
    expect(await failureOf(call)).toBe(lost);
  }
  expect([stream.healthy, survivor.healthy]).toEqual([false, true]);
  await device.dispose();
  expect(backend.breaches).toEqual([]);
});

test('enqueueing faster than the device drains fails clearly, and loses nothing', async () => {
  const { device } = openMock({}, { maxQueued: 100 });
  const out = device.upload([0], i32);
  let accepted = 0;
  const error = await failureOf(() => {
    for (; ; accepted++) device.launch(add, { k: 1, a: out, b: device.alloc(i32, 0), out }, ONE);
  });
  expect(error).toMatchObject({
    code: 'limit-exceeded',
    message: expect.stringContaining('maxQueued is 100'),
  });
  expect([accepted, ...(await out.read())]).toEqual([99, 99]);
  device.fill(out, 0);
});

test('dispose waits for queued work, frees everything once, and ends the device', async () => {
  const { device, backend } = openMock();
  const [out, stream] = [device.alloc(i32, 1), device.createStream()];
  stream.launch(bump, { k: 4, out }, ONE);
  const reading = out.read();
  await Promise.all([device.dispose(), device.dispose()]);
  expect([...(await reading)]).toEqual([4]);
  out.dispose();
  for (const call of [
    () => out.read(),
    () => stream.fill(out, 1),
    () => device.alloc(i32, 1),
    () => device.sync(),
  ]) {
    expect((await failureOf(call)).code).toBe('disposed');
  }
  expect([backend.disposals, backend.breaches, device.memoryUsage().bytesReserved]).toEqual([1, [], 0]);
});

test.each([
  [{ memoryLimit: -1 }, 'memoryLimit must be'],
  [{ maxStreams: 0 }, 'maxStreams must be'],
  [{ maxBatch: '4' }, 'maxBatch must be'],
  [{ scheduling: 'fair' }, 'scheduling must be'],
  [{ log: true }, 'log must be'],
  [{ memory: 1 }, 'no option "memory"'],
])('the options %o are refused', (options, text) => {
  expect(() => createDevice(new MockBackend(), options as DeviceOptions)).toThrow(text);
});

test('what is not a backend is refused', () => {
  for (const backend of [undefined, 'cpu', { allocate() {} }])
    expect(() => createDevice(backend as never)).toThrow('lacks');
});
