/** Heat on a chip. A group loads 16 × 16 cells into shared memory, and updates the 14 × 14 within. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { clamp } from '../images.js';
import { program } from '../program.js';

const conduct = kernel(
  {
    name: 'conduct',
    args: { n: i32, power: input(f32), src: input(f32), dst: output(f32) },
    workgroup: [16, 16],
    uses: { clamp },
  },
  ({ n, power, src, dst }, { localId: { x: tx, y: ty }, groupId, shared, barrier, f32, clamp }) => {
    const tile = shared(f32, 256);
    const x = groupId.x * 14 + tx - 1;
    const y = groupId.y * 14 + ty - 1;
    const t = ty * 16 + tx;
    tile[t] = src[clamp(y, 0, n - 1) * n + clamp(x, 0, n - 1)]!;
    barrier();
    if (tx > 0 && tx < 15 && ty > 0 && ty < 15 && x < n && y < n) {
      const down = tile[t - 16]! + tile[t + 16]! - 2 * tile[t]!;
      const across = tile[t - 1]! + tile[t + 1]! - 2 * tile[t]!;
      dst[y * n + x] = tile[t]! + 0.1 * (power[y * n + x]! + down + across + (80 - tile[t]!) * 0.01);
    }
  },
);

export const hotspot = program({
  name: 'hotspot',
  kernels: [conduct],
  launching: 'replayed',
  data(size) {
    const [n, steps] = size === 'small' ? [37, 4] : [512, 20];
    return {
      n,
      steps,
      power: uniform(1, n * n, 0, 1),
      start: uniform(2, n * n, 320, 340),
      heat: new Float32Array(n * n),
    };
  },
  answer({ n, steps, power, start }) {
    let heat = new Float64Array(start);
    for (let step = 0; step < steps; step++) {
      heat = heat.map((own, i, old) => {
        const sides = old[i % n ? i - 1 : i]! + old[(i + 1) % n ? i + 1 : i]!;
        return 0.599 * own + 0.08 + (power[i]! + sides + (old[i - n] ?? own) + (old[i + n] ?? own)) / 10;
      });
    }
    return { heat: closeTo(heat, 1e-5) };
  },
  prepare({ n, steps, power, start, heat }, alloc) {
    const spare = alloc(f32, n * n);
    const groups = [Math.ceil(n / 14), Math.ceil(n / 14)] as const;
    return (queue) => {
      let [src, dst] = steps % 2 ? [spare, heat] : [heat, spare];
      queue.copy(start, src);
      for (let step = 0; step < steps; step++) {
        queue.launch(conduct, { n, power, src, dst }, { groups });
        [src, dst] = [dst, src];
      }
    };
  },
});
