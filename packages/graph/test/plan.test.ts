import { cpuBackend } from '@lanewise/backend-cpu';
import { DummyBackend } from '@lanewise/backend-dummy';
import { record } from '@lanewise/command-buffer';
import { f32, i32, input, kernel, output } from '@lanewise/core';
import { createDevice, type DeviceBuffer } from '@lanewise/runtime';
import { instance } from '@viz-js/viz';
import { afterAll, describe, expect, test } from 'vitest';
import {
  compile,
  constant,
  createRegistry,
  evaluate,
  grad,
  normal,
  uniform,
  variable,
  type OperationKernel,
  type Plan,
  type PlanInputs,
  type Tensor,
} from '../src/index.js';
import { valuesOf } from './cases/checks.js';

const device = createDevice(await cpuBackend({ engine: 'check' }));
afterAll(() => device.dispose());

const read = (buffers: DeviceBuffer[]) =>
  Promise.all(buffers.map(async (buffer) => [...(await buffer.read())]));
const run = async (plan: Plan, inputs?: Parameters<Plan['execute']>[0]) => read(await plan.execute(inputs));
const namesIn = async (plan: Plan) => (await plan.profile()).operations.map(({ name }) => name);
const failure = (code: string, pattern: RegExp) =>
  expect.objectContaining({ code, message: expect.stringMatching(pattern) });

test('a run takes a buffer, host data, or what the variable was last set to', async () => {
  const data = new Float32Array([1, 2]);
  const x = variable(f32, [2], data);
  data.fill(9);
  using plan = await compile(device, [x.mul(2)]);
  expect(await run(plan)).toEqual([[2, 4]]);
  expect(await run(plan, new Map([[x, device.upload([3, 4], f32)]]))).toEqual([[6, 8]]);
  expect(await run(plan, [[x, [5, 6]]])).toEqual([[10, 12]]);
  x.set([7, 8]);
  expect(await run(plan)).toEqual([[14, 16]]);
  expect(await read(await evaluate(device, [x.neg()], new Map([[x, new Float32Array([1, 1])]])))).toEqual([
    [-1, -1],
  ]);
});

test('an output may be a leaf, an alias, or the same as another, and gets its own buffer', async () => {
  const x = variable(i32, [2], [1, 2]);
  const y = x.add(1);
  using plan = await compile(device, [
    x,
    y.reshape([2, 1]),
    y,
    constant(i32, [2], 7),
    constant(i32, [1], [8]),
  ]);
  const outputs = await plan.execute();
  device.fill(outputs[0]!, 0);
  device.fill(outputs[1]!, 0);
  expect(await read(outputs)).toEqual([[0, 0], [0, 0], [2, 3], [7, 7], [8]]);
  expect((await run(plan))[0]).toEqual([1, 2]);
});

test.each(['a stream', 'a recorder'])('outputs may be inputs too, on %s', async (where) => {
  const [a, b, c] = [variable(f32, [4]), variable(f32, [4]), variable(f32, [4])];
  using plan = await compile(device, [b, a.add(b), c.slice([null, null, -1]).mul(2)]);
  const buffers = [
    [1, 1, 1, 1],
    [1, 2, 3, 4],
    [1, 2, 3, 4],
  ].map((data) => device.upload(data, f32));
  const inputs = new Map([a, b, c].map((x, i) => [x, buffers[i]!]));
  if (where === 'a stream') for (let i = 0; i < 3; i++) plan.enqueue(device.createStream(), inputs, buffers);
  else {
    using commands = record(device, (r) =>
      r.for(3, r.alloc(i32, 1), (r) => plan.enqueue(r, inputs, buffers)),
    );
    plan.dispose();
    commands.submit();
  }
  expect(await read(buffers)).toEqual([
    [3, 5, 7, 9],
    [5, 8, 11, 14],
    [32, 24, 16, 8],
  ]);
});

test('an output may partly overlap an input, and other buffers may follow', async () => {
  const x = variable(f32, [3]);
  using plan = await compile(device, [x.add(10)]);
  const line = device.upload([1, 2, 3, 4], f32);
  plan.enqueue(device, [[x, line.subarray(0, 3)]], [line.subarray(1)]);
  expect([await read([line]), await run(plan, [[x, line.subarray(1)]])]).toEqual([
    [[1, 11, 12, 13]],
    [[21, 22, 23]],
  ]);
});

test('two outputs may trade buffers between runs, where one holds the input', async () => {
  const x = variable(f32, [1]);
  using plan = await compile(device, [x.add(10), x.mul(2), x.neg()]);
  const [a, b, c] = [device.upload([1], f32), device.alloc(f32, 1), device.alloc(f32, 1)];
  plan.enqueue(device, [[x, a]], [b, a, c]);
  plan.enqueue(device, [[x, a]], [a, b, c]);
  expect(await read([a, b, c])).toEqual([[12], [4], [-2]]);
});

describe('a recording', () => {
  test('follows set(), on any stream, when nested, and after its plan is gone', async () => {
    const [x, y] = [variable(f32, [1], 1), device.alloc(f32, 1)];
    const plan = await compile(device, [x.neg()]);
    using commands = record(device, (c) => plan.enqueue(c, [], [y]));
    using outer = record(device, (c) => c.for(2, c.alloc(i32, 1), (c) => c.nest(commands)));
    expect(await run(plan, [[x, [7]]])).toEqual([[-7]]);
    plan.dispose();
    const readings = [commands, commands, outer, commands].map((buffer, i) => {
      if (i > 0) x.set(i + 1);
      buffer.submit(i % 2 ? device.createStream() : device);
      return read([y]);
    });
    expect((await Promise.all(readings)).flat(2)).toEqual([-1, -2, -3, -4]);
  });

  test('keeps each value that was set while it was made, until the next set()', async () => {
    const x = variable(f32, [1], 1);
    const outs = [0, 1, 2, 3].map(() => device.alloc(f32, 1));
    using plan = await compile(device, [x.neg()]);
    using early = record(device, (c) => plan.enqueue(c, [], [outs[0]!]));
    x.set(2);
    using commands = record(device, (c) => {
      c.nest(early);
      plan.enqueue(c, [], [outs[1]!]);
      x.set(3);
      plan.enqueue(c, [], [outs[2]!]);
      plan.enqueue(c, [[x, [9]]], [outs[3]!]);
    });
    commands.submit();
    expect((await read(outs)).flat()).toEqual([-3, -2, -3, -9]);
    x.set(4);
    commands.submit();
    expect((await read(outs)).flat()).toEqual([-4, -4, -4, -9]);
  });
});

test('new host data needs no new recording', async () => {
  let recordings = 0;
  const copy = createRegistry().define({
    name: 'copy',
    kernels: { any: (queue, { inputs, output }) => (recordings++, queue.copy(inputs[0]!, output)) },
  });
  const [x, y] = [variable(f32, [1], 1), device.alloc(f32, 1)];
  using plan = await compile(device, [copy([x])]);
  recordings = 0;
  const readings = [[], [[x, [2]]], [], [[x, [3]]], [], []].map((inputs, i) => {
    if (i === 5) x.set(4);
    plan.enqueue(device, inputs as PlanInputs, [y]);
    return read([y]);
  });
  expect([(await Promise.all(readings)).flat(2), recordings]).toEqual([[1, 2, 1, 3, 1, 4], 1]);
});

test('an input that is not in the graph, or comes twice, is an error in every kind of run', async () => {
  const [x, stray, y] = [variable(f32, [1], 1), variable(f32, [1]), device.alloc(f32, 1)];
  using plan = await compile(device, [x.neg()]);
  const calls: ((inputs: PlanInputs) => unknown)[] = [
    (inputs) => plan.execute(inputs),
    (inputs) => plan.profile(inputs),
    (inputs) => plan.enqueue(device, inputs, [y]),
    (inputs) => record(device, (c) => plan.enqueue(c, inputs, [y])),
    (inputs) => evaluate(device, [x.neg()], inputs),
  ];
  for (const call of calls) {
    for (const [key, pattern] of [
      [stray, /not in the graph/],
      [x, /twice/],
    ] as const)
      await expect(
        (async () =>
          call([
            [x, [2]],
            [key, [3]],
          ]))(),
      ).rejects.toEqual(failure('invalid-argument', pattern));
  }
  const both = new Map([
    [x, [2]],
    [stray, [3]],
  ]);
  expect(await run(await compile(device, [x.neg()], { ignoreUnusedInputs: true }), both)).toEqual([[-2]]);
  // A gradient's graph has all that its loss has, whether it needs it or not.
  expect(await read(await evaluate(device, grad(x.add(stray), [x]), both))).toEqual([[1]]);
});

test('inputs and outputs may be parts of one buffer', async () => {
  const xs = [0, 1, 2, 3].map(() => variable(f32, [2]));
  using plan = await compile(
    device,
    xs.map((x) => x.neg()),
  );
  const line = device.upload([1, 2, 3, 4, 5, 6, 7, 8, 9], f32);
  const part = (start: number) => line.subarray(start, start + 2);
  plan.enqueue(
    device,
    xs.map((x, i) => [x, part(2 * i)] as const),
    [7, 1, 5, 3].map(part),
  );
  expect(await read([line])).toEqual([[1, -3, -4, -7, -8, -5, -6, -1, -2]]);
});

test('the second derivative of a piecewise linear function is 0', async () => {
  const x = variable(f32, [2], [-1, 3]);
  const curvatures = [x.relu(), x.maximum(0), x.minimum(0), x.max(), x.abs()].flatMap((y) =>
    grad(grad(y.sum(), [x])[0]!.sum(), [x]),
  );
  expect((await valuesOf(device, curvatures)).flat().map(Math.abs)).toEqual(Array(10).fill(0));
});

test('each wrong argument is named, and nothing runs', async () => {
  const x = variable(f32, [2, 3]);
  const y = x.exp();
  const plan = await compile(device, [y, y.sum()]);
  const [six, one] = [device.alloc(f32, 6), device.alloc(f32, 1)];
  const other = createDevice(new DummyBackend());
  const cases: [() => unknown, RegExp][] = [
    [() => plan.execute(), /variable of f32 \[2, 3\] has no value/],
    [() => plan.execute([[x, one]]), /f32 \[2, 3\].*6 f32.*1 f32/],
    [() => plan.execute([[x, device.alloc(i32, 6)]]), /6 f32.*6 i32/],
    [() => plan.execute([[x, [1]]]), /6 elements, but has 1/],
    [() => plan.execute([[x, new Int32Array(6)]]), /Float32Array/],
    [() => plan.execute([[x, other.alloc(f32, 6)]]), /another device/],
    [() => plan.execute([[y, six]]), /result of exp/],
    [() => plan.execute({ x: six } as never), /must be a Map/],
    [() => plan.enqueue(device, [[x, six]], [six]), /2 output buffers/],
    [() => plan.enqueue(device, [[x, six]], [one, six]), /Output 0/],
    [() => plan.enqueue(device, [[x, six]], [six, six.subarray(5)]), /Output 1 shares/],
    [() => plan.enqueue(other, [[x, six]], [six, one]), /own device/],
    [() => compile(device, y as never), /array of tensors/],
    [() => evaluate([y] as never, [y]), /needs a device/],
  ];
  for (const [call, pattern] of cases)
    await expect((async () => call())()).rejects.toEqual(failure('invalid-argument', pattern));
  expect(await read([six])).toEqual([[0, 0, 0, 0, 0, 0]]);
  plan.dispose();
  await expect(plan.execute()).rejects.toEqual(failure('disposed', /plan/));
});

test('chains fuse into their producers and into reductions', async () => {
  const [a, b, c] = [variable(f32, [2, 3], 1), variable(f32, [3, 4], 1), variable(f32, [4], 1)];
  const hidden = a.matmul(b).add(c).relu();
  const outputs = [hidden, hidden.transpose().square().sum(0).sqrt()];
  expect(await namesIn(await compile(device, outputs))).toEqual(['matmul+add+relu', 'square+sum+sqrt']);
  expect((await namesIn(await compile(device, outputs, { fuse: false }))).length).toBeGreaterThan(6);
});

test('a product and its gradients read a transposed operand where it lies', async () => {
  const [x, w] = [variable(f32, [2, 3, 4], 1), variable(f32, [5, 4], 1)];
  const gradients = grad(x.matmul(w.transpose()).exp().sum(), [x, w]);
  expect(await namesIn(await compile(device, gradients))).toEqual(['matmul+exp+times', 'matmul', 'matmul']);
});

test('noise is fresh at each run and each replay, and a seed repeats the series', async () => {
  const noise = [uniform([4], { seed: 5 }), normal([4])];
  const [first, second] = [
    await compile(device, [...noise, noise[1]!.sub(noise[1]!)]),
    await compile(device, noise),
  ];
  const draws = [await run(first), await run(first), await run(second), await run(second)];
  expect(draws.slice(2).map(([seeded]) => seeded)).toEqual([draws[0]![0], draws[1]![0]]);
  expect(draws[0]![2]).toEqual([0, 0, 0, 0]);
  const outputs = [device.alloc(f32, 4), device.alloc(f32, 4)];
  using commands = record(device, (c) => second.enqueue(c, [], outputs));
  for (let i = 0; i < 2; i++) {
    commands.submit();
    draws.push(await read(outputs));
  }
  expect([0, 1].map((which) => new Set(draws.map((draw) => String(draw[which]))).size)).toEqual([4, 6]);
});

describe('operations of your own', () => {
  const cubeKernel = kernel(
    { name: 'cube', args: { k: f32, x: input(f32), y: output(f32) } },
    ({ k, x, y }, { globalId: { x: i } }) => {
      y[i]! += k * x[i]! ** 3;
    },
  );
  const cubing =
    (k: number): OperationKernel =>
    (queue, { inputs: [x], output: y }) =>
      queue.launch(cubeKernel, { k, x: x as never, y: y as never }, { threads: [y.length] });
  const x = variable(f32, [2], [1, 2]);

  test('a kernel is a node, with its own gradient', async () => {
    const cube = createRegistry().define({
      name: 'cube',
      kernels: { any: cubing(1) },
      gradient: ({ inputs: [x], dy }) => [dy.mul(x!.square()).mul(3)],
    });
    const y = cube([x.add(1)]);
    using plan = await compile(device, [y, ...grad(y.sum(), [x])]);
    await run(plan);
    expect(await run(plan)).toEqual([
      [8, 27],
      [12, 27],
    ]);
  });

  test("the backend's own kernel comes first, then any, then the host, and then it is an error", async () => {
    const registry = createRegistry();
    const y = registry.define({
      name: 'cube',
      kernels: { cuda: cubing(9), any: cubing(1) },
      host: () => [0, 0],
    })([x]);
    registry.defineKernel('cube', 'cpu', cubing(2));
    expect(registry.list().at(-1)).toEqual({
      name: 'cube',
      kernels: ['cuda', 'any', 'cpu'],
      hasHost: true,
      hasGradient: false,
    });
    for (const [backend, expected] of [
      ['none', [2, 16]],
      ['cpu', [1, 8]],
      ['any', [0, 0]],
    ] as const) {
      expect(registry.removeKernel('cube', backend)).toBe(backend !== 'none');
      expect(await valuesOf(device, [y])).toEqual([expected]);
    }
    expect(() => registry.define({ name: 'cube' })).toThrow('defined already');
    expect(registry.remove('cube')).toBe(true);
    await expect(compile(device, [y])).rejects.toEqual(failure('unsupported', /cube\(\).*removed/));
    await expect(compile(device, [registry.define({ name: 'cube' })([x])])).rejects.toEqual(
      failure('unsupported', /no kernel for the backend "cpu"/),
    );
  });

  test('an async kernel is refused, as its work would come too late', async () => {
    const late: OperationKernel = (queue, { output }) =>
      Promise.resolve().then(() => queue.fill(output, 1)) as never;
    const y = createRegistry().define({ name: 'late', kernels: { any: late } })([x]);
    await expect(compile(device, [y])).rejects.toEqual(failure('invalid-argument', /late\(\) is async/));
  });

  test('a built-in is replaced in the plans of one registry alone', async () => {
    const registry = createRegistry();
    registry.defineKernel('neg', 'cpu', cubing(1));
    const y = x.add(1).neg().add(1);
    expect([await run(await compile(device, [y], { registry })), await valuesOf(device, [y])]).toEqual([
      [[9, 28]],
      [[-1, -2]],
    ]);
  });

  test('a host function splits a plan, keeps its place in the stream, and shows in the profile', async () => {
    const name = 'sort "it" <b>';
    const sort = createRegistry().define<{ first: number }>({
      name,
      infer: (_, { first }) => ({ type: f32, shape: [first] }),
      host: ({ inputs: [values], attributes }) =>
        Promise.resolve(values!.toSorted().subarray(0, attributes.first)),
    });
    const v = variable(f32, [3], [3, 1, 2]);
    const doubled = v.mul(2);
    const before = device.liveGraphs;
    using plan = await compile(device, [
      sort([doubled], { first: 2 })
        .pad([[0, 1]])
        .sub(doubled),
    ]);
    const state = device.upload([3, 1, 2], f32);
    for (let i = 0; i < 2; i++) plan.enqueue(device, [[v, state]], [state]);
    expect([await read([state]), device.liveGraphs - before]).toEqual([[[0, -12, 8]], 2]);
    const { operations } = await plan.profile();
    expect(operations.filter(({ place }) => place === 'host')).toMatchObject([
      { name, shape: [2], bytesCopied: 20 },
    ]);
    expect(() => record(device, (c) => plan.enqueue(c, [], [state]))).toThrow(
      failure('unsupported', /sort "it" <b>\(\) runs on the host/),
    );
    const svg = (await instance()).renderString(plan.toDot(), { format: 'svg' });
    expect(svg).toMatch(/sort &quot;it&quot; &lt;b&gt;[^]*on the host[^]*output 0/);
  });

  test('a host function that fails rejects that run, and the next one works', async () => {
    const results = [() => [1], () => Promise.reject(new Error('no luck')), () => [5, 6]];
    const y = createRegistry().define({ name: 'moody', host: () => results.shift()!() })([x]);
    using plan = await compile(device, [y.matmul(x).add(uniform([]).mul(0))]);
    await expect(plan.execute()).rejects.toThrow(/moody\(\)'s result/);
    await expect(plan.execute()).rejects.toThrow(/moody\(\) failed: no luck/);
    expect(await run(plan)).toEqual([[17]]);
  });
});

describe('on the dummy', () => {
  const MIB = 2 ** 20;

  test('a plan tells its peak memory, in which temporaries are shared and allocated once', async () => {
    const dummy = createDevice(new DummyBackend());
    const x = variable(f32, [2 ** 23, 32]);
    const plan = await compile(dummy, [Array.from({ length: 20 }).reduce<Tensor>((y) => y.softmax(), x)]);
    expect([plan.peakBytes / MIB, dummy.memoryUsage().bytesInUse]).toEqual([4 * 1024, 0]);
    const [from, to] = [dummy.alloc(f32, x.size), dummy.alloc(f32, x.size)];
    for (const [a, b] of [
      [from, to],
      [to, from],
      [from, to],
    ])
      plan.enqueue(dummy, [[x, a!]], [b!]);
    expect(dummy.memoryUsage().peakBytesInUse).toBe(plan.peakBytes);
    plan.dispose();
    await dummy.sync();
    expect([dummy.memoryUsage().allocations, dummy.liveGraphs]).toEqual([2, 0]);
    await dummy.dispose();
  });

  test("the views that a user's kernel makes hold no temporary", async () => {
    await using dummy = createDevice(new DummyBackend());
    // The collector cannot help with views that are kept.
    const kept: DeviceBuffer[] = [];
    const copy = createRegistry().define({
      name: 'copy',
      kernels: {
        any(queue, { inputs: [x], output }) {
          kept.push(x!.view(i32).subarray(), output.subarray().view(i32));
          queue.copy(kept.at(-2)!, kept.at(-1)!);
        },
      },
    });
    const x = variable(f32, [MIB / 4], 1);
    const y = Array.from({ length: 60 }).reduce<Tensor>((y) => copy([y]), x);
    for (const buffer of await evaluate(dummy, [y])) buffer.dispose();
    const plan = await compile(dummy, [y]);
    await plan.execute();
    expect([plan.peakBytes / MIB, dummy.memoryUsage().peakBytesInUse / MIB]).toEqual([4, 4]);
  });

  test('a chain of 100,000 nodes and its gradient take few kernels', async () => {
    const backend = new DummyBackend();
    await using dummy = createDevice(backend);
    const x = variable(f32, [8], 1);
    let y: Tensor = x;
    for (let i = 0; i < 25_000; i++) y = y.add(i).neg().reshape([2, 4]).reshape([8]);
    const plan = await compile(dummy, [y, ...grad(y.sum(), [x])]);
    await plan.execute();
    const { compiles, launches } = backend.report();
    expect([compiles < 10, launches < 1300]).toEqual([true, true]);
  });
});
