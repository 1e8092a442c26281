/** Lennard-Jones atoms with neighbour lists, moved by leapfrog steps. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';
import { vec3 } from '../vectors.js';

const MAX_NEIGHBOURS = 64;
const CUTOFF_SQUARED = 6.25;
const DT = 0.004;

const pairForces = kernel(
  {
    name: 'pairForces',
    args: { n: i32, counts: input(i32), neighbours: input(i32), positions: input(f32), forces: output(f32) },
    workgroup: [128],
    uses: { vec3, MAX_NEIGHBOURS, CUTOFF_SQUARED },
  },
  (
    { n, counts, neighbours, positions, forces },
    { globalId: { x: i }, vec3, MAX_NEIGHBOURS, CUTOFF_SQUARED },
  ) => {
    if (i >= n) return;
    const own = vec3.load(positions, i);
    let force = { x: 0, y: 0, z: 0 };
    for (let k = 0; k < counts[i]!; k++) {
      const d = vec3.minus(own, vec3.load(positions, neighbours[i * MAX_NEIGHBOURS + k]!));
      const r2 = vec3.dot(d, d);
      if (r2 < CUTOFF_SQUARED) {
        const inverse2 = 1 / r2;
        const inverse6 = inverse2 * inverse2 * inverse2;
        // The shift takes the force to nothing at the cutoff.
        force = vec3.plus(force, vec3.scaled(d, 24 * inverse2 * inverse6 * (2 * inverse6 - 1) + 0.0156));
      }
    }
    vec3.store(forces, i, force);
  },
);

const leapfrog = kernel(
  {
    name: 'leapfrog',
    args: { n: i32, forces: input(f32), velocities: output(f32), positions: output(f32) },
    workgroup: [128],
    uses: { vec3, DT },
  },
  ({ n, forces, velocities, positions }, { globalId: { x: i }, vec3, DT }) => {
    if (i >= n) return;
    const velocity = vec3.plus(vec3.load(velocities, i), vec3.scaled(vec3.load(forces, i), DT));
    vec3.store(velocities, i, velocity);
    vec3.store(positions, i, vec3.plus(vec3.load(positions, i), vec3.scaled(velocity, DT)));
  },
);

export const molecularDynamics = program({
  name: 'molecular-dynamics',
  kernels: [pairForces, leapfrog],
  launching: 'replayed',
  data(size) {
    const side = size === 'small' ? 6 : 26;
    const n = side ** 3;
    const site = (atom: number, axis: number): number => Math.floor(atom / side ** axis) % side;
    const start = uniform(1, 3 * n, -0.07, 0.07).map(
      (jitter, i) => jitter + 1.12 * site(Math.floor(i / 3), i % 3),
    );
    const [counts, neighbours] = [new Int32Array(n), new Int32Array(n * MAX_NEIGHBOURS)];
    for (let k = 0; k < 125; k++) {
      const step = [(k % 5) - 2, (Math.floor(k / 5) % 5) - 2, Math.floor(k / 25) - 2] as const;
      if (k === 62 || Math.hypot(...step) > 2.3) continue;
      for (let i = 0; i < n; i++) {
        if (step.every((by, axis) => site(i, axis) + by >= 0 && site(i, axis) + by < side))
          neighbours[i * MAX_NEIGHBOURS + counts[i]!++] = i + step[0] + side * (step[1] + side * step[2]);
      }
    }
    return { n, steps: 5, counts, neighbours, start, velocities: new Float32Array(3 * n) };
  },
  answer({ n, steps, counts, neighbours, start }) {
    const [at, speed] = [new Float64Array(start), new Float64Array(3 * n)];
    for (let step = 0; step < steps; step++) {
      for (let i = 0; i < n; i++) {
        for (const j of neighbours.subarray(i * MAX_NEIGHBOURS, i * MAX_NEIGHBOURS + counts[i]!)) {
          let r2 = 0;
          for (let a = 0; a < 3; a++) r2 += (at[3 * i + a]! - at[3 * j + a]!) ** 2;
          const r8 = r2 * r2 * r2 * r2;
          const push = r2 < CUTOFF_SQUARED ? (48 * r2) / (r8 * r8) - 24 / r8 + 0.0156 : 0;
          for (let a = 0; a < 3; a++) speed[3 * i + a]! += DT * push * (at[3 * i + a]! - at[3 * j + a]!);
        }
      }
      for (let i = 0; i < 3 * n; i++) at[i]! += DT * speed[i]!;
    }
    return { velocities: closeTo(speed, 2e-4) };
  },
  prepare({ n, steps, counts, neighbours, start, velocities }, alloc) {
    const [positions, forces] = [alloc(f32, 3 * n), alloc(f32, 3 * n)];
    const groups = [Math.ceil(n / 128)] as const;
    return (queue) => {
      queue.copy(start, positions);
      queue.fill(velocities, 0);
      for (let step = 0; step < steps; step++) {
        queue.launch(pairForces, { n, counts, neighbours, positions, forces }, { groups });
        queue.launch(leapfrog, { n, forces, velocities, positions }, { groups });
      }
    };
  },
});
