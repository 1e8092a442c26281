/** What the CPU promises of subgroups, beyond the conformance suite. */
import { f32, i32, input, kernel, openDevice, output, type CpuOptions } from 'lanewise';
import { expect, onTestFinished, test } from 'vitest';

async function open(options: CpuOptions) {
  const device = await openDevice(options);
  onTestFinished(() => device.dispose());
  return device;
}

/** Neighbours first, then pairs of pairs. */
function pairwise(values: number[]): number {
  if (values.length === 1) return values[0]!;
  const half = 2 ** Math.floor(Math.log2(values.length - 1));
  return Math.fround(pairwise(values.slice(0, half)) + pairwise(values.slice(half)));
}

test.each<CpuOptions>([{ lanes: 4 }, { lanes: 8 }, { lanes: 16 }, { engine: 'check' }])(
  'with %o, floats are added pairwise in subgroups of 32',
  async (options) => {
    const device = await open(options);
    for (const width of [64, 45]) {
      const sums = kernel(
        { args: { x: input(f32), out: output(f32) }, workgroup: [width] },
        ({ x, out }, { globalId: { x: i }, subgroupAdd }) => {
          out[i] = subgroupAdd(x[i]! * x[i]!);
        },
      );
      const x = Float32Array.from({ length: width }, (_, i) => Math.sin(i) * 10 ** (i % 3));
      const squares = Array.from(x, (value) => Math.fround(value * value));
      const out = device.alloc(f32, width);
      device.launch(sums, { x: device.upload(x), out }, { groups: [1] });
      expect([...(await out.read())]).toEqual(
        squares.map((_, i) => pairwise(squares.slice(i & -32, (i & -32) + 32))),
      );
    }
  },
);

test.each(['native', 'check'] as const)('on %s, the ids need no whole group', async (engine) => {
  const device = await open({ engine });
  const ids = kernel(
    { args: { out: output(i32) }, workgroup: [40] },
    ({ out }, { globalId, subgroupSize, subgroupLane }) => {
      if (globalId.x < out.length) out[globalId.x] = subgroupSize * 100 + subgroupLane;
    },
  );
  const out = device.alloc(i32, 50);
  device.launch(ids, { out }, { threads: [50] });
  expect([...(await out.read())]).toEqual(Array.from({ length: 50 }, (_, i) => 3200 + ((i % 40) % 32)));
});

test('the check engine finds a race across a subgroup operation, which orders no memory', async () => {
  const device = await open({ engine: 'check' });
  const racy = kernel(
    { args: { out: output(i32) }, workgroup: [4] },
    ({ out }, { localId: { x: i }, shared, i32, subgroupAdd }) => {
      const part = shared(i32, 4);
      part[i] = i;
      out[i] = subgroupAdd(i) + part[3 - i]!;
    },
  );
  device.launch(racy, { out: device.alloc(i32, 4) }, { groups: [1] });
  await expect(device.sync()).rejects.toMatchObject({ code: 'data-race' });
});

test.for(['native', 'wasm'] as const)(
  '%s shuffles a value whose lanes turn out to be equal',
  async (engine) => {
    const device = await open({ engine });
    const gap = kernel(
      { args: { n: i32, out: output(i32) }, workgroup: [64] },
      ({ n, out }, { localId: { x }, subgroupShuffle }) => {
        out[x] = subgroupShuffle((Math.imul(x + 1, n) - Math.imul(x, n)) | 0, out[x]!);
      },
    );
    const out = device.upload(Int32Array.from({ length: 64 }, (_, i) => (i * 7) % 32));
    device.launch(gap, { n: 5, out }, { groups: [1] });
    expect(await out.read()).toEqual(new Int32Array(64).fill(5));
  },
);
