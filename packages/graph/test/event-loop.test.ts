/** A clock that moves at each look makes every long job pause, whatever the machine's speed. */
import { cpuBackend } from '@lanewise/backend-cpu';
import { DummyBackend } from '@lanewise/backend-dummy';
import { f32 } from '@lanewise/core';
import { createDevice, type Device, type DeviceBuffer } from '@lanewise/runtime';
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { compile, concat, createRegistry, evaluate, uniform, variable, type Tensor } from '../src/index.js';

const device = createDevice(await cpuBackend({ engine: 'check' }));
afterAll(() => device.dispose());

let clock = 0;
beforeEach(() => void vi.spyOn(performance, 'now').mockImplementation(() => (clock += 0.25)));
afterEach(() => {
  vi.restoreAllMocks();
  expect(device.memoryUsage().bytesInUse).toBe(0);
});

const LAYERS = 300;

/** `x + LAYERS * step`, in a kernel for each layer. */
function longChain(x: Tensor, step: Tensor) {
  let y = x;
  for (let i = 0; i < LAYERS; i++) y = concat([y.add(step)]);
  return y;
}

async function valueOf(outputs: Promise<DeviceBuffer[]>) {
  using buffer = (await outputs)[0]!;
  return (await buffer.read())[0];
}

/** The most calls of `tick` within one turn of the event loop, while a job runs. */
async function busiestTurn(job: (tick: () => void) => Promise<unknown>) {
  let [count, most, isOver] = [0, 0, false];
  const turn = () => {
    count = 0;
    if (!isOver) setImmediate(turn);
  };
  turn();
  await job(() => (most = Math.max(most, ++count)));
  isOver = true;
  return most;
}

test.each<[string, (device: Device, y: Tensor) => Promise<unknown>]>([
  ['compile', (device, y) => compile(device, [y])],
  ['evaluate', (device, y) => evaluate(device, [y])],
  ['execute', async (device, y) => (await compile(device, [y])).execute()],
  ['profile', async (device, y) => (await compile(device, [y])).profile()],
  ['four at once', (device, y) => Promise.all([0, 1, 2, 3].map(() => evaluate(device, [y])))],
])('%s of a long graph takes few steps in each turn', async (_, call) => {
  await using dummy = createDevice(new DummyBackend());
  const most = await busiestTurn((tick) => {
    const counted = createRegistry().define({ name: 'counted', kernels: { any: tick } });
    let y: Tensor = variable(f32, [1], 0);
    for (let i = 0; i < 1000; i++) y = counted([y]);
    return call(dummy, y);
  });
  expect(most).toBeGreaterThan(0);
  expect(most).toBeLessThan(100);
});

test('one step of a thousand launches pauses too, and each kernel is prepared before its launch', async () => {
  await using dummy = createDevice(new DummyBackend());
  const [launch, prepare] = [dummy.launch.bind(dummy), vi.spyOn(dummy, 'prepare')];
  const x = variable(f32, [2], 1);
  const most = await busiestTurn((tick) => {
    vi.spyOn(dummy, 'launch').mockImplementation((kernel, args, size) => {
      expect(prepare.mock.calls.map(([prepared]) => prepared)).toContain(kernel);
      tick();
      launch(kernel, args, size);
    });
    return evaluate(dummy, [concat(Array(1000).fill(x))]);
  });
  expect(most).toBeGreaterThan(0);
  expect(most).toBeLessThan(100);
});

test.each(['evaluate', 'execute'])('%s sees its inputs as they were at the call', async (name) => {
  const [x, step] = [variable(f32, [1]), variable(f32, [1])];
  const y = longChain(x, step);
  const plan = await compile(device, [y]);
  const buffer = device.alloc(f32, 1);
  const results = [1, 2, 3].map((value) => {
    device.fill(buffer, 1000 * value);
    step.set(value);
    return valueOf(name === 'execute' ? plan.execute([[x, buffer]]) : evaluate(device, [y], [[x, buffer]]));
  });
  step.set(9);
  plan.enqueue(device, [[x, buffer]], [buffer]);
  buffer.dispose();
  plan.dispose();
  expect(await Promise.all(results)).toEqual([1, 2, 3].map((value) => (1000 + LAYERS) * value));
});

test('with no room for a copy of its inputs, a run does not pause', async () => {
  await using small = createDevice(new DummyBackend(), { memoryLimit: 2 ** 20 });
  const x = variable(f32, [150_000]);
  const buffer = small.alloc(f32, x.size);
  const outputs = evaluate(small, [longChain(x.sum().reshape([1]), variable(f32, [1], 1))], [[x, buffer]]);
  buffer.dispose();
  expect(await outputs).toHaveLength(1);
});

test.each(['evaluate', 'execute'])('%s leaves the room that the run needs', async (name) => {
  await using small = createDevice(await cpuBackend({ engine: 'check' }), { memoryLimit: 2 ** 18 });
  const [x, one] = [variable(f32, [18_000]), variable(f32, [1], 1)];
  // The input and two temporaries of its size fit, but a copy beside them does not.
  const y = concat([concat([x.add(longChain(one, one))])]).max();
  const plan = await compile(small, [y]);
  const inputs = new Map([[x, small.upload(new Float32Array(x.size).fill(5))]]);
  const outputs = name === 'execute' ? plan.execute(inputs) : evaluate(small, [y], inputs);
  expect(await valueOf(outputs)).toBe(LAYERS + 6);
});

test.each(['evaluate', 'execute'])('%s does not fail by an input that it ignores', async (name) => {
  const [x, unused] = [variable(f32, [1], 1), variable(f32, [1])];
  const broken = createRegistry().define({
    name: 'broken',
    host: () => Promise.reject(new Error('no luck')),
  });
  using failing = await compile(device, [broken([x])]);
  using poisoned = device.alloc(f32, 1);
  failing.enqueue(device, [], [poisoned]);
  await expect(device.sync()).rejects.toThrow('no luck');

  const [y, inputs, options] = [longChain(x, x), new Map([[unused, poisoned]]), { ignoreUnusedInputs: true }];
  using plan = await compile(device, [y], options);
  const outputs = name === 'execute' ? plan.execute(inputs) : evaluate(device, [y], inputs, options);
  expect(await valueOf(outputs)).toBe(LAYERS + 1);
});

test('a plan copies no input that it ignores', async () => {
  await using dummy = createDevice(new DummyBackend());
  const [x, unused] = [variable(f32, [1], 1), variable(f32, [2 ** 20])];
  const plan = await compile(dummy, [longChain(x, x)], { ignoreUnusedInputs: true });
  const buffer = dummy.alloc(f32, unused.size);
  await plan.execute([[unused, buffer]]);
  expect(dummy.memoryUsage().peakBytesInUse).toBeLessThan(2 * buffer.byteLength);
});

test.each(['compile', 'evaluate'])('%s sees a registry as it was at the call', async (name) => {
  const registry = createRegistry();
  const own = registry.define({ name: 'own', host: () => [1000] });
  const x = variable(f32, [1], 1);
  const y = longChain(own([x]).add(x.neg()), x);
  const run = async () => {
    if (name === 'evaluate') return await valueOf(evaluate(device, [y], [], { registry }));
    using plan = await compile(device, [y], { registry });
    return await valueOf(plan.execute());
  };
  const results = [run()];
  registry.defineKernel('own', 'any', (queue, { output }) => queue.fill(output, 2000));
  results.push(run());
  registry.defineKernel('neg', 'cpu', (queue, { output }) => queue.fill(output, 7));
  results.push(run());
  registry.removeKernel('own', 'any');
  results.push(run());
  registry.remove('own');
  expect(await Promise.all(results)).toEqual([999, 1999, 2007, 1007].map((start) => start + LAYERS));
  await expect(run()).rejects.toThrow('has been removed');
});

test('runs that pause draw the seeded series in the order of their calls', async () => {
  const noise = uniform([1], { seed: 3 });
  using short = await compile(device, [noise]);
  using long = await compile(device, [longChain(noise, variable(f32, [1], 0))]);
  const [expected, found] = [short, long].map((plan) =>
    Promise.all([0, 1, 2].map(() => valueOf(plan.execute()))),
  );
  expect(await found).toEqual(await expected);
});

test('a run that fails after a pause rejects alone, and leaks nothing', async () => {
  const broken = createRegistry().define({
    name: 'broken',
    host: () => Promise.reject(new Error('no luck')),
  });
  const x = variable(f32, [1], 1);
  const y = longChain(x, x);
  const results = await Promise.allSettled(
    [longChain(broken([y]), x), y].map((z) => valueOf(evaluate(device, [z]))),
  );
  expect(results).toMatchObject([
    { reason: { message: expect.stringContaining('no luck') } },
    { value: LAYERS + 1 },
  ]);
  await device.sync();
});

test('peakBytes leaves out what others allocate meanwhile', async () => {
  await using dummy = createDevice(new DummyBackend());
  const x = variable(f32, [1000]);
  const y = longChain(x, x);
  const { peakBytes } = await compile(dummy, [y]);
  const others: DeviceBuffer[] = [];
  const timer = setInterval(() => others.push(dummy.alloc(f32, 1000)));
  const plan = await compile(dummy, [y]);
  clearInterval(timer);
  expect([peakBytes, plan.peakBytes]).toEqual([16_000, 16_000]);
});
