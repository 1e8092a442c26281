/**
 * Keeps the weak pixels that are joined to a strong one. Spreading from neighbour to neighbour would take a
 * launch for each step of the longest line. A union-find forest takes three launches for any picture.
 *
 * Pixel `i` is node `i + 1`, and node 0 stands for all the strong pixels. A parent's number is never above its
 * child's, so 0 is the root of every tree that it is in. Threads share the forest through atomics alone.
 */
import {
  helper,
  i32,
  input,
  kernel,
  output,
  u8,
  type DeviceBuffer,
  type KernelArray,
  type Queue,
} from 'lanewise';
import { SIZE, TILE } from './kernels.js';
import { STRONG, WEAK } from './parameters.js';

/** On the way up, points each node at its grandparent, which keeps the trees shallow. */
const rootOf = helper({}, ({ atomicOr, atomicMin }, parents: KernelArray, start: number) => {
  let node = start;
  let parent = atomicOr(parents, node, 0);
  while (parent !== node && parent !== 0) {
    const grandparent = atomicOr(parents, parent, 0);
    if (grandparent !== parent) atomicMin(parents, node, grandparent);
    node = parent;
    parent = grandparent;
  }
  return parent;
});

const unite = helper(
  { uses: { rootOf } },
  ({ rootOf, atomicCompareExchange }, parents: KernelArray, a: number, b: number) => {
    // The exchange fails only when another thread has just given that root a parent.
    for (;;) {
      a = rootOf(parents, a);
      b = rootOf(parents, b);
      const upper = Math.max(a, b);
      if (a === b || atomicCompareExchange(parents, upper, upper, Math.min(a, b)) === upper) return;
    }
  },
);

const plant = kernel(
  { name: 'plant', args: { parents: output(i32) }, workgroup: [256] },
  ({ parents }, { globalId }) => {
    parents[globalId.x] = globalId.x;
  },
);

const link = kernel(
  {
    name: 'link',
    args: { ...SIZE, kinds: input(u8), parents: output(i32) },
    workgroup: TILE,
    uses: { unite, WEAK, STRONG },
  },
  ({ width, height, kinds, parents }, { globalId: { x, y }, unite, WEAK, STRONG }) => {
    const pixel = y * width + x;
    if (kinds[pixel] !== WEAK) return;
    for (let v = Math.max(y - 1, 0); v <= Math.min(y + 1, height - 1); v++) {
      for (let u = Math.max(x - 1, 0); u <= Math.min(x + 1, width - 1); u++) {
        const other = v * width + u;
        const kind = kinds[other];
        // The later of two weak pixels links them.
        if (kind === STRONG || (kind === WEAK && other < pixel)) {
          unite(parents, pixel + 1, kind === STRONG ? 0 : other + 1);
        }
      }
    }
  },
);

const draw = kernel(
  {
    name: 'draw',
    args: { kinds: input(u8), parents: output(i32), edges: output(u8) },
    workgroup: [256],
    uses: { rootOf, WEAK, STRONG },
  },
  ({ kinds, parents, edges }, { globalId: { x: pixel }, rootOf, WEAK, STRONG }) => {
    const kind = kinds[pixel];
    edges[pixel] = kind === STRONG || (kind === WEAK && rootOf(parents, pixel + 1) === 0) ? 255 : 0;
  },
);

export const HYSTERESIS_KERNELS = [plant, link, draw];

/** Returns a new buffer with 255 at each edge and 0 elsewhere. */
export function hysteresis(
  queue: Queue,
  width: number,
  height: number,
  kinds: DeviceBuffer<'u8'>,
): DeviceBuffer<'u8'> {
  using parents = queue.alloc(i32, kinds.length + 1);
  const edges = queue.alloc(u8, kinds.length);
  queue.launch(plant, { parents }, { threads: [parents.length] });
  queue.launch(link, { width, height, kinds, parents }, { threads: [width, height] });
  queue.launch(draw, { kinds, parents, edges }, { threads: [kinds.length] });
  return edges;
}
