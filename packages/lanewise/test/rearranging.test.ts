/** Kernels at the limits of what the CPU's compiler may rearrange. */
import { afterAll, describe, expect, test } from 'vitest';
import { emit, i32, input, kernel, openDevice, output } from '../src/index.js';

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
