import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { DummyBackend } from '@lanewise/backend-dummy';
import { f32, i32 } from '@lanewise/core';
import { createDevice } from '@lanewise/runtime';
import { expect, test, vi } from 'vitest';
import {
  createCommandBuffer,
  record,
  type Builder,
  type CommandBuffer,
  type Recorder,
} from '../src/index.js';
import { dryRun, mixInto } from './dry-run.js';

const failure = (code: string, text: string | RegExp = '') =>
  expect.objectContaining({
    code,
    message: typeof text === 'string' ? expect.stringContaining(text) : expect.stringMatching(text),
  });

const CALLS: Record<string, [(commands: CommandBuffer) => unknown, ...string[]]> = {
  submit: [(commands) => commands.submit(), 'finalized'],
  update: [(commands) => commands.update(() => {}), 'finalized'],
  beginUpdate: [(commands) => commands.beginUpdate(), 'finalized'],
  cancelUpdate: [(commands) => commands.cancelUpdate(), 'updating'],
  finalize: [(commands) => commands.finalize(), 'recording', 'updating'],
  recorder: [(commands) => commands.recorder, 'recording', 'updating'],
  nodes: [(commands) => commands.nodes(), 'finalized', 'updating'],
  barriers: [(commands) => commands.barriers(), 'finalized', 'updating'],
  toDot: [(commands) => commands.toDot(), 'finalized', 'updating'],
  nest: [(commands) => record(commands.device, (c) => c.nest(commands)), 'finalized'],
};

test.each(['recording', 'finalized', 'updating', 'disposed'])(
  'each call is allowed or refused in the state %s',
  (state) => {
    const { device } = dryRun();
    for (const [name, [call, ...allowed]] of Object.entries(CALLS)) {
      const commands = createCommandBuffer(device);
      if (state !== 'recording') commands.finalize();
      if (state === 'updating') commands.beginUpdate();
      if (state === 'disposed') commands.dispose();
      expect(commands.state).toBe(state);
      if (allowed.includes(state)) call(commands);
      else
        expect(() => call(commands)).toThrow(
          failure(state === 'disposed' ? state : 'invalid-state', new RegExp(`${name}.*${state}`)),
        );
    }
  },
);

test('a nested-only buffer is not submitted, and is not counted as a live graph', async () => {
  const { device, a } = dryRun();
  const inner = record(device, (c) => c.fill(a, 1), { mode: 'nested' });
  expect(() => inner.submit()).toThrow(failure('invalid-state', 'nest()'));
  const outer = record(device, (c) => c.nest(inner));
  outer.update((c) => c.nest(inner));
  outer.submit();
  outer.dispose();
  expect(device.liveGraphs).toBe(1);
  await device.sync();
  expect(device.liveGraphs).toBe(0);
});

test('a recorder that has finished refuses commands, and so does a builder that awaits', () => {
  const { device, a } = dryRun();
  let kept!: Recorder;
  record(device, (c) => (kept = c));
  expect(() => kept.fill(a, 0)).toThrow(failure('invalid-state'));
  const late: Builder = async (c) => c.fill(a, await Promise.resolve(0));
  expect(() => record(device, late)).toThrow(failure('invalid-argument', 'returned a promise'));
  expect(() => record(device, (c) => c.if(a, late))).toThrow(
    failure('invalid-argument', 'first branch of if()'),
  );
});

test('a builder that only returns its commands is refused', () => {
  const { device, a } = dryRun();
  const filling = (value: number) => (c: Recorder) => c.fill(a, value);
  expect(() => record(device, filling as never)).toThrow(failure('invalid-argument', 'returned a function'));
  expect(() =>
    record(device, function* (c) {
      yield c.fill(a, 1);
    }),
  ).toThrow(failure('invalid-argument', 'returned a generator'));
});

test('bad arguments name their cause, and leave nothing behind', () => {
  const { device, a, buffer } = dryRun();
  const [other, floats, empty] = [dryRun(), device.alloc(f32, 1), buffer(0)];
  const foreign = record(other.device, () => {});
  const nothing = () => {};
  const before = device.memoryUsage().allocations;
  const cases = [
    [(c) => c.if(floats, nothing), 'i32 or u32'],
    [(c) => c.if(empty, nothing), 'with an element'],
    [(c) => c.if(true, nothing), 'must be a buffer'],
    [(c) => c.if(other.a, nothing), 'another device'],
    [(c) => c.if(a), 'first branch'],
    [(c) => c.case(a, nothing), 'array of branches'],
    [(c) => c.case(a, [nothing, undefined]), 'Branch 1'],
    [(c) => c.for(-1, a, nothing), 'whole number'],
    [(c) => c.for(2 ** 31, a, nothing), 'whole number'],
    [(c) => c.while(a, nothing, { maxIterations: 1.5 }), 'maxIterations'],
    [(c) => c.while(a, nothing, { max: 1 }), 'no option "max"'],
    [(c) => c.copy(other.a, a), 'another device'],
    [(c) => c.nest({}), 'nest() takes'],
    [(c) => c.nest(foreign), 'another device'],
    [(c) => c.scope(1), 'must be a string'],
    [(c) => c.barrier({ from: 'x' }), 'from, to'],
    [(c) => record(device, nothing).submit(c), 'c.nest'],
    [() => record(device, nothing).submit(other.device), "another device's"],
    [() => record(device, nothing).setEnabled(0, false), 'id of a command'],
    [() => record(device, nothing, { mode: 'inner' as never }), 'mode'],
    [() => record({} as never, nothing), 'needs a device'],
  ];
  for (const [wrong, text] of cases) {
    expect(() => record(device, (c) => [c.alloc(i32, 9).dispose(), wrong(c)])).toThrow(
      failure('invalid-argument', text),
    );
  }
  expect(device.memoryUsage().allocations).toBe(before);
});

test('a body that throws is left out whole, if its builder goes on', () => {
  const { device, a } = dryRun();
  const commands = record(device, (c) => {
    expect(() => c.if(a, (c) => [c.fill(a, 1), c.fill(a, 0.5)])).toThrow();
    c.fill(a, 2);
  });
  expect(commands.nodes().map(({ kind, parent }) => [kind, parent])).toEqual([['fill', undefined]]);
});

test('an update of another structure names the first difference', () => {
  const { device, a, b } = dryRun();
  const fill: Builder = (c) => c.fill(b, 0);
  const twice: Builder = (c) => [fill(c), fill(c)];
  const commands = record(device, (c) => [fill(c), c.case(a, [fill, fill]), c.barrier()]);
  const before = commands.toDot();
  const cases: [Builder, RegExp][] = [
    [(c) => mixInto(c, a, b), /command 0: the recording has fill\(\), and the update has a launch of "mix"/],
    [(c) => c.scope('x').fill(b, 0), /command 0.*fill\(\) in scope "x"/],
    [fill, /command 1.*the update has no more commands/],
    [(c) => [fill(c), c.case(a, [fill])], /command 1.*2 branches.*1 branches/],
    [
      (c) => [fill(c), c.case(a, [twice, () => {}])],
      /command 3: the recording has the end of "0" in command 1/,
    ],
    [(c) => [fill(c), c.case(a, [fill, fill]), c.barrier(['x'])], /command 4.*\["main"\].*\["x"\]/],
    [(c) => [fill(c), c.case(a, [fill, fill]), c.barrier(), fill(c)], /command 5: the recording has no more/],
  ];
  for (const [builder, message] of cases)
    expect(() => commands.update(builder)).toThrow(failure('invalid-argument', message));
  expect([commands.state, commands.toDot()]).toEqual(['finalized', before]);
});

test('depth and length are refused past their limits, also where nesting doubles them', () => {
  const { device, a } = dryRun();
  const endless: Builder = (c) => c.if(a, endless);
  expect(() => record(device, endless)).toThrow(failure('limit-exceeded', '32 deep'));
  const grow = (copies: number) => () => {
    for (let inner = record(device, (c) => c.fill(a, 0)); ;) {
      using last = inner;
      inner = record(device, (c) => Array.from({ length: copies }, () => c.nest(last)));
    }
  };
  expect(grow(1)).toThrow(failure('limit-exceeded', '32 deep'));
  expect(grow(10)).toThrow(failure('limit-exceeded', '1048576 commands'));
});

test('disposed scratch memory is used again, by later calls and by updates', () => {
  const { device, a } = dryRun();
  const before = device.memoryUsage().bytesInUse;
  const work: Builder = (c) => {
    for (let i = 0; i < 50; i++) {
      using scratch = c.alloc(i32, 1000);
      mixInto(c, a, scratch);
    }
  };
  const commands = record(device, work);
  for (let i = 0; i < 3; i++) commands.update(work);
  expect(device.memoryUsage().peakBytesInUse - before).toBe(4000);
  commands.dispose();
  expect(device.memoryUsage().bytesInUse).toBe(before);
});

test('views that were dropped do not keep disposed scratch memory from being used again', () => {
  const { device, a } = dryRun();
  using _ = record(device, (c) => {
    for (let i = 0; i < 50; i++) {
      using scratch = c.alloc(f32, 2 ** 20);
      mixInto(c, a, scratch.view(i32));
    }
  });
  expect(device.memoryUsage().peakBytesInUse).toBeLessThan(4 * 2 ** 22);
});

test('command buffers that were dropped make room under a limit', () => {
  const device = createDevice(new DummyBackend(), { memoryLimit: 2 ** 24 });
  for (let i = 0; i < 20; i++) record(device, (c) => c.alloc(i32, 2 ** 20).dispose());
  expect(device.liveGraphs).toBeLessThanOrEqual(4);
});

test('scratch memory is not zeroed where the next command replaces it, unless that is off', async () => {
  const { backend, device, a } = dryRun();
  const commands = record(device, (c) => c.copy(a, c.alloc(i32, 4)));
  const filledByRun = async () => {
    const { bytesFilled } = backend.report();
    commands.submit();
    await device.sync();
    return backend.report().bytesFilled - bytesFilled;
  };
  expect(await filledByRun()).toBe(0);
  commands.setEnabled(1, false);
  expect(await filledByRun()).toBe(16);
});

test('on the dummy a while ends at once, and a for runs all of its passes', async () => {
  const { backend, device, a, b } = dryRun();
  device.fill(a, 1);
  record(device, (c) => [
    c.while(a, (c) => mixInto(c, a, b)),
    c.for(5000, a, (c) => mixInto(c, a, b)),
  ]).submit();
  await device.sync();
  expect(backend.report().launches).toBe(5000);
});

test('a command buffer that the program drops gives everything back', async () => {
  const { device } = dryRun();
  const before = device.memoryUsage().bytesInUse;
  record(device, (c) => c.alloc(i32, 100).dispose());
  setFlagsFromString('--expose-gc');
  await vi.waitFor(() => {
    runInNewContext('gc')();
    expect([device.liveGraphs, device.memoryUsage().bytesInUse <= before]).toEqual([0, true]);
  }, 20_000);
});
