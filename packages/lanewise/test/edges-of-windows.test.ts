/** Far from an edge, the CPU takes each of these for `x + dx`. That must not show at any size of grid or window. */
import { afterAll, describe, expect, test } from 'vitest';
import { i32, input, kernel, openDevice, output } from '../src/index.js';

const EDGES = {
  wrapped: (i, n) => (i + n) % n,
  'wrapped with no care for signs': (i, n) => i % n,
  'wrapped by a constant': (i) => (i + 128) % 64,
  masked: (i, n) => i & (n - 1),
  mirrored: (i, n) => (i < 0 ? -i : i >= n ? 2 * n - 2 - i : i),
  clamped: (i, n) => Math.min(Math.max(i, 0), n - 1),
};

const STEPS = Int32Array.of(0, 1, -1, 3, -2, 0, 2);

function windows({ w, h, r, from, to }, { globalId: { x, y }, edge, STEPS }) {
  const at = (dx, dy) => from[edge(y + dy, h) * w + edge(x + dx, w)] ?? 0;
  const side = 2 * r + 1;
  let [square, flat, listed] = [0, 0, 0];
  for (let dy = -r; dy <= r; dy++) for (let dx = -r; dx <= r; dx++) square += at(dx, dy) * (dx + 2);
  for (let cell = 0; cell < side * side; cell++)
    flat += at((cell % side) - r, Math.floor(cell / side) - r) ^ cell;
  for (let step = 0; step < Math.min(side, 6); step++) listed += at(STEPS[step], STEPS[step + 1]);
  to[y * 150 + x] = square + 3 * flat + 7 * listed;
}

const ARGS = { w: i32, h: i32, r: i32, from: input(i32), to: output(i32) };
const GRID = [150, 11] as const;
const SIZES = [
  [150, 11],
  [128, 8],
  [70, 20],
  [3, 1],
  [-40, 4],
];

describe.for(['native', 'wasm'] as const)('on %s', async (engine) => {
  const device = await openDevice({ backend: 'cpu', engine });
  afterAll(() => device.dispose());

  test.for(Object.entries(EDGES))('a window that is %s agrees with JavaScript', async ([name, edge]) => {
    const uses = { edge, STEPS };
    const made = kernel({ name, args: ARGS, workgroup: [16, 4], uses }, windows);
    const from = Int32Array.from({ length: 1600 }, (_, i) => (i * i) % 251);
    const buffers = { from: device.upload(from), to: device.alloc(i32, GRID[0] * GRID[1]) };
    for (const [w, h] of SIZES) {
      for (const r of [-1, 0, 1, 4]) {
        const to = new Int32Array(buffers.to.length);
        for (const i of to.keys())
          windows({ w, h, r, from, to }, { globalId: { x: i % 150, y: Math.floor(i / 150) }, ...uses });
        device.launch(made, { w, h, r, ...buffers }, { threads: GRID });
        expect(await buffers.to.read(), `${w} × ${h}, radius ${r}`).toEqual(to);
      }
    }
  });
});
