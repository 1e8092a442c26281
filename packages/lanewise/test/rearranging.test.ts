/** Kernels at the limits of what the CPU's compiler may rearrange. */
import { afterAll, describe, expect, test } from 'vitest';
import { emit, f32, f64, i16, i32, input, kernel, openDevice, output } from '../src/index.js';

const args = { a: input(i32), out: output(i32) };
const numbers = Int32Array.from({ length: 1024 }, (_, i) => (i * 37) % 101);
const sum = (values: Int32Array) => values.reduce((all, one) => all + one, 0);

describe.for(['native', 'wasm'] as const)('on %s', async (engine) => {
  const device = await openDevice({ backend: 'cpu', engine });
  afterAll(() => device.dispose());

  async function run(made, length: number, threads: number[]): Promise<number[]> {
    const out = device.alloc(i32, length);
    device.launch(made, { a: device.upload(numbers), out }, { threads });
    return [...(await out.read())];
  }

  test('threads that store nothing still take part in a subgroup operation', async () => {
    const first = kernel({ args }, ({ a, out }, c) => {
      const part = c.shared(c.i32, 64);
      part[c.localId.x] = a[c.globalId.x];
      c.barrier();
      const total = c.subgroupAdd(part[63 - c.localId.x]);
      if (c.localId.x === 0) out[c.groupId.x] = total;
    });
    expect(await run(first, 2, [128])).toEqual([32, 96].map((at) => sum(numbers.subarray(at, at + 32))));
  });

  test('a loop that is tried in 32 bits keeps its result when its wide copy turns out no wider', async () => {
    const body = ({ few, rate, shorts, floats, out, sums }, { globalId: { x } }) => {
      let far = few;
      for (let k = few; k > 0; k--) {
        sums[2 * x] = far *= few;
        sums[2 * x + 1] += Math.fround(shorts[few]) | 0;
      }
      let hash = 1;
      for (let k = few & 7; k > 0; k--) {
        let turns = 0;
        do {
          // These loads are the reason for two copies, and both then lose them.
          const pick = few > 2 ? () => floats[far] : () => 0;
          pick();
          pick();
        } while (!rate && ++turns < 1);
        hash = Math.imul(hash, 31) ^ turns ^ 5;
      }
      out[x] = hash;
    };
    const [shorts, floats] = [new Int16Array(9), new Float32Array(9)];
    const expected = new Int32Array(50);
    const host = { few: 2, rate: 0.5, shorts, floats, out: expected, sums: new Int32Array(100) };
    expected.forEach((_, x) => body(host, { globalId: { x } }));

    const types = {
      few: i32,
      rate: f64,
      shorts: input(i16),
      floats: input(f32),
      out: output(i32),
      sums: output(i32),
    };
    const out = device.alloc(i32, 50);
    const buffers = {
      shorts: device.upload(shorts),
      floats: device.upload(floats),
      out,
      sums: device.alloc(i32, 100),
    };
    device.launch(kernel({ args: types }, body), { ...host, ...buffers }, { threads: [50] });
    expect(await out.read()).toEqual(expected);
  });

  test.for([4, 32])(
    'a guard after a barrier may join tests that are the same in a group of %i',
    async (size) => {
      const guards = [
        (n, group) => n > 5 || ((group % n) | 0) !== 1,
        (n, group, a) => n > 5 || a[(group % n) | 0] !== 37,
      ];
      for (const guard of guards) {
        const made = kernel(
          { args: { ...args, n: i32 }, workgroup: [size], uses: { guard } },
          ({ a, out, n }, c) => {
            const [part, x] = [c.shared(c.i32, 32), c.globalId.x];
            part[c.localId.x] = a[x];
            c.barrier();
            if (!c.guard(n, c.groupId.x, a)) out[x] = -1;
            else if (x < out.length) out[x] = part[c.localId.x ^ 1];
          },
        );
        for (const n of [1, 4, 6]) {
          const expected = Int32Array.from({ length: 20 * size }, (_, x) =>
            guard(n, Math.floor(x / size), numbers) ? numbers[x ^ 1]! : -1,
          );
          const out = device.alloc(i32, expected.length);
          device.launch(made, { a: device.upload(numbers), out, n }, { threads: [expected.length] });
          expect(await out.read()).toEqual(expected);
        }
      }
    },
  );

  test('what a branch shows of a divisor is not assumed after it', async () => {
    const wrapping = kernel({ args: { ...args, from: i32, n: i32 } }, ({ a, out, from, n }, { globalId }) => {
      let value = 0;
      if (n > 0) {
        if (from >= 0) value = a[((globalId.x + from) | 0) % n];
      }
      out[globalId.x] = value + (n < 0 ? 1000 : 0) + Math.abs(n);
    });
    const out = device.alloc(i32, 100);
    device.launch(wrapping, { a: device.upload(numbers), out, from: -1000, n: -5 }, { threads: [100] });
    expect(await out.read()).toEqual(new Int32Array(100).fill(1005));
  });

  test('an update that no thread makes is not made, where all the lanes have one index', async () => {
    const idle = kernel({ args, workgroup: [1, 64] }, ({ a, out }, { globalId, local, i32 }) => {
      const own = local(i32, 2);
      own[a[0] & 1] = 1;
      if (own[a[1] & 1] > 1000) out[globalId.x] += 3;
    });
    expect(await run(idle, 2, [2, 100])).toEqual([0, 0]);
  });

  test('a flag that a loop carries may choose the part of a tile to read', async () => {
    const flagged = kernel({ args }, ({ a, out }, { globalId, localId, shared, barrier, i32 }) => {
      const tile = shared(i32, 128);
      tile[localId.x] = a[globalId.x];
      tile[localId.x + 64] = a[globalId.x + 500];
      barrier();
      let [total, isFirst] = [0, true];
      for (let pass = 0; pass < 101; pass++) {
        total += tile[isFirst ? localId.x : localId.x + 64];
        isFirst = false;
      }
      out[globalId.x] = total;
    });
    expect(await run(flagged, 128, [128])).toEqual(
      Array.from({ length: 128 }, (_, i) => numbers[i] + 100 * numbers[i + 500]),
    );
  });
});

test('nested loops over fields are not all written out', () => {
  const nested = kernel({ args: { ...args, more: output(i32) } }, ({ a, out, more }, { globalId: { x } }) => {
    for (let i = 0; i < 12; i++)
      for (let j = 0; j < 12; j++)
        for (let k = 0; k < 12; k++) {
          out[x * 12 + i] += a[j + k];
          more[x * 12 + j] += i;
          more[x * 12 + k] ^= j;
        }
  });
  expect(emit(nested, 'c').split('\n').length).toBeLessThan(15_000);
});
