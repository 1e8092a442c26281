/** The engine and its pool, driven by kernels written in C so that each can watch the others. */
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { KernelIR } from '@lanewise/core/compiler';
import type { Binding } from '@lanewise/runtime';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { KernelSource } from '../c/kernel-abi.js';
import type { CpuOptions } from '../options.js';
import type { CpuCommand } from '../commands/batch-encoder.js';
import { loadAddon } from './addon.js';
import { CCompiler } from './c-compiler.js';
import { CToolchain } from './c-toolchain.js';
import { cpuQuota } from './cpu-quota.js';
import { NativeEngine } from './engine.js';

const cache = mkdtempSync(join(tmpdir(), 'lanewise-engine-'));
vi.stubEnv('LANEWISE_CACHE_DIR', cache);
afterAll(() => rmSync(cache, { recursive: true }));

const onLinux = process.platform === 'linux';
const PATIENTLY = { timeout: 30_000, interval: 5 };

/** Each body runs once for each item `i`, with a u32 buffer `data` and a u32 scalar `n`. */
const BODIES = {
  step: 'data[i] = data[i] * 3 + n;',
  raise: '__atomic_store_n(data, 1, __ATOMIC_RELEASE);',
  wait: 'while (!__atomic_load_n(data, __ATOMIC_ACQUIRE)) usleep(100);',
  endless: '__atomic_fetch_add(data, 1, 5); while (__atomic_load_n(data, 5));',
  pollOnce: 'if (!__atomic_load_n(data, __ATOMIC_ACQUIRE)) usleep(1000);',
  /** Items from `n` on wait for a second one to be running. */
  meet: 'if (i >= n) { __atomic_fetch_add(data, 1, 5); while (__atomic_load_n(data, 5) < 2) usleep(100); }',
  slowThenMeet: `if (n && i == 0) usleep(2000);
    else if (n) { __atomic_fetch_add(data, 1, 5); while (__atomic_load_n(data, 5) < 2) usleep(100); }`,
  deepStack:
    'volatile char deep[7 << 20]; for (int j = sizeof deep - 1; j >= 0; j -= 4096) deep[j] = 1; data[i] = 1;',
  scratch: `volatile unsigned *own = scratch; for (int j = 0; j < 4096; j++) own[j] = i; usleep(50);
    data[i] = (unsigned long)scratch % 64 == 0; for (int j = 0; j < 4096; j++) data[i] &= own[j] == i;`,
};

function cSource(body: string, itemCycles: number): KernelSource {
  const code = `int usleep(unsigned);
    unsigned lanewise_kernel(const unsigned long *words, unsigned long begin, unsigned long end, void *scratch) {
      unsigned *data = (unsigned *)words[3], n = words[5];
      for (unsigned long i = begin; i < end; i++) { ${body} }
      return 0;
    }`;
  return {
    code,
    span: [1, 1, 1],
    axes: [0, 1, 2],
    strays: false,
    scratchBytes: 16384,
    atomics: { contends: false, keepsTotals: false },
    itemCycles,
  };
}

function start(options: CpuOptions = {}, version?: string) {
  const sources = new Map<KernelIR, KernelSource>();
  const toolchain = new CToolchain({
    generator: { generate: (ir) => sources.get(ir)!, version },
    compiler: new CCompiler(process.env['CC'] || 'cc', [], 'These tests need a C compiler'),
    lanes: 4,
  });
  const engine = new NativeEngine(loadAddon(), toolchain, options);
  onTestFinished(() => engine.dispose());
  const buffer = (length: number): Binding<number> => ({
    memory: engine.allocate(Math.ceil(length / 64) * 256)!,
    offset: 0,
    bytes: length * 4,
    length,
  });
  const compile = (body: string, itemCycles = 4e5) => {
    const at = { source: { name: 'c', text: '' }, start: 0, end: 0 };
    const scalars = [{ name: 'n', element: 'u32' }] as const;
    const empty = { statements: [], yields: [] };
    const ir: KernelIR = { name: 'c', workgroup: [4, 1, 1], scalars, arrays: [], body: empty, at };
    sources.set(ir, cSource(body, itemCycles));
    // The IR says nothing of the C, and an unchecked kernel always goes to the workers.
    return engine.compile(ir, { mode: 'unchecked', log: () => {} });
  };
  return {
    engine,
    buffer,
    compile,
    launcher: async (body: string, itemCycles?: number) => {
      const program = await compile(body, itemCycles);
      return (data: Binding<number>, items: number, n = 0): CpuCommand => ({
        kind: 'launch',
        program,
        buffers: [data],
        scalars: [n],
        threads: [items, 1, 1],
      });
    },
    run: (commands: CpuCommand[], queue = 0, timed = false) => engine.submit({ queue, commands, timed }),
    read: (data: Binding<number>) => {
      const values = new Uint32Array(data.length);
      engine.readNow(data, new Uint8Array(values.buffer));
      return values;
    },
    tasks: () => engine.workers().reduce((sum, { tasks }) => sum + tasks, 0),
    allAsleep: () => vi.waitUntil(() => engine.workers().every(({ asleep }) => asleep), PATIENTLY),
  };
}

/** What the operating system says of each worker thread in this process. */
function systemThreads() {
  return readdirSync('/proc/self/task').flatMap((id) => {
    try {
      const status = readFileSync(`/proc/self/task/${id}/status`, 'utf8');
      const field = (name: string) => new RegExp(`^${name}:\\s*(.*)$`, 'm').exec(status)?.[1];
      const switches = `${field('voluntary_ctxt_switches')} ${field('nonvoluntary_ctxt_switches')}`;
      return field('Name') === 'lanewise'
        ? [{ cores: field('Cpus_allowed_list'), state: field('State'), switches }]
        : [];
    } catch {
      return [];
    }
  });
}

const noWorkersLeft = () => vi.waitUntil(() => systemThreads().length === 0, PATIENTLY);

describe('workers', () => {
  test('there is one for each core that the process may use, unless threads says otherwise', () => {
    const { engine } = start();
    expect(engine.workers()).toHaveLength(Math.min(availableParallelism(), Math.ceil(cpuQuota())));
    expect(engine.info.computeUnits).toBe(engine.workers().length);
    expect(start({ threads: 5 }).engine.workers()).toHaveLength(5);
  });

  test.runIf(onLinux)('each is pinned to its own core, and ends with the engine', async () => {
    await noWorkersLeft();
    const { engine, allAsleep } = start();
    await allAsleep();
    const cores = engine.workers().map(({ core }) => String(core));
    expect(new Set(cores).size).toBe(cores.length);
    expect(
      systemThreads()
        .map((thread) => thread.cores)
        .toSorted((a, b) => a.localeCompare(b)),
    ).toEqual(cores.toSorted((a, b) => a.localeCompare(b)));
    await engine.dispose();
    await noWorkersLeft();
  });

  test.runIf(onLinux)('one that is in an endless kernel ends with the engine too', async () => {
    await noWorkersLeft();
    const { engine, launcher, buffer, run, read } = start({ threads: 2 });
    const entered = buffer(1);
    void run([(await launcher(BODIES.endless))(entered, 2)]);
    await vi.waitUntil(() => read(entered)[0] === 2, PATIENTLY);
    await engine.dispose();
    await noWorkersLeft();
    expect(systemThreads()).toEqual([]);
  });

  test.runIf(onLinux)('affinity: false leaves them free', async () => {
    await noWorkersLeft();
    await start({ threads: 2, affinity: false }).allAsleep();
    const own = /^Cpus_allowed_list:\s*(.*)$/m.exec(readFileSync('/proc/self/status', 'utf8'))![1];
    expect(systemThreads().map((thread) => thread.cores)).toEqual([own, own]);
  });

  test.runIf(onLinux && availableParallelism() > 1)('small devices spread over the cores', () => {
    const cores = [0, 1, 2, 3].map(() => start({ threads: 1 }).engine.workers()[0]!.core);
    expect(new Set(cores).size).toBeGreaterThan(1);
  });

  test.runIf(onLinux)('an idle device is never scheduled', async () => {
    await noWorkersLeft();
    const { launcher, buffer, run, allAsleep } = start({ threads: 3 });
    await run([(await launcher(BODIES.step))(buffer(1000), 1000)]);
    await allAsleep();
    await vi.waitUntil(() => systemThreads().every(({ state }) => state!.startsWith('S')), PATIENTLY);
    const before = systemThreads();
    await setTimeout(100);
    expect(before).toHaveLength(3);
    expect(systemThreads()).toEqual(before);
  });

  test('each has a deep stack and its own aligned scratch', async () => {
    const { launcher, buffer, run, read } = start({ threads: 3 });
    const [a, b] = [buffer(6), buffer(60)];
    await run([(await launcher(BODIES.deepStack))(a, 6), (await launcher(BODIES.scratch))(b, 60)]);
    expect([...read(a), ...read(b)]).toEqual(Array(66).fill(1));
  });
});

describe('sharing a launch', () => {
  test('small launches wake nobody else', async () => {
    const { engine, launcher, buffer, run, allAsleep } = start({ threads: 4 });
    const step = (await launcher(BODIES.step, 4))(buffer(64), 64);
    await allAsleep();
    await run(Array(1000).fill(step));
    expect(engine.workers().filter(({ wakeUps }) => wakeUps > 0)).toHaveLength(1);
  });

  test('a kernel of unknown cost is left alone once it has proved short', async () => {
    const { launcher, buffer, run, tasks } = start({ threads: 4 });
    const step = (await launcher(BODIES.step, Infinity))(buffer(8), 8);
    // An interruption looks like a long launch, so one undisturbed batch is the evidence.
    await vi.waitFor(async () => {
      const before = tasks();
      await run(Array(100).fill(step));
      expect(tasks()).toBe(before + 1);
    }, PATIENTLY);
  });

  test('a kernel that suddenly becomes long is shared within that launch', async () => {
    const { launcher, buffer, run, read } = start({ threads: 2 });
    const launch = await launcher(BODIES.slowThenMeet, Infinity);
    const data = buffer(1);
    await run([...Array(200).fill(launch(data, 8, 0)), launch(data, 8, 1)]);
    expect(read(data)[0]).toBe(7);
  });

  test("an idle worker takes from a busy one's range", async () => {
    const { launcher, buffer, run, read } = start({ threads: 2 });
    const data = buffer(1);
    // With so few items a chunk is one of them, so the two that meet are never claimed together.
    await run([(await launcher(BODIES.meet))(data, 8, 6)]);
    expect(read(data)[0]).toBe(2);
  });

  test('a worker that is held up elsewhere stalls nothing', async () => {
    const { launcher, buffer, run, read } = start({ threads: 2 });
    const [wait, step, raise] = await Promise.all(
      [BODIES.wait, BODIES.step, BODIES.raise].map((b) => launcher(b)),
    );
    const [flag, data] = [buffer(1), buffer(1000)];
    const waiting = run([wait!(flag, 1)], 0);
    await run([step!(data, 1000, 1), step!(data, 1000, 2), raise!(flag, 1)], 1);
    await waiting;
    expect(read(data)).toEqual(new Uint32Array(1000).fill(5));
  });

  test.each([1, 2])('a launch that fills %i workers takes turns with another queue', async (threads) => {
    const { launcher, buffer, run, read } = start({ threads });
    const [poll, raise] = await Promise.all([launcher(BODIES.pollOnce, Infinity), launcher(BODIES.raise)]);
    const flag = buffer(1);
    const hours = run([poll(flag, 10_000_000)], 0);
    await setTimeout(10);
    await Promise.all([hours, run([raise(flag, 1)], 1)]);
    expect(read(flag)[0]).toBe(1);
  });
});

describe('batches', () => {
  test('random commands on several queues equal the same work done in order', async () => {
    const { launcher, buffer, run } = start({ threads: 3 });
    const steps = await Promise.all([4, 4000, Infinity].map((cycles) => launcher(BODIES.step, cycles)));
    let seed = 7;
    const random = (limit: number) => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * limit);
    const BYTES = 120_000;
    const reads: [Uint8Array, Uint8Array][] = [];

    const queueOfWork = (queue: number) => {
      const data = buffer(BYTES / 2);
      const model = new Uint8Array(2 * BYTES);
      const command = (): CpuCommand => {
        const bytes = 1 + random(random(2) ? 40 : BYTES / 2);
        const target = { ...data, offset: random(BYTES / 2), bytes };
        const modelled = () => model.subarray(target.offset, target.offset + target.bytes);
        switch (random(7)) {
          case 0: {
            const pattern = Uint8Array.from({ length: 2 ** random(4) }, () => random(256));
            target.offset -= target.offset % pattern.length;
            target.bytes = Math.ceil(bytes / pattern.length) * pattern.length;
            modelled().set(modelled().map((_, index) => pattern[index % pattern.length]!));
            return { kind: 'fill', target, pattern };
          }
          case 1: {
            const source = { ...target, offset: BYTES + random(BYTES / 2) };
            modelled().set(model.subarray(source.offset, source.offset + bytes));
            return { kind: 'copy', source, target };
          }
          case 2:
            target.offset += random(2) * BYTES;
            modelled().set(modelled().map(() => random(256)));
            return { kind: 'write', target, source: modelled().slice() };
          case 3:
            reads.push([new Uint8Array(bytes), modelled().slice()]);
            return { kind: 'read', source: target, target: reads.at(-1)![0] };
          default: {
            const [words, n] = [new Uint32Array(model.buffer, 0, bytes), random(2 ** 32)];
            words.set(words.map((word) => word * 3 + n));
            return steps[random(3)]!(data, bytes, n);
          }
        }
      };
      const batches = Array.from({ length: 60 }, () =>
        run(Array.from({ length: 1 + random(4) }, command), queue),
      );
      reads.push([new Uint8Array(2 * BYTES), model]);
      return [...batches, run([{ kind: 'read', source: data, target: reads.at(-1)![0] }], queue)];
    };

    const results = await Promise.all([0, 1, 2].flatMap(queueOfWork));
    expect(results.filter(({ failure }) => failure)).toEqual([]);
    expect(reads.findIndex(([found, expected]) => Buffer.compare(found, expected) !== 0)).toBe(-1);
  });

  test('counts come from a buffer when the launch runs, and too many stop the batch', async () => {
    const { engine, compile, buffer, run, read } = start();
    const program = await compile(BODIES.step);
    const [data, counts] = [buffer(10), buffer(3)];
    const indirect = (unit: 'threads' | 'groups', values: number[], n: number): CpuCommand[] => [
      { kind: 'write', target: counts, source: new Uint8Array(Uint32Array.from(values).buffer) },
      { kind: 'launch-indirect', program, buffers: [data], scalars: [n], counts, unit },
    ];
    const { failure } = await run([
      ...indirect('groups', [2, 1, 1], 1),
      ...indirect('threads', [3, 1, 1], 2),
      { kind: 'read', source: counts, target: new Uint8Array(12) },
      ...indirect('groups', [2 ** 32 - 1, 0, 1], 9),
      ...indirect('groups', [2 ** 29, 1, 1], 9),
      ...indirect('threads', [10, 1, 1], 9),
    ]);
    expect([...read(data)]).toEqual([5, 5, 5, 1, 1, 1, 1, 1, 0, 0]);
    expect(failure).toMatchObject({ index: 8, error: { code: 'limit-exceeded' } });
    expect(failure!.error.message).toContain('2147483648 × 1 × 1 threads');
    engine.resume(0);
    const uncountable = await run(indirect('threads', Array(3).fill(2 ** 31 - 1), 9));
    expect(uncountable.failure).toMatchObject({ index: 1, error: { code: 'limit-exceeded' } });
  });

  test('a batch is known to have succeeded with no turn of the event loop, unless it failed', async () => {
    const { engine, launcher, buffer, read } = start();
    const [wait, step] = await Promise.all([launcher(BODIES.wait), launcher(BODIES.step)]);
    const [flag, data] = [buffer(1), buffer(1)];
    const uncountable = { ...step(data, 1), threads: [2 ** 31 - 1, 2 ** 31 - 1, 2 ** 31 - 1] as const };
    const batches = [[uncountable], [wait(flag, 1), ...Array(3).fill(step(data, 1, 1))]].map((commands) => ({
      queue: 0,
      commands,
      timed: false,
    }));
    const results = [engine.submit(batches[0]!)];
    expect(engine.hasSucceeded(batches[0]!)).toBe(false);
    await results[0];
    engine.resume(0);
    results.push(engine.submit(batches[1]!));
    expect(engine.hasSucceeded(batches[1]!)).toBe(false);
    engine.writeNow(flag, Uint8Array.of(1, 0, 0, 0));
    while (!engine.hasSucceeded(batches[1]!));
    expect([read(data)[0], engine.hasSucceeded(batches[0]!)]).toEqual([13, false]);
    expect((await Promise.all(results)).map(({ failure }) => failure?.index)).toEqual([0, undefined]);
  });

  test('a timed batch gives each command its start and end, on one clock', async () => {
    const { launcher, buffer, run } = start();
    const data = buffer(1);
    const sleep = (await launcher(BODIES.pollOnce))(data, 1);
    const result = await run(
      [sleep, { kind: 'read', source: data, target: new Uint8Array(4) }, sleep],
      0,
      true,
    );
    const times = Array.from(result.times!);
    expect(times).toHaveLength(6);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(Math.min(times[1]! - times[0]!, times[5]! - times[4]!)).toBeGreaterThanOrEqual(1);
  });
});

describe('memory', () => {
  test('blocks are aligned, and large ones start at different offsets in a page', () => {
    const { engine } = start();
    const blocks = [256, 2 ** 24, 2 ** 24, 2 ** 24].map((bytes) => engine.allocate(bytes)!);
    expect(blocks.map((address) => address % 64)).toEqual([0, 0, 0, 0]);
    expect(new Set(blocks.map((address) => address % 4096)).size).toBe(4);
    expect(engine.allocate(2 ** 52)).toBeUndefined();
  });

  test.runIf(totalmem() > 2 ** 33)(
    'a block past 4 GiB is zeroed, and costs only what is touched',
    async () => {
      const { engine, launcher, run, read } = start();
      const step = await launcher(BODIES.step);
      const resident = process.memoryUsage.rss();
      const far = { memory: engine.allocate(5 * 2 ** 30)!, offset: 2 ** 32 + 4, bytes: 12, length: 3 };
      await run([step(far, 2, 7)]);
      expect([...read(far), ...read({ ...far, offset: 4 })]).toEqual([7, 7, 0, 0, 0, 0]);
      expect(process.memoryUsage.rss() - resident).toBeLessThan(2 ** 28);
    },
  );

  test('a mapping shares the bytes until it is unmapped', () => {
    const { engine, buffer, read } = start();
    const data = buffer(3);
    const mapping = engine.map({ ...data, offset: 4, bytes: 4 });
    const bytes = new Uint8Array(mapping.bytes.buffer).fill(1);
    expect([...read(data)]).toEqual([0, 0x01010101, 0]);
    mapping.unmap();
    expect(bytes).toHaveLength(0);
  });
});

describe('kernels', () => {
  test.each([
    ['a new version', '1', '2'],
    ['an unknown version', undefined, undefined],
  ])('%s of the generator never gets the old kernel', async (_, ...versions) => {
    for (const [index, version] of versions.entries()) {
      const { launcher, buffer, run, read } = start({}, version);
      const data = buffer(1);
      await run([(await launcher(`data[0] = ${index + 1};`))(data, 1)]);
      expect(read(data)[0]).toBe(index + 1);
    }
  });

  test("C that does not build fails with the compiler's own words", async () => {
    await expect(start().compile('data[0] = no_such_name;')).rejects.toMatchObject({
      code: 'compile-failed',
      message: expect.stringContaining('no_such_name'),
    });
  });

  test.runIf(onLinux)('a released kernel is unloaded', async () => {
    const { engine, compile } = start();
    const mappings = () => readFileSync('/proc/self/maps', 'utf8').split('lanewise-').length;
    const program = await compile('data[0] = 12345;');
    const loaded = mappings();
    engine.release(program);
    expect(mappings()).toBeLessThan(loaded);
  });
});
