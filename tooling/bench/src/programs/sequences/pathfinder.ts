/** The cheapest way down a grid. A group takes several rows in shared memory, and its halo shrinks with each. */
import { i32, input, kernel, output } from 'lanewise';
import { wholeNumbers } from '../../inputs.js';
import { exactly } from '../answers.js';
import { program } from '../program.js';

const BLOCK = 256;
const ROWS = 10;

const descend = kernel(
  {
    name: 'descend',
    args: { w: i32, firstRow: i32, rows: i32, wall: input(i32), src: input(i32), dst: output(i32) },
    workgroup: [BLOCK],
    uses: { BLOCK },
  },
  ({ w, firstRow, rows, wall, src, dst }, { localId: { x: t }, groupId, shared, barrier, i32, BLOCK }) => {
    const costs = shared(i32, BLOCK);
    const x = groupId.x * (BLOCK - 2 * rows) - rows + t;
    const inside = x >= 0 && x < w;
    if (inside) costs[t] = src[x]!;
    barrier();
    let cost = 0;
    for (let row = 0; row < rows; row++) {
      const active = inside && t > row && t < BLOCK - 1 - row;
      if (active) {
        const left = costs[x > 0 ? t - 1 : t]!;
        const right = costs[x < w - 1 ? t + 1 : t]!;
        cost = Math.min(left, costs[t]!, right) + wall[(firstRow + row) * w + x]!;
      }
      barrier();
      if (active) costs[t] = cost;
      barrier();
    }
    if (inside && t >= rows && t < BLOCK - rows) dst[x] = cost;
  },
);

export const pathfinder = program({
  name: 'pathfinder',
  kernels: [descend],
  launching: 'direct',
  data(size) {
    const [w, h] = size === 'small' ? [700, 25] : [50_000, 100];
    return { w, h, wall: new Int32Array(wholeNumbers(1, w * h, 0, 9)), costs: new Int32Array(w) };
  },
  answer({ w, h, wall }) {
    let costs = new Int32Array(w);
    for (let y = 0; y < h; y++)
      costs = costs.map(
        (cost, x, above) => wall[y * w + x]! + Math.min(above[x - 1] ?? cost, cost, above[x + 1] ?? cost),
      );
    return { costs: exactly(costs) };
  },
  prepare({ w, h, wall, costs }, alloc) {
    const [even, odd] = [alloc(i32, w), alloc(i32, w)];
    return (queue) => {
      let [src, dst] = [even, odd];
      queue.fill(src, 0);
      for (let firstRow = 0; firstRow < h; firstRow += ROWS) {
        const rows = Math.min(ROWS, h - firstRow);
        queue.launch(
          descend,
          { w, firstRow, rows, wall, src, dst },
          { groups: [Math.ceil(w / (BLOCK - 2 * rows))] },
        );
        [src, dst] = [dst, src];
      }
      queue.copy(src, costs);
    };
  },
});
