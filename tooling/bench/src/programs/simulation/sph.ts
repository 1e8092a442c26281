/** Smoothed particles: sort them into cells, then find each one's density and the pressure on it. */
import { f32, helper, i32, input, kernel, output, type ReadonlyKernelArray } from 'lanewise';
import { sort } from 'lanewise/kernels';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';
import { vec3, type Vec3 } from '../vectors.js';

/** Cells along each axis. */
const SIDE = 16;
/** How far a particle is felt, and the width of a cell. */
const REACH = 2;

const forEachNear = helper(
  { uses: { SIDE, REACH } },
  (
    { SIDE, REACH, i32 },
    at: Vec3,
    starts: ReadonlyKernelArray,
    ends: ReadonlyKernelArray,
    visit: (other: number) => void,
  ) => {
    const home = { x: i32(at.x / REACH), y: i32(at.y / REACH), z: i32(at.z / REACH) };
    for (let z = Math.max(home.z - 1, 0); z <= Math.min(home.z + 1, SIDE - 1); z++) {
      for (let y = Math.max(home.y - 1, 0); y <= Math.min(home.y + 1, SIDE - 1); y++) {
        for (let x = Math.max(home.x - 1, 0); x <= Math.min(home.x + 1, SIDE - 1); x++) {
          const cell = (z * SIDE + y) * SIDE + x;
          for (let other = starts[cell]!; other < ends[cell]!; other++) visit(other);
        }
      }
    }
  },
);

const findCells = kernel(
  {
    name: 'findCells',
    args: { positions: input(f32), cells: output(i32), order: output(i32) },
    workgroup: [128],
    uses: { vec3, SIDE, REACH },
  },
  ({ positions, cells, order }, { globalId: { x: i }, i32, vec3, SIDE, REACH }) => {
    const { x, y, z } = vec3.load(positions, i);
    cells[i] = (i32(z / REACH) * SIDE + i32(y / REACH)) * SIDE + i32(x / REACH);
    order[i] = i;
  },
);

const markRanges = kernel(
  {
    name: 'markRanges',
    args: {
      cells: input(i32),
      order: input(i32),
      positions: input(f32),
      sorted: output(f32),
      starts: output(i32),
      ends: output(i32),
    },
    workgroup: [128],
    uses: { vec3 },
  },
  ({ cells, order, positions, sorted, starts, ends }, { globalId: { x: i }, vec3 }) => {
    if (i === 0 || cells[i - 1] !== cells[i]) starts[cells[i]!] = i;
    if (i === cells.length - 1 || cells[i + 1] !== cells[i]) ends[cells[i]!] = i + 1;
    vec3.store(sorted, i, vec3.load(positions, order[i]!));
  },
);

const GRID = { sorted: input(f32), starts: input(i32), ends: input(i32) };

const sumDensities = kernel(
  {
    name: 'sumDensities',
    args: { ...GRID, densities: output(f32) },
    workgroup: [128],
    uses: { vec3, REACH, forEachNear },
  },
  ({ sorted, starts, ends, densities }, { globalId: { x: i }, vec3, REACH, forEachNear }) => {
    const own = vec3.load(sorted, i);
    let sum = 0;
    forEachNear(own, starts, ends, (j) => {
      const apart = vec3.minus(own, vec3.load(sorted, j));
      const overlap = REACH * REACH - vec3.dot(apart, apart);
      if (overlap > 0) sum += overlap * overlap * overlap;
    });
    densities[i] = sum * 0.003;
  },
);

const sumPressures = kernel(
  {
    name: 'sumPressures',
    args: { ...GRID, densities: input(f32), order: input(i32), pushes: output(f32) },
    workgroup: [128],
    uses: { vec3, REACH, forEachNear },
  },
  ({ sorted, starts, ends, densities, order, pushes }, { globalId: { x: i }, vec3, REACH, forEachNear }) => {
    const own = vec3.load(sorted, i);
    let push = { x: 0, y: 0, z: 0 };
    forEachNear(own, starts, ends, (j) => {
      const apart = vec3.minus(own, vec3.load(sorted, j));
      const squared = vec3.dot(apart, apart);
      if (j !== i && squared < REACH * REACH) {
        const distance = Math.sqrt(squared);
        const pressure = (densities[i]! + densities[j]! - 1) * (REACH - distance) * (REACH - distance);
        push = vec3.plus(push, vec3.scaled(apart, pressure / (densities[j]! * distance)));
      }
    });
    vec3.store(pushes, order[i]!, push);
  },
);

export const sph = program({
  name: 'sph',
  kernels: [findCells, markRanges, sumDensities, sumPressures],
  launching: 'replayed',
  data(size) {
    const [n, extent] = size === 'small' ? [500, 8] : [32_768, 31.999];
    return { n, positions: uniform(1, 3 * n, 0, extent), pushes: new Float32Array(3 * n) };
  },
  answer({ n, positions }) {
    const apart = (i: number, j: number, axis: number): number =>
      positions[3 * i + axis]! - positions[3 * j + axis]!;
    // A sweep along x finds the pairs, with no grid.
    const byX = new Int32Array(n).map((_, i) => i).sort((i, j) => apart(i, j, 0));
    const pairs: { i: number; j: number; distance: number }[] = [];
    byX.forEach((i, rank) => {
      for (let next = rank + 1; next < n && apart(byX[next]!, i, 0) < REACH; next++) {
        const j = byX[next]!;
        const squared = apart(i, j, 0) ** 2 + apart(i, j, 1) ** 2 + apart(i, j, 2) ** 2;
        if (squared < REACH ** 2) pairs.push({ i, j, distance: Math.sqrt(squared) });
      }
    });
    const densities = new Float64Array(n).fill(0.003 * REACH ** 6);
    for (const { i, j, distance } of pairs) {
      for (const k of [i, j]) densities[k]! += 0.003 * (REACH ** 2 - distance ** 2) ** 3;
    }
    const pushes = new Float64Array(3 * n);
    for (const { i, j, distance } of pairs) {
      const strength = ((densities[i]! + densities[j]! - 1) * (REACH - distance) ** 2) / distance;
      for (let axis = 0; axis < 3; axis++) {
        pushes[3 * i + axis]! += (strength * apart(i, j, axis)) / densities[j]!;
        pushes[3 * j + axis]! += (strength * apart(j, i, axis)) / densities[i]!;
      }
    }
    return { pushes: closeTo(pushes, 1e-4) };
  },
  prepare({ n, positions, pushes }, alloc) {
    const [cells, order, densities] = [alloc(i32, n), alloc(i32, n), alloc(f32, n)];
    const grid = { sorted: alloc(f32, 3 * n), starts: alloc(i32, SIDE ** 3), ends: alloc(i32, SIDE ** 3) };
    const threads = [n] as const;
    return (queue) => {
      queue.launch(findCells, { positions, cells, order }, { threads });
      sort(queue, cells, cells, { values: order, sortedValues: order });
      queue.fill(grid.starts, 0);
      queue.fill(grid.ends, 0);
      queue.launch(markRanges, { cells, order, positions, ...grid }, { threads });
      queue.launch(sumDensities, { ...grid, densities }, { threads });
      queue.launch(sumPressures, { ...grid, densities, order, pushes }, { threads });
    };
  },
});
