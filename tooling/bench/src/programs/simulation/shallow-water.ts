/** Lax-Friedrichs steps of water in a walled tank. A cell is a struct: depth, two momenta and the bed's height. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const GRAVITY = 9.81;

interface Cell {
  depth: number;
  px: number;
  py: number;
  bed: number;
}

const flow = kernel(
  {
    name: 'flow',
    args: { w: i32, h: i32, ratio: f32, src: input(f32), dst: output(f32) },
    workgroup: [16, 16],
    uses: { GRAVITY },
  },
  ({ w, h, ratio, src, dst }, { globalId: { x, y }, GRAVITY }) => {
    if (x >= w || y >= h) return;
    const load = (i: number): Cell => ({
      depth: src[4 * i]!,
      px: src[4 * i + 1]!,
      py: src[4 * i + 2]!,
      bed: src[4 * i + 3]!,
    });
    const alongX = ({ depth, px, py }: Cell): Pick<Cell, 'px' | 'py'> => ({
      px: (px * px) / depth + 0.5 * GRAVITY * depth * depth,
      py: (px * py) / depth,
    });
    const alongY = ({ depth, px, py }: Cell): Pick<Cell, 'px' | 'py'> => ({
      px: (px * py) / depth,
      py: (py * py) / depth + 0.5 * GRAVITY * depth * depth,
    });
    const i = y * w + x;
    const own = load(i);
    const west = x > 0 ? load(i - 1) : { ...own, px: -own.px };
    const east = x < w - 1 ? load(i + 1) : { ...own, px: -own.px };
    const south = y > 0 ? load(i - w) : { ...own, py: -own.py };
    const north = y < h - 1 ? load(i + w) : { ...own, py: -own.py };
    const [fw, fe, fs, fn] = [alongX(west), alongX(east), alongY(south), alongY(north)];
    const weight = GRAVITY * own.depth;
    dst[4 * i] =
      0.25 * (west.depth + east.depth + south.depth + north.depth) -
      ratio * (east.px - west.px + north.py - south.py);
    dst[4 * i + 1] =
      0.25 * (west.px + east.px + south.px + north.px) -
      ratio * (fe.px - fw.px + fn.px - fs.px + weight * (east.bed - west.bed));
    dst[4 * i + 2] =
      0.25 * (west.py + east.py + south.py + north.py) -
      ratio * (fe.py - fw.py + fn.py - fs.py + weight * (north.bed - south.bed));
    dst[4 * i + 3] = own.bed;
  },
);

export const shallowWater = program({
  name: 'shallow-water',
  kernels: [flow],
  launching: 'replayed',
  data(size) {
    const [w, h, steps] = size === 'small' ? [43, 21, 4] : [500, 300, 12];
    const start = uniform(1, 4 * w * h, -0.1, 0.1).map((noise, i) =>
      i % 4 ? noise : noise + ((i / 4) % w < w / 3 ? 2 : 1),
    );
    return { w, h, steps, ratio: 0.04, start, end: new Float32Array(4 * w * h) };
  },
  answer({ w, h, steps, ratio, start }) {
    let cells = new Float64Array(start);
    for (let step = 0; step < steps; step++) {
      const next = cells.map((value, i) => (i % 4 === 3 ? value : 0));
      for (let i = 0; i < w * h; i++) {
        for (let side = 0; side < 4; side++) {
          const [axis, sign] = [1 + (side >> 1), side & 1 ? 1 : -1];
          const place = (axis === 1 ? i % w : Math.floor(i / w)) + sign;
          const wall = place < 0 || place === (axis === 1 ? w : h);
          const from = 4 * (wall ? i : i + sign * (axis === 1 ? 1 : w));
          const depth = cells[from]!;
          const speed = ((wall ? -1 : 1) * cells[from + axis]!) / depth;
          for (let k = 0; k < 3; k++)
            next[4 * i + k]! +=
              (k === axis ? speed * depth : cells[from + k]!) * (0.25 - sign * ratio * speed);
          next[4 * i + axis]! -= sign * ratio * GRAVITY * (depth ** 2 / 2 + cells[4 * i]! * cells[from + 3]!);
        }
      }
      cells = next;
    }
    return { end: closeTo(cells, 1e-5) };
  },
  prepare({ w, h, steps, ratio, start, end }, alloc) {
    const spare = alloc(f32, end.length);
    return (queue) => {
      for (let step = 0, src = start; step < steps; step++) {
        const dst = (steps - step) % 2 ? end : spare;
        queue.launch(flow, { w, h, ratio, src, dst }, { groups: [Math.ceil(w / 16), Math.ceil(h / 16)] });
        src = dst;
      }
    };
  },
});
