/** No test here reads the time. Entries put in maps stand for work, and a clock ticks each time that it is read. */
import { join } from 'node:path';
import { CudaDouble } from '@lanewise/cuda-double';
import { lavapipe, nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { f32, i32, input, kernel, openDevice, output, type Device } from 'lanewise';
import { afterAll, describe, expect, test, vi } from 'vitest';

// A store may prune the cache, and listing the other tests' entries would count as work.
vi.stubEnv('LANEWISE_CACHE_DIR', join(process.env['LANEWISE_CACHE_DIR']!, 'event-loop'));

const TIMEOUT = 120_000;
const times = <T>(length: number, item: (i: number) => T) => Array.from({ length }, (_, i) => item(i));

function fromText(text: string) {
  // oxlint-disable-next-line no-implied-eval -- nobody writes this much by hand
  const body = new Function('{ x, y }', '{ globalId }', `let s = x[globalId.x]; ${text} y[globalId.x] = s;`);
  return kernel({ args: { x: input(f32), y: output(f32) } }, body as () => void);
}

/** The share of all the work that the busiest turn of the event loop did. */
async function busiestShare(job: () => Promise<unknown>): Promise<number> {
  // A slice that is still open has its end on another clock.
  await new Promise(setImmediate);
  let [now, total, inTurn, most] = [performance.now(), 0, 0, 0];
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 3));
  const { set } = Map.prototype;
  // oxlint-disable-next-line no-extend-native -- a spy would record every call
  Map.prototype.set = function (key, value) {
    total++;
    most = Math.max(most, ++inTurn);
    return set.call(this, key, value);
  };
  let next = setImmediate(function turn() {
    inTurn = 0;
    next = setImmediate(turn);
  });
  try {
    await job();
    return most / total;
  } finally {
    clearImmediate(next);
    // oxlint-disable-next-line no-extend-native -- puts it back
    Map.prototype.set = set;
    clock.mockRestore();
  }
}

const STATEMENTS = times(400, (k) => `s = s * s + ${k}.5;`).join('');
const SHAPES = {
  'a long row of statements': STATEMENTS,
  'statements in a branch in a loop': `for (let j = 0; j < x.length; j++) if (s > 0) { ${STATEMENTS} }`,
  'one long expression': `s = ${times(600, (k) => `s * ${k}.5`).join(' + ')};`,
  'calls inside calls': `const f0 = (v) => v * v + 0.5; ${times(9, (k) => `const f${k + 1} = (v) => f${k}(f${k}(v));`).join('')} s = f9(s);`,
  'much maths': 's = Math.sin(s) + Math.pow(s, x[0]);'.repeat(4),
};

function testPreparing(open: () => Promise<Device>): void {
  test.for(Object.entries(SHAPES))(
    'prepare spreads %s over many turns',
    { timeout: TIMEOUT },
    async ([, text]) => {
      await using device = await open();
      const large = fromText(text);
      expect(await busiestShare(() => device.prepare(large))).toBeLessThan(0.06);
    },
  );

  test(
    'small kernels that are prepared together do not all run in one turn',
    { timeout: TIMEOUT },
    async () => {
      await using device = await open();
      const kernels = times(24, (k) => fromText(`s += ${k};`));
      expect(await busiestShare(() => Promise.all(kernels.map((one) => device.prepare(one))))).toBeLessThan(
        0.1,
      );
    },
  );

  test('a launch takes over from a prepare that is under way', { timeout: TIMEOUT }, async () => {
    await using device = await open();
    const large = fromText(times(300, (k) => `s = Math.min(s + 1, ${1000 + k});`).join(''));
    const y = device.alloc(f32, 1);
    await busiestShare(() => {
      const prepared = device.prepare(large);
      device.launch(large, { x: device.upload([5], f32), y }, { threads: [1] });
      return prepared;
    });
    expect([...(await y.read())]).toEqual([305]);
  });

  test(
    'long tables of each kind keep their elements, and tell kernels apart',
    { timeout: TIMEOUT },
    async () => {
      await using device = await open();
      const [floats, words] = [device.alloc(f32, 6), device.alloc(i32, 6)];
      const at = device.upload([0, 20_000, 39_999], i32);
      for (const last of [1, 2]) {
        const value = (i: number) => (i === 39_999 ? last : i * 0.37 - 99);
        const uses = {
          typed: Float32Array.from(times(40_000, value)),
          plain: times(40_000, value),
          signed: Int16Array.from(times(40_000, value)),
          unsigned: Uint32Array.from(times(40_000, value)),
        };
        const lookUp = kernel(
          { args: { at: input(i32), floats: output(f32), words: output(i32) }, uses },
          ({ at, floats, words }, { globalId: { x }, typed, plain, signed, unsigned }) => {
            floats[x] = typed[at[x]!]!;
            floats[x + 3] = plain[at[x]!]!;
            words[x] = signed[at[x]!]!;
            words[x + 3] = unsigned[at[x]!]!;
          },
        );
        device.launch(lookUp, { at, floats, words }, { threads: [3] });
        const expected = [0, 20_000, 39_999, 0, 20_000, 39_999].map(value);
        expect(await device.readAll([floats, words])).toEqual([
          Float32Array.from(expected),
          Int32Array.from(expected),
        ]);
      }
    },
  );
}

describe.for(['native', 'wasm', 'check'] as const)('on %s', (engine) => {
  testPreparing(() => openDevice({ engine }));
});

describeWith(lavapipe, 'on WebGPU', (environment) => {
  process.env['VK_ICD_FILENAMES'] ??= environment.VK_ICD_FILENAMES;
  testPreparing(() => openDevice({ backend: 'webgpu' }));

  test("the backend's own kernels are spread over turns too", { timeout: TIMEOUT }, async () => {
    await using device = await openDevice({ backend: 'webgpu' });
    const y = device.alloc(f32, 2);
    const fill = () => (device.fill(y, 7), device.sync());
    expect(await busiestShare(fill)).toBeLessThan(0.9);
    expect([...(await y.read())]).toEqual([7, 7]);
  });
});

describeWith(nvrtc, "on CUDA's test double", async ({ include }) => {
  const double = await CudaDouble.create(include);
  afterAll(() => double[Symbol.dispose]());
  testPreparing(() => openDevice({ backend: 'cuda', ...double.options }));
});

test('a mistake at the end of a long kernel rejects its prepare, and still throws at its launch', async () => {
  await using device = await openDevice({ engine: 'check' });
  const wrong = fromText(`${STATEMENTS} s += nothing;`);
  const y = device.alloc(f32, 1);
  const prepared = device.prepare(wrong);
  expect(() => device.launch(wrong, { x: y, y }, { threads: [1] })).toThrow(/`nothing`/);
  await expect(prepared).rejects.toMatchObject({ code: 'invalid-kernel' });
});

test('dispose waits for a prepare that is still reading its kernel', async () => {
  const device = await openDevice({ engine: 'wasm' });

  const prepared = device.prepare(fromText(STATEMENTS));
  await device.dispose();
  await expect(prepared).resolves.toBeUndefined();
});
