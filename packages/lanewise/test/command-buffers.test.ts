/** What the CPU's engines do beyond the conformance suite. */
import {
  cpuBackend,
  createDevice,
  i32,
  kernel,
  openDevice,
  output,
  record,
  u32,
  type Backend,
} from 'lanewise';
import { expect, test } from 'vitest';

const churn = kernel(
  { name: 'churn', args: { steps: i32, y: output(i32) }, workgroup: [1] },
  ({ steps, y }) => {
    let value = y[0]!;
    for (let i = 0; i < steps; i++) value = Math.imul(value, 1664525) + 1013904223;
    y[0] = value;
  },
);

function churned(steps: number, value: number) {
  for (let i = 0; i < steps; i++) value = (Math.imul(value, 1664525) + 1013904223) | 0;
  return value;
}

test('on native, independent launches of one thread each go to different workers, and dependent ones do not', async () => {
  const backend = (await cpuBackend({ engine: 'native', threads: 2 })) as Backend & {
    workers(): { tasks: number }[];
  };
  await using device = createDevice(backend);
  const tasks = () => backend.workers().reduce((sum, { tasks }) => sum + tasks, 0);
  const [a, b] = [device.upload([1], i32), device.upload([2], i32)];
  const tasksFor = async (...targets: (typeof a)[]) => {
    using commands = record(device, (c) =>
      targets.map((y) => c.launch(churn, { steps: 1e6, y }, { threads: [1] })),
    );
    await device.sync();
    const before = tasks();
    commands.submit();
    await device.sync();
    return tasks() - before;
  };
  expect(await tasksFor(a, a)).toBe(1);
  expect(await tasksFor(a, b)).toBeGreaterThan(1);
  expect([...(await a.read()), ...(await b.read())]).toEqual([churned(3e6, 1), churned(1e6, 2)]);
});

test.each(['native', 'wasm'] as const)('%s runs a loop with no batch from JavaScript', async (engine) => {
  const backend = await cpuBackend({ engine });
  await using device = createDevice(backend);
  const [y, counter] = [device.upload([1], i32), device.upload([0], i32)];
  using commands = record(device, (c) =>
    c.for(100_000, counter, (c) => c.if(counter, (c) => c.launch(churn, { steps: 1, y }, { threads: [1] }))),
  );
  await device.sync();
  backend.submit = () => Promise.reject(new Error('JavaScript was asked'));
  commands.submit();
  await device.sync();
  delete (backend as Partial<Backend>).submit;
  expect([...(await y.read())]).toEqual([churned(99_999, 1)]);
});

test.each(['native', 'wasm', 'check'] as const)(
  'a failure in a graph on %s names its kernel',
  async (engine) => {
    await using device = await openDevice({ engine });
    const threads = device.upload([2 ** 31, 1, 1], u32);
    record(device, (c) => c.launch(churn, { steps: 1, y: c.alloc(i32, 1) }, { threads })).submit();
    await expect(device.sync()).rejects.toThrow('Kernel "churn" was launched with 2147483648');
  },
);
