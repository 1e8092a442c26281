/** Conway's Life on a torus of bytes, and a count of the survivors in each row. */
import { i32, input, kernel, output, u8 } from 'lanewise';
import { seeded } from '../../inputs.js';
import { exactly } from '../answers.js';
import { program } from '../program.js';

const generation = kernel(
  { name: 'generation', args: { w: i32, h: i32, src: input(u8), dst: output(u8) }, workgroup: [16, 16] },
  ({ w, h, src, dst }, { globalId: { x, y } }) => {
    if (x >= w || y >= h) return;
    let neighbours = 0;
    for (let dy = -1; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++) {
        if (dx !== 0 || dy !== 0) neighbours += src[((y + dy + h) % h) * w + ((x + dx + w) % w)]!;
      }
    }
    const alive = src[y * w + x] === 1;
    dst[y * w + x] = neighbours === 3 || (alive && neighbours === 2) ? 1 : 0;
  },
);

const census = kernel(
  { name: 'census', args: { w: i32, cells: input(u8), counts: output(i32) }, workgroup: [128] },
  (
    { w, cells, counts },
    { localId, groupId: { x: y }, groupSize, subgroupAdd, subgroupElect, atomicAdd },
  ) => {
    let count = 0;
    for (let x = localId.x; x < w; x += groupSize.x) count += cells[y * w + x]!;
    const total = subgroupAdd(count);
    if (subgroupElect()) atomicAdd(counts, y, total);
  },
);

export const life = program({
  name: 'life',
  kernels: [generation, census],
  launching: 'replayed',
  data(size) {
    const [w, h, steps] = size === 'small' ? [147, 23, 5] : [1500, 1000, 16];
    const random = seeded(1);
    const start = new Uint8Array(w * h).map(() => Number(random() < 0.35));
    return { w, h, steps, start, cells: new Uint8Array(w * h), counts: new Int32Array(h) };
  },
  answer({ w, h, steps, start }) {
    const cells = start.slice();
    for (let step = 0; step < steps; step++) {
      // Each live cell adds itself to the nine places round it.
      const crowd = new Uint8Array(w * h);
      for (let i = 0; i < w * h; i++) {
        if (!cells[i]) continue;
        const x = i % w;
        for (let k = -w; k <= w; k += w) {
          const row = (i - x + k + w * h) % (w * h);
          crowd[row + (x || w) - 1]!++;
          crowd[row + x]!++;
          crowd[row + (x + 1 < w ? x + 1 : 0)]!++;
        }
      }
      for (let i = 0; i < w * h; i++) if (crowd[i] !== 4) cells[i] = Number(crowd[i] === 3);
    }
    const counts = new Int32Array(h).map((_, y) => cells.subarray(y * w, y * w + w).filter(Boolean).length);
    return { cells: exactly(cells), counts: exactly(counts) };
  },
  prepare({ w, h, steps, start, cells, counts }, alloc) {
    const spare = alloc(u8, w * h);
    return (queue) => {
      for (let step = 0, src = start; step < steps; step++) {
        const dst = (steps - step) % 2 ? cells : spare;
        queue.launch(generation, { w, h, src, dst }, { groups: [Math.ceil(w / 16), Math.ceil(h / 16)] });
        src = dst;
      }
      queue.fill(counts, 0);
      queue.launch(census, { w, cells, counts }, { groups: [h] });
    };
  },
});
