/** Sound in a cube with a 7-point stencil. A thread marches along z, and keeps its column's three values in registers. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

/** `other` holds the step before `now`, and takes the step after. The faces never change. */
const propagate = kernel(
  {
    name: 'propagate',
    args: { nx: i32, ny: i32, nz: i32, courant: input(f32), now: input(f32), other: output(f32) },
    workgroup: [32, 8],
  },
  ({ nx, ny, nz, courant, now, other }, { globalId: { x, y } }) => {
    if (x === 0 || y === 0 || x >= nx - 1 || y >= ny - 1) return;
    const plane = nx * ny;
    let i = plane + y * nx + x;
    let behind = now[i - plane]!;
    let here = now[i]!;
    for (let z = 1; z < nz - 1; z++) {
      const ahead = now[i + plane]!;
      const laplacian = now[i - 1]! + now[i + 1]! + now[i - nx]! + now[i + nx]! + behind + ahead - 6 * here;
      other[i] = 2 * here - other[i]! + courant[i]! * laplacian;
      behind = here;
      here = ahead;
      i += plane;
    }
  },
);

export const wave = program({
  name: 'wave',
  kernels: [propagate],
  launching: 'replayed',
  data(size) {
    const [nx, ny, nz, steps] = size === 'small' ? [37, 19, 11, 4] : [120, 100, 80, 12];
    const n = nx * ny * nz;
    const [courant, start] = [uniform(1, n, 0.1, 0.3), uniform(2, n, -1, 1)];
    return { nx, ny, nz, steps, courant, start, pressure: new Float32Array(n) };
  },
  answer({ nx, ny, nz, steps, courant, start }) {
    const strides = [1, nx, nx * ny];
    const inner = (place: number, length: number): boolean => Math.floor(place + 1) % length > 1;
    let [before, now] = [new Float64Array(start), new Float64Array(start)];
    for (let step = 0; step < steps; step++) {
      const next = now.map((own, i, field) => {
        if (!inner(i, nx) || !inner(i / nx, ny) || !inner(i / (nx * ny), nz)) return own;
        let curvature = 0;
        for (const stride of strides) curvature += field[i - stride]! - 2 * own + field[i + stride]!;
        return own + (own - before[i]!) + courant[i]! * curvature;
      });
      [before, now] = [now, next];
    }
    return { pressure: closeTo(now, 1e-4) };
  },
  prepare({ nx, ny, nz, steps, courant, start, pressure }, alloc) {
    const spare = alloc(f32, start.length);
    const groups = [Math.ceil(nx / 32), Math.ceil(ny / 8)] as const;
    return (queue) => {
      let [now, other] = steps % 2 ? [spare, pressure] : [pressure, spare];
      queue.copy(start, now);
      queue.copy(start, other);
      for (let step = 0; step < steps; step++) {
        queue.launch(propagate, { nx, ny, nz, courant, now, other }, { groups });
        [now, other] = [other, now];
      }
    };
  },
});
