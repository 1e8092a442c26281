/** A sheet of masses, each tied to eight others by springs. It hangs from its first row and rests on a floor. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';
import { vec3 } from '../vectors.js';

const SPRINGS = [-1, 0, 1]
  .flatMap((dy) => [-1, 0, 1].map((dx) => ({ dx, dy, rest: Math.hypot(dx, dy) })))
  .filter(({ rest }) => rest > 0);

const accelerate = kernel(
  {
    name: 'accelerate',
    args: { w: i32, h: i32, dt: f32, positions: input(f32), velocities: output(f32) },
    workgroup: [8, 8],
    uses: { SPRINGS, vec3 },
  },
  ({ w, h, dt, positions, velocities }, { globalId: { x, y }, SPRINGS, vec3 }) => {
    if (x >= w || y >= h || y === 0) return;
    const i = y * w + x;
    const own = vec3.load(positions, i);
    let force = { x: 0, y: 0, z: -9.8 };
    for (const { dx, dy, rest } of SPRINGS) {
      if (x + dx < 0 || x + dx >= w || y + dy >= h) continue;
      const span = vec3.minus(vec3.load(positions, i + dy * w + dx), own);
      const length = Math.sqrt(vec3.dot(span, span));
      force = vec3.plus(force, vec3.scaled(span, (50 * (length - rest)) / length));
    }
    vec3.store(velocities, i, vec3.plus(vec3.scaled(vec3.load(velocities, i), 0.99), vec3.scaled(force, dt)));
  },
);

const move = kernel(
  {
    name: 'move',
    args: { n: i32, dt: f32, velocities: input(f32), positions: output(f32) },
    uses: { vec3 },
  },
  ({ n, dt, velocities, positions }, { globalId: { x: i }, vec3 }) => {
    if (i >= n) return;
    const moved = vec3.plus(vec3.load(positions, i), vec3.scaled(vec3.load(velocities, i), dt));
    vec3.store(positions, i, { ...moved, z: Math.max(moved.z, 0) });
  },
);

export const cloth = program({
  name: 'cloth',
  kernels: [accelerate, move],
  launching: 'replayed',
  data(size) {
    const [w, h, steps] = size === 'small' ? [29, 19, 6] : [250, 200, 16];
    const start = uniform(1, 3 * w * h, 0, 0.3).map((noise, k) => {
      const i = Math.floor(k / 3);
      return noise + [i % w, Math.floor(i / w), 0][k % 3]!;
    });
    return { w, h, steps, dt: 0.02, start, positions: new Float32Array(3 * w * h) };
  },
  answer({ w, h, steps, dt, start }) {
    const [positions, velocities] = [new Float64Array(start), new Float64Array(start.length)];
    const gap = (i: number, j: number, d: number): number => positions[3 * j + d]! - positions[3 * i + d]!;
    for (let step = 0; step < steps; step++) {
      const forces = positions.map((_, k) => (k % 3 === 2 ? -9.8 : 0));
      // Each spring once, pulling on both its ends.
      for (const { dx, dy, rest } of SPRINGS.slice(4)) {
        for (let i = 0; i < w * (h - dy); i++) {
          if ((i % w) + dx < 0 || (i % w) + dx === w) continue;
          const j = i + dy * w + dx;
          const tension =
            50 * (1 - rest / Math.sqrt(gap(i, j, 0) ** 2 + gap(i, j, 1) ** 2 + gap(i, j, 2) ** 2));
          for (let d = 0; d < 3; d++) {
            forces[3 * i + d]! += tension * gap(i, j, d);
            forces[3 * j + d]! -= tension * gap(i, j, d);
          }
        }
      }
      for (let k = 3 * w; k < positions.length; k++) {
        velocities[k] = 0.99 * velocities[k]! + dt * forces[k]!;
        positions[k]! += dt * velocities[k]!;
        if (k % 3 === 2 && positions[k]! < 0) positions[k] = 0;
      }
    }
    return { positions: closeTo(positions, 1e-4) };
  },
  prepare({ w, h, steps, dt, start, positions }, alloc) {
    const n = w * h;
    const velocities = alloc(f32, 3 * n);
    const groups = [Math.ceil(w / 8), Math.ceil(h / 8)] as const;
    return (queue) => {
      queue.copy(start, positions);
      queue.fill(velocities, 0);
      for (let step = 0; step < steps; step++) {
        queue.launch(accelerate, { w, h, dt, positions, velocities }, { groups });
        queue.launch(move, { n, dt, velocities, positions }, { threads: [n] });
      }
    };
  },
});
