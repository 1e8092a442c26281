/**
 * Keeps the weak pixels that are joined to a strong one, in a loop on the device. Each pass has a thread for each
 * pixel that the last one queued. The thread walks on along its line, and queues only the side branches that it has no
 * room for, so a long line does not cost a pass for each of its pixels.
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
    let around = 0;
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) around |= kinds[clamp(y + dy, height) * width + clamp(x + dx, width)]!;
    }
    const isSeed = kinds[pixel] === WEAK && (around & STRONG) !== 0;
    if (isSeed && take(reached, pixel)) queue[atomicAdd(queued, 0, 1)] = pixel;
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
    { globalId, local, i32, atomicAdd, take, WEAK, MAX_WALK },
  ) => {
    const pending = local(i32, 8);
    pending[0] = queue[pass[3]! + globalId.x]!;
    for (let steps = 1, count = 1; count > 0; steps++) {
      const pixel = pending[--count]!;
      edges[pixel] = 255;
      const [x, y] = [pixel % width, Math.floor(pixel / width)];
      for (let v = Math.max(y - 1, 0); v <= Math.min(y + 1, height - 1); v++) {
        for (let u = Math.max(x - 1, 0); u <= Math.min(x + 1, width - 1); u++) {
          const other = v * width + u;
          if (kinds[other] !== WEAK || (u === x && v === y) || !take(reached, other)) continue;
          if (count < pending.length && steps < MAX_WALK) pending[count++] = other;
          else queue[atomicAdd(queued, 0, 1)] = other;
        }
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
