/**
 * Keeps the weak pixels that are joined to a strong one, in a loop on the device. Each pass has a thread for each
 * pixel that the last one queued. The thread walks on along its line, and queues only the side branches, so a long
 * line does not cost a pass for each of its pixels.
 */
import {
  helper,
  i32,
  input,
  kernel,
  output,
  u32,
  u8,
  type DeviceBuffer,
  type KernelArray,
  type Recorder,
} from 'lanewise';
import { clamp, SIZE, TILE } from './kernels.js';
import { STRONG, WEAK } from './parameters.js';

/** The other threads of a pass wait for its longest walk. */
const MAX_WALK = 256;

/** `reached` has a bit for each pixel, which is set when some thread takes it, so none is queued twice. */
const SEARCH = {
  ...SIZE,
  kinds: input(u8),
  reached: output(i32),
  queue: output(i32),
  queued: output(i32),
  edges: output(u8),
};

/** Whether this thread is the first to reach the pixel. */
const take = helper({}, ({ atomicOr }, reached: KernelArray<number>, pixel: number) => {
  const bit = 1 << (pixel & 31);
  return (atomicOr(reached, pixel >> 5, bit) & bit) === 0;
});

const seed = kernel(
  { name: 'seed', args: SEARCH, workgroup: TILE, uses: { clamp, take, WEAK, STRONG } },
  (
    { width, height, kinds, reached, queue, queued, edges },
    { globalId: { x, y }, atomicAdd, clamp, take, WEAK, STRONG },
  ) => {
    const pixel = y * width + x;
    edges[pixel] = kinds[pixel] === STRONG ? 255 : 0;
    if (kinds[pixel] !== WEAK) return;
    let around = 0;
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) around |= kinds[clamp(y + dy, height) * width + clamp(x + dx, width)]!;
    }
    if (around & STRONG && take(reached, pixel)) queue[atomicAdd(queued, 0, 1)] = pixel;
  },
);

/** `pass` holds the threads of the next pass, of which the first is also the loop's flag, and then its first pixel. */
const advance = kernel(
  { name: 'advance', args: { queued: input(i32), pass: output(u32) }, workgroup: [1] },
  ({ queued, pass }) => {
    pass[3]! += pass[0]!;
    pass[0] = queued[0]! - pass[3]!;
    pass[1] = pass[2] = 1;
  },
);

const spread = kernel(
  { name: 'spread', args: { ...SEARCH, pass: input(u32) }, workgroup: [64], uses: { take, WEAK, MAX_WALK } },
  (
    { width, height, kinds, reached, queue, queued, edges, pass },
    { globalId, atomicAdd, countTrailingZeros, take, WEAK, MAX_WALK },
  ) => {
    let pixel = queue[pass[3]! + globalId.x]!;
    // Bit `k` of a set of neighbours is place `k` of the 3×3 square. The middle is taken, and so is where the walk came from.
    let taken = 1 << 4;
    for (let steps = 0; steps < MAX_WALK && pixel >= 0; steps++) {
      const [here, x, y] = [pixel, pixel % width, Math.floor(pixel / width)];
      edges[here] = 255;
      let weak = 0;
      for (let k = 0; k < 9; k++) {
        const [u, v] = [x + (k % 3) - 1, y + Math.floor(k / 3) - 1];
        if (u >= 0 && u < width && v >= 0 && v < height) weak |= (kinds[v * width + u] === WEAK ? 1 : 0) << k;
      }
      pixel = -1;
      for (weak &= ~taken; weak !== 0; weak &= weak - 1) {
        const k = countTrailingZeros(weak);
        const other = here + (Math.floor(k / 3) - 1) * width + (k % 3) - 1;
        if (!take(reached, other)) continue;
        if (pixel < 0 && steps < MAX_WALK - 1) [pixel, taken] = [other, (1 << 4) | (1 << (8 - k))];
        else queue[atomicAdd(queued, 0, 1)] = other;
      }
    }
  },
);

export const HYSTERESIS_KERNELS = [seed, advance, spread];

/** Stores 255 at each edge and 0 elsewhere. */
export function hysteresis(
  c: Recorder,
  width: number,
  height: number,
  kinds: DeviceBuffer<'u8'>,
  edges: DeviceBuffer<'u8'>,
): void {
  using reached = c.alloc(i32, Math.ceil(kinds.length / 32));
  using queue = c.alloc(i32, kinds.length, { zeroed: false });
  using queued = c.alloc(i32, 1);
  using pass = c.alloc(u32, 4);
  const search = { width, height, kinds, reached, queue, queued, edges };
  c.launch(seed, search, { threads: [width, height] });
  c.while(pass, (c) => c.launch(spread, { ...search, pass }, { threads: pass }), {
    condition: (c) => c.launch(advance, { queued, pass }, { threads: [1] }),
  });
}
