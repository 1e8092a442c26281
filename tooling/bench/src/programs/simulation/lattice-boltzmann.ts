/** D2Q9 flow round obstacles on a torus. Each cell pulls its nine populations, then collides or bounces them. */
import { f32, i32, input, kernel, output, u8 } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const EX = [0, 1, 0, -1, 0, 1, -1, -1, 1];
const EY = [0, 0, 1, 0, -1, 1, 1, -1, -1];
const OPPOSITE = [0, 3, 4, 1, 2, 7, 8, 5, 6];
const WEIGHT = [4 / 9, 1 / 9, 1 / 9, 1 / 9, 1 / 9, 1 / 36, 1 / 36, 1 / 36, 1 / 36];

const streamAndCollide = kernel(
  {
    name: 'streamAndCollide',
    args: { w: i32, h: i32, omega: f32, solid: input(u8), src: input(f32), dst: output(f32) },
    workgroup: [128],
    uses: { EX, EY, OPPOSITE, WEIGHT },
  },
  ({ w, h, omega, solid, src, dst }, { globalId, local, f32, EX, EY, OPPOSITE, WEIGHT }) => {
    const cell = globalId.x;
    const n = w * h;
    if (cell >= n) return;
    const x = cell % w;
    const y = Math.floor(cell / w);
    const f = local(f32, 9);
    for (let q = 0; q < 9; q++) f[q] = src[q * n + ((y - EY[q]! + h) % h) * w + ((x - EX[q]! + w) % w)]!;
    if (solid[cell]) {
      for (let q = 0; q < 9; q++) dst[q * n + cell] = f[OPPOSITE[q]!]!;
      return;
    }
    let [density, ux, uy] = [0, 0, 0];
    for (let q = 0; q < 9; q++) {
      density += f[q]!;
      ux += EX[q]! * f[q]!;
      uy += EY[q]! * f[q]!;
    }
    ux /= density;
    uy /= density;
    for (let q = 0; q < 9; q++) {
      const along = EX[q]! * ux + EY[q]! * uy;
      const settled =
        WEIGHT[q]! * density * (1 + 3 * along + 4.5 * along * along - 1.5 * (ux * ux + uy * uy));
      dst[q * n + cell] = f[q]! + omega * (settled - f[q]!);
    }
  },
);

export const latticeBoltzmann = program({
  name: 'lattice-boltzmann',
  kernels: [streamAndCollide],
  launching: 'replayed',
  data(size) {
    const [w, h, steps] = size === 'small' ? [45, 30, 4] : [500, 200, 12];
    const n = w * h;
    const solid = new Uint8Array(n).map((_, i) =>
      Number(Math.hypot(((i % w) % 100) - 20, (Math.floor(i / w) % 70) - 15) < 9),
    );
    const start = uniform(1, 9 * n, 0.95, 1.05).map((noise, i) => {
      const q = Math.floor(i / n);
      return noise * WEIGHT[q]! * (1 + 0.2 * EX[q]!);
    });
    return { w, h, steps, omega: 1.25, solid, start, end: new Float32Array(9 * n) };
  },
  answer({ w, h, steps, omega, solid, start }) {
    const n = w * h;
    const [now, moved] = [new Float64Array(start), new Float64Array(9 * n)];
    for (let step = 0; step < steps; step++) {
      for (let q = 0; q < 9; q++) {
        for (let y = 0; y < h; y++) {
          const row = ((y + EY[q]! + h) % h) * w;
          for (let x = 0; x < w; x++) moved[9 * (row + ((x + EX[q]! + w) % w)) + q] = now[q * n + y * w + x]!;
        }
      }
      for (let i = 0; i < n; i++) {
        let [mass, px, py] = [0, 0, 0];
        for (let q = 0; q < 9; q++) {
          mass += moved[9 * i + q]!;
          px += EX[q]! * moved[9 * i + q]!;
          py += EY[q]! * moved[9 * i + q]!;
        }
        for (let q = 0; q < 9; q++) {
          const p = EX[q]! * px + EY[q]! * py;
          const settled = WEIGHT[q]! * (mass + 3 * p + (4.5 * p * p - 1.5 * (px * px + py * py)) / mass);
          now[q * n + i] = solid[i]
            ? moved[9 * i + OPPOSITE[q]!]!
            : (1 - omega) * moved[9 * i + q]! + omega * settled;
        }
      }
    }
    return { end: closeTo(now, 1e-5) };
  },
  prepare({ w, h, steps, omega, solid, start, end }, alloc) {
    const spare = alloc(f32, end.length);
    return (queue) => {
      for (let step = 0, src = start; step < steps; step++) {
        const dst = (steps - step) % 2 ? end : spare;
        queue.launch(
          streamAndCollide,
          { w, h, omega, solid, src, dst },
          { groups: [Math.ceil((w * h) / 128)] },
        );
        src = dst;
      }
    };
  },
});
