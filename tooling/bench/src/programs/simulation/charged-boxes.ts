/** Potentials and forces of charges in a grid of boxes. A group stages each neighbouring box in shared memory. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const PER_BOX = 100;

const interact = kernel(
  {
    name: 'interact',
    args: { counts: input(i32), adjacent: input(i32), particles: input(f32), fields: output(f32) },
    workgroup: [128],
    uses: { PER_BOX },
  },
  (
    { counts, adjacent, particles, fields },
    { localId: { x: t }, groupId: { x: box }, shared, barrier, f32, PER_BOX },
  ) => {
    const others = shared(f32, 4 * PER_BOX);
    const own = 4 * (box * PER_BOX + t);
    for (let k = 0; k < counts[box]!; k++) {
      const first = 4 * PER_BOX * adjacent[27 * box + k]!;
      for (let i = t; i < 4 * PER_BOX; i += 128) others[i] = particles[first + i]!;
      barrier();
      if (t < PER_BOX) {
        for (let j = 0; j < PER_BOX; j++) {
          const dx = particles[own]! - others[4 * j]!;
          const dy = particles[own + 1]! - others[4 * j + 1]!;
          const dz = particles[own + 2]! - others[4 * j + 2]!;
          const potential = others[4 * j + 3]! * Math.exp(-0.5 * (dx * dx + dy * dy + dz * dz));
          fields[own]! += potential * dx;
          fields[own + 1]! += potential * dy;
          fields[own + 2]! += potential * dz;
          fields[own + 3]! += potential;
        }
      }
      barrier();
    }
  },
);

export const chargedBoxes = program({
  name: 'charged-boxes',
  kernels: [interact],
  launching: 'direct',
  data(size) {
    const side = size === 'small' ? 2 : 4;
    const boxes = side ** 3;
    const corner = (box: number, axis: number): number => Math.floor(box / side ** axis) % side;
    const particles = uniform(1, 4 * PER_BOX * boxes, 0, 1).map((value, i) =>
      i % 4 === 3 ? value - 0.5 : value + corner(Math.floor(i / (4 * PER_BOX)), i % 4),
    );
    const [counts, adjacent] = [new Int32Array(boxes), new Int32Array(27 * boxes)];
    for (let a = 0; a < boxes; a++) {
      for (let b = 0; b < boxes; b++) {
        if ([0, 1, 2].every((axis) => Math.abs(corner(a, axis) - corner(b, axis)) <= 1))
          adjacent[27 * a + counts[a]!++] = b;
      }
    }
    return { boxes, counts, adjacent, particles, fields: new Float32Array(particles.length) };
  },
  answer({ counts, adjacent, particles }) {
    const fields = new Float64Array(particles.length);
    for (let i = 0; i < particles.length; i += 4) {
      const box = Math.floor(i / (4 * PER_BOX));
      for (const other of adjacent.subarray(27 * box, 27 * box + counts[box]!)) {
        for (let j = 4 * PER_BOX * other; j < 4 * PER_BOX * (other + 1); j += 4) {
          let r2 = 0;
          for (let a = 0; a < 3; a++) r2 += (particles[i + a]! - particles[j + a]!) ** 2;
          const potential = particles[j + 3]! / Math.exp(r2 / 2);
          for (let a = 0; a < 3; a++) fields[i + a]! += potential * (particles[i + a]! - particles[j + a]!);
          fields[i + 3]! += potential;
        }
      }
    }
    return { fields: closeTo(fields, 1e-4) };
  },
  prepare({ boxes, counts, adjacent, particles, fields }) {
    return (queue) => {
      queue.fill(fields, 0);
      queue.launch(interact, { counts, adjacent, particles, fields }, { groups: [boxes] });
    };
  },
});
