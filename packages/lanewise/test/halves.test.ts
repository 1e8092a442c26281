import { expect, test } from 'vitest';
import { i32, input, kernel, openDevice, output, record } from '../src/index.js';

const shift = kernel(
  { name: 'shift', args: { n: i32, from: input(i32), to: output(i32) } },
  ({ n, from, to }, { globalId: { x } }) => {
    to[x] = (from[x + n / 2] ?? -1) + (from[x + from.length / 3] ?? -100);
  },
);

test.for(['native', 'wasm', 'check'] as const)(
  'on %s, launches whose quotients are whole and launches whose are not take turns',
  async (engine) => {
    await using device = await openDevice({ backend: 'cpu', engine });
    const all = Int32Array.from({ length: 61 }, (_, i) => i * i);
    const [buffer, to] = [device.upload(all), device.alloc(i32, 40)];
    for (const [n, length] of [
      [4, 60],
      [5, 60],
      [-6, 60],
      [6, 61],
      [-1, 61],
      [0, 57],
    ]) {
      const [values, from] = [all.subarray(0, length), buffer.subarray(0, length)];
      const expected = new Int32Array(40).map(
        (_, x) => (values[x + n / 2] ?? -1) + (values[x + length / 3] ?? -100),
      );
      using commands = record(device, (queue) => queue.launch(shift, { n, from, to }, { threads: [40] }));
      for (const run of [
        () => device.launch(shift, { n, from, to }, { threads: [40] }),
        () => commands.submit(),
      ]) {
        device.fill(to, 0);
        run();
        expect(await to.read(), `${n} and ${length}`).toEqual(expected);
      }
    }
  },
);
