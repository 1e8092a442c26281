/** With a cache of a few kilobytes, small grids run tile by tile. */
import { cpuBackend } from '@lanewise/backend-cpu';
import { record, type Recorder } from '@lanewise/command-buffer';
import { i32, input, kernel, output } from '@lanewise/core';
import { finish } from '@lanewise/core/stepwise';
import { createDevice, type Backend, type Device, type DeviceBuffer } from '@lanewise/runtime';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { BatchEncoder, type TiledCommand } from '../src/commands/batch-encoder.js';
import { merged } from '../src/tiles/footprint.js';
import { Planner } from '../src/tiles/planner.js';
import { planWavefront, type Banded } from '../src/tiles/wavefront.js';
import { ARGS, GRID_KERNELS, runPlainly, type GridKernel } from './grid-kernels.js';

vi.mock('../src/tiles/sizes.js', () => ({
  BAND_BYTES: 1024,
  LIVE_BYTES: 16_384,
  LARGE_BYTES: 32_768,
  BYTES_PER_STATEMENT: 1,
}));

const tiles = vi.spyOn(BatchEncoder.prototype, 'tiles');
beforeEach(() => void tiles.mockClear());
const deepest = (): number => Math.max(0, ...tiles.mock.calls.map(([{ commands }]) => commands.length));

type Launch = Extract<TiledCommand, { kind: 'launch' }>;
const bandsOf = (launch: Launch) => finish(new Planner(2).banded(launch))?.list;

const named = (name: string): GridKernel => GRID_KERNELS.find(({ kernel }) => kernel.name === name)!;

/** Gives whole numbers below a limit. */
function seeded(seed: number): (limit: number) => number {
  let state = Math.imul(seed, 0x9e3779b1) >>> 2 || 1;
  return (limit) => (state = (state * 48271) % 2147483647) % limit;
}

function noise(length: number, seed: number): Int32Array<ArrayBuffer> {
  const random = seeded(seed);
  return new Int32Array(length).map(() => random(2 ** 30));
}

function firstDifference(found: Int32Array, wanted: Int32Array): number {
  return wanted.findIndex((value, at) => value !== found[at]);
}

/** Something to record, and the same on plain arrays. */
interface Step {
  readonly record: (c: Recorder) => void;
  readonly run: () => void;
}

interface View {
  readonly buffer: DeviceBuffer<'i32'>;
  readonly values: Int32Array;
}

type Size = Readonly<Record<'w' | 'h' | 'd', number>>;

function viewOf(device: Device, values: Int32Array<ArrayBuffer>): View {
  return { buffer: device.upload(values), values };
}

function launchOf(chosen: GridKernel, size: Size, k: number, src: View, dst: View): Step {
  const threads = chosen.threads(size.w, size.h, size.d);
  return {
    record: (c) => c.launch(chosen.kernel, { ...size, k, src: src.buffer, dst: dst.buffer }, { threads }),
    run: () => runPlainly(chosen, { ...size, k, src: src.values, dst: dst.values }),
  };
}

function inTurn(steps: readonly Step[]): Step {
  return {
    record: (c) => steps.forEach((step) => step.record(c)),
    run: () => steps.forEach((step) => step.run()),
  };
}

function repeated(passes: number, counter: View, body: Step): Step {
  return {
    record: (c) => c.for(passes, counter.buffer, body.record),
    run() {
      for (let pass = 0; (counter.values[0] = pass) < passes; pass++) body.run();
    },
  };
}

function pingPong(device: Device, name: string, k = 1): { views: View[]; step: Step } {
  const size = { w: 40, h: 60, d: 20 };
  const [a, b] = [1, 2].map((seed) => viewOf(device, noise(48_000, seed))) as [View, View];
  return {
    views: [a, b],
    step: inTurn([launchOf(named(name), size, k, a, b), launchOf(named(name), size, k, b, a)]),
  };
}

/** Steps between shifted views of three buffers. */
function randomProgram(device: Device, seed: number): { views: View[]; step: Step } {
  const random = seeded(seed);
  const size = { w: 17 + random(40), h: 9 + random(12), d: 30 + random(30) };
  const length = size.w * size.h * size.d;
  const wholes = [0, 1, 2].map((index) => viewOf(device, noise(length + 600, seed + index)));
  const counter = viewOf(device, new Int32Array(1));
  const favourites = [0, 1, 2].map(() => GRID_KERNELS[random(GRID_KERNELS.length)]!);
  const shifted = (index: number): View => {
    const [{ buffer, values }, start] = [wholes[index % 3]!, random(4) ? 0 : random(600)];
    return { buffer: buffer.subarray(start, start + length), values: values.subarray(start, start + length) };
  };
  let last = 0;
  const command = (): Step => {
    const [src, dst, choice] = [shifted(last), shifted((last += 1 + random(2))), random(24)];
    if (choice === 0)
      return { record: (c) => c.copy(src.buffer, dst.buffer), run: () => dst.values.set(src.values) };
    if (choice === 1) return { record: (c) => c.fill(src.buffer, seed), run: () => src.values.fill(seed) };
    if (choice === 2) return launchOf(named('map'), size, 3, dst, dst);
    return launchOf(
      choice < 7 ? GRID_KERNELS[random(GRID_KERNELS.length)]! : favourites[random(3)]!,
      size,
      random(4),
      src,
      dst,
    );
  };
  const run = (most: number): Step => inTurn(Array.from({ length: 1 + random(most) }, command));
  return {
    views: [...wholes, counter],
    step: inTurn([run(16), repeated(random(5), counter, run(3)), run(8)]),
  };
}

async function expectRight(views: readonly View[], label = ''): Promise<void> {
  const found = await Promise.all(views.map(({ buffer }) => buffer.read()));
  expect(
    found.map((values, index) => firstDifference(values, views[index]!.values)),
    label,
  ).toEqual(views.map(() => -1));
}

async function check(
  device: Device,
  { views, step }: { views: View[]; step: Step },
  label = '',
): Promise<void> {
  using commands = record(device, step.record);
  commands.submit();
  step.run();
  await expectRight(views, label);
  for (const { buffer } of views) buffer.dispose();
}

const tally = kernel(
  { name: 'tally', args: { counter: input(i32), cells: output(i32) } },
  ({ counter, cells }, { globalId: { x } }) => {
    cells[x] = (Math.imul(cells[x]!, 3) + counter[0]!) | 0;
  },
);

const count = kernel(
  { name: 'count', args: { cells: input(i32), odd: output(i32) } },
  ({ cells, odd }, { globalId: { x }, atomicAdd }) => {
    atomicAdd(odd, 0, cells[x]! & 1);
  },
);

/** In each, the compiler finds that the index is `x` wherever the store runs. */
const SIMPLIFIED = [
  kernel({ name: 'chosen', args: ARGS }, ({ k, dst }, { globalId: { x } }) => {
    const isNear = (x ^ k) < k;
    const index = isNear ? x : 0;
    if (isNear) dst[index]! ^= 1;
  }),
  kernel({ name: 'joined', args: ARGS, workgroup: [64] }, ({ k, dst }, { globalId, groupId, localId }) => {
    const x = groupId.x * 64 + localId.x;
    const index = (x ^ k) < k ? x : 0;
    if ((globalId.x ^ k) < k) dst[index]! ^= 1;
  }),
];

/** Each band writes its own part of one block, and reads round that part of another. A few reach anywhere. */
function randomBands(random: (limit: number) => number): Banded {
  const [bytes, count, reach] = [120_000, 40 + random(40), random(3) * random(3000)];
  const regions = [random(3), random(3)].map((block) => ({
    memory: block * 2 ** 20,
    offset: 100 * random(2),
    bytes,
  }));
  const edge = (index: number): number => Math.floor((bytes * index) / count);
  const list = Array.from({ length: count }, (_, index) => {
    const [start, end, stray] = [edge(index), edge(index + 1), random(bytes)];
    const extents = [
      { buffer: 0, start, end, writes: true },
      { buffer: 1, start: Math.max(start - reach, 0), end: Math.min(end + reach, bytes), writes: false },
    ];
    if (random(60) === 0)
      extents.push({ buffer: random(2), start: stray, end: stray + 1, writes: random(2) === 0 });
    return { begin: index, end: index + 1, extents };
  });
  return { list, bytes, regions };
}

test('a wavefront runs each band once, and after every earlier one that it conflicts with', () => {
  let conflicts = 0;
  for (let seed = 1; seed <= 60; seed++) {
    const random = seeded(seed);
    const commands = Array.from({ length: 8 }, () => randomBands(random));
    const { depth = 0, phases = [] } = finish(planWavefront(commands, 1 + random(3))) ?? {};
    const runs = phases.flatMap((table, phase) =>
      Array.from({ length: (table.length - table[0]!) / 3 }, (_, turn) => {
        const at = table[0]! + 3 * turn;
        const [command, band] = [table[at]!, table[at + 1]!];
        const { list, regions } = commands[command]!;
        const spans = list[band]!.extents.map(({ buffer, start, end, writes }) => {
          const base = regions[buffer]!.memory + regions[buffer]!.offset;
          return { start: base + start, end: base + end, writes };
        });
        return { command, band, spans, phase, turn, task: table.findIndex((start) => start > at) };
      }),
    );
    const all = commands
      .slice(0, depth)
      .flatMap(({ list }, command) => list.map((_, band) => `${command} ${band}`));
    expect(runs.map(({ command, band }) => `${command} ${band}`).toSorted()).toEqual(all.toSorted());
    for (const a of runs) {
      for (const b of runs.filter(({ command }) => command > a.command)) {
        if (
          !a.spans.some((x) =>
            b.spans.some((y) => (x.writes || y.writes) && x.start < y.end && y.start < x.end),
          )
        )
          continue;
        conflicts++;
        const isOrdered = a.phase < b.phase || (a.phase === b.phase && a.task === b.task && a.turn < b.turn);
        if (!isOrdered) expect.fail(`Seed ${seed} may run ${JSON.stringify(b)} before ${JSON.stringify(a)}.`);
      }
    }
  }
  expect(conflicts).toBeGreaterThan(10_000);
});

describe.each(['native', 'wasm'] as const)('%s', (engine) => {
  describe.each([1, 2, 3])('with %i workers', (threads) => {
    let device: Device;
    beforeAll(async () => void (device = createDevice(await cpuBackend({ engine, threads }))));
    afterAll(() => device.dispose());

    test('random chains give what JavaScript gives', async () => {
      const [seeds, tiled] = [30, new Set<number>()];
      for (let seed = 1000 * threads; seed < 1000 * threads + seeds; seed++) {
        tiles.mockClear();
        await check(device, randomProgram(device, seed), `seed ${seed}`);
        if (deepest() > 2) tiled.add(seed);
      }
      expect(tiled.size).toBeGreaterThan(seeds / 2);
    });
  });

  describe('with 2 workers, and chosen kernels', () => {
    let backend: Backend;
    let device: Device;
    beforeAll(async () => void (device = createDevice((backend = await cpuBackend({ engine, threads: 2 })))));
    afterAll(() => device.dispose());

    /** As the runtime hands it to the engine. */
    async function commandFor(chosen: GridKernel, size: Size, k: number): Promise<Launch> {
      using submit = vi.spyOn(backend, 'submit');
      const [src, dst] = [
        device.alloc(i32, size.w * size.h * size.d),
        device.alloc(i32, size.w * size.h * size.d),
      ];
      device.launch(
        chosen.kernel,
        { ...size, k, src, dst },
        { threads: chosen.threads(size.w, size.h, size.d) },
      );
      await device.sync();
      return submit.mock.calls
        .flatMap(([{ commands }]) => commands)
        .findLast(({ kind }) => kind === 'launch') as Launch;
    }

    test.each(['inPlace', 'records'])(
      'the bands of %s write all that idle lanes and fields may write back',
      async (name) => {
        const bands = bandsOf(await commandFor(named(name), { w: 64, h: 32, d: 8 }, 200))!;
        const written = merged(bands.flatMap(({ extents }) => extents.filter(({ writes }) => writes)));
        expect(written).toEqual([{ buffer: 1, start: 0, end: 4 * 64 * 32 * 8, writes: true }]);
      },
    );

    test.each(SIMPLIFIED.map((one) => [one.name, one] as const))(
      '%s has no bands, as its idle lanes write back elements that its index never names',
      async (_, simplified) => {
        const launch = await commandFor({ ...named('map'), kernel: simplified }, { w: 64, h: 32, d: 8 }, 0);
        expect(bandsOf(launch)).toBeUndefined();
      },
    );

    test.each(GRID_KERNELS.map((one) => [one.kernel.name, one] as const))(
      'the bands of %s hold every access of their threads',
      async (_, chosen) => {
        for (const [k, size] of [
          { w: 37, h: 13, d: 29 },
          { w: 64, h: 32, d: 8 },
          { w: 19, h: 150, d: 4 },
        ].entries()) {
          const arrays = [1, 2].map((seed) => noise(size.w * size.h * size.d, seed));
          const launch = await commandFor(chosen, size, k);
          const [{ threads }, bands] = [launch, bandsOf(launch)];
          expect(bands !== undefined).toBe(chosen.isLocal);
          if (!bands) continue;

          const { span, axes } = launch.program.item;
          const itemOf = (ids: readonly number[]): number =>
            axes.reduceRight<number>(
              (item, axis) =>
                item * Math.ceil(threads[axis] / span[axis]) + Math.floor(ids[axis]! / span[axis]),
              0,
            );
          expect([0, ...bands.map(({ end }) => end)]).toEqual([
            ...bands.map(({ begin }) => begin),
            itemOf(threads.map((n) => n - 1)) + 1,
          ]);

          const missed: string[] = [];
          let band = bands[0]!;
          const watched = arrays.map((array, buffer) => {
            const note = (key: string | symbol, writes: boolean): void => {
              const byte = 4 * Number(key);
              const isHeld = band.extents.some(
                (one) =>
                  one.buffer === buffer && one.writes === writes && one.start <= byte && byte + 4 <= one.end,
              );
              if (key !== 'length' && !isHeld)
                missed.push(`${writes ? 'store' : 'load'} ${buffer}[${String(key)}]`);
            };
            return new Proxy(array, {
              get: (_, key) => (note(key, false), Reflect.get(array, key) as number),
              set: (_, key, value) => (note(key, true), Reflect.set(array, key, value)),
            });
          });
          runPlainly(chosen, { ...size, k, src: watched[0]!, dst: watched[1]! }, (ids) => {
            const item = itemOf(ids);
            band = bands.find(({ end }) => item < end)!;
          });
          expect(missed.slice(0, 5)).toEqual([]);
        }
      },
    );

    test.each(['map', 'clamped', 'torus', 'flatTorus', 'driven', 'halo', 'nudged'])(
      'a loop of %s runs several passes in one wavefront',
      async (name) => {
        const { views, step } = pingPong(device, name);
        const counter = viewOf(device, new Int32Array(1));
        await check(device, { views: [...views, counter], step: repeated(37, counter, step) });
        expect(deepest()).toBeGreaterThan(2);
      },
    );

    test('a gather from what the last launch wrote is not tiled', async () => {
      await check(device, pingPong(device, 'gather'));
      expect(deepest()).toBe(0);
    });

    test('a body that reads its counter sees each pass, and atomics follow the tiles', async () => {
      const [cells, counter, odd] = [noise(50_000, 1), new Int32Array(1), new Int32Array(1)].map((values) =>
        viewOf(device, values),
      ) as [View, View, View];
      const pass: Step = {
        record: (c) =>
          c.launch(tally, { counter: counter.buffer, cells: cells.buffer }, { threads: [50_000] }),
        run: () =>
          cells.values.forEach((value, x) => (cells.values[x] = Math.imul(value, 3) + counter.values[0]!)),
      };
      const census: Step = {
        record: (c) => c.launch(count, { cells: cells.buffer, odd: odd.buffer }, { threads: [50_000] }),
        run: () => cells.values.forEach((value) => (odd.values[0]! += value & 1)),
      };
      await check(device, {
        views: [cells, counter, odd],
        step: inTurn([repeated(5, counter, inTurn([pass, pass])), pass, pass, census, pass]),
      });
      expect(deepest()).toBe(2);
    });

    test('work keeps its order around the planning, and an update takes its new scalars', async () => {
      const { views } = pingPong(device, 'map');
      const [a, b] = views as [View, View];
      const size = { w: 40, h: 60, d: 20 };
      const stepsWith = (k: number): Step =>
        inTurn([launchOf(named('clamped'), size, k, a, b), launchOf(named('map'), size, k, b, a)]);
      using inner = record(device, stepsWith(1).record, { mode: 'nested' });
      const builder = (k: number) => (c: Recorder) => (c.nest(inner), stepsWith(k).record(c));
      using commands = record(device, builder(0));
      for (const k of [0, 3, 3, 9]) {
        commands.update(builder(k));
        commands.submit();
        device.copy(b.buffer.subarray(0, 100), a.buffer.subarray(0, 100));
        inTurn([stepsWith(1), stepsWith(k)]).run();
        a.values.set(b.values.subarray(0, 100));
      }
      await expectRight(views);
      expect(deepest()).toBe(4);
    });
  });

  test('dispose stops a loop of tiles that never ends, and another stream gets its turn before', async () => {
    const device = createDevice(await cpuBackend({ engine, threads: 2 }), { disposeTimeout: 20 });
    const flag = device.upload(Int32Array.of(1));
    record(device, (c) => c.while(flag, pingPong(device, 'torus').step.record)).submit();
    await vi.waitFor(() => expect(deepest()).toBe(2), 300_000);
    const stream = device.createStream();
    const cells = stream.upload(new Int32Array(100_000));
    stream.fill(cells, 7);
    expect((await stream.read(cells))[99_999]).toBe(7);
    await device.dispose().catch(() => {});
  });
});
