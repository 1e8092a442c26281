/** The CPU checks a loop over `k * stride` once, from its ends. That must hold for any stride. */
import { i32, input, kernel, openDevice, output } from 'lanewise';
import { expect, test } from 'vitest';

const strided = kernel(
  {
    name: 'strided',
    args: { first: i32, end: i32, stride: i32, base: i32, x: input(i32), out: output(i32) },
  },
  ({ first, end, stride, base, x, out }, { globalId }) => {
    let sum = 0;
    for (let k = first; k < end; k++)
      sum +=
        x[base + (k + 1) * stride + globalId.x] +
        3 * x[base + k * stride] +
        x[Math.min(Math.max(k - 2, -1), 5) * stride + globalId.x];
    out[globalId.x] = sum;
  },
);

const RANGES = [
  [0, 5],
  [-3, 4],
  [2, 2],
  [0, 40],
  [2 ** 31 - 4, 2 ** 31 - 1],
  [65_534, 65_537],
];
const STRIDES = [0, 1, 7, -7, 100, 65_536, 2 ** 30, -(2 ** 31), 2 ** 31 - 1];

test.for(['native', 'wasm'] as const)(
  'products that leave the buffer or pass 32 bits are still checked on %s',
  async (engine) => {
    await using device = await openDevice({ backend: 'cpu', engine });
    const all = Int32Array.from({ length: 1000 }, (_, i) => i * i + 1);
    const [x, values] = [device.upload(all).subarray(200, 800), all.subarray(200, 800)];
    const out = device.alloc(i32, 70);
    for (const [first, end] of RANGES) {
      for (const stride of STRIDES) {
        for (const base of [0, 300]) {
          const at = (k: number, lane: number) => values[base + k * stride + lane] ?? 0;
          const expected = new Int32Array(out.length);
          for (const lane of expected.keys())
            for (let k = first; k < end; k++)
              expected[lane] +=
                at(k + 1, lane) + 3 * at(k, 0) + at(Math.min(Math.max(k - 2, -1), 5), lane - base);
          device.launch(strided, { first, end, stride, base, x, out }, { threads: [out.length] });
          expect(await out.read(), `${first} to ${end} by ${stride} from ${base}`).toEqual(expected);
        }
      }
    }
  },
);
