/** Electromagnetic waves on a staggered plane, with a launch for each of the three fields at each step. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { program } from '../program.js';

const stepEy = kernel(
  {
    name: 'stepEy',
    args: { w: i32, h: i32, step: i32, source: input(f32), hz: input(f32), ey: output(f32) },
    workgroup: [32, 8],
  },
  ({ w, h, step, source, hz, ey }, { globalId: { x: j, y: i } }) => {
    if (i < h && j < w) {
      if (i === 0) ey[j] = source[step]!;
      else ey[i * w + j] = ey[i * w + j]! - 0.5 * (hz[i * w + j]! - hz[(i - 1) * w + j]!);
    }
  },
);

const stepEx = kernel(
  { name: 'stepEx', args: { w: i32, h: i32, hz: input(f32), ex: output(f32) }, workgroup: [32, 8] },
  ({ w, h, hz, ex }, { globalId: { x: j, y: i } }) => {
    if (i < h && j < w && j > 0) ex[i * w + j] = ex[i * w + j]! - 0.5 * (hz[i * w + j]! - hz[i * w + j - 1]!);
  },
);

const stepHz = kernel(
  {
    name: 'stepHz',
    args: { w: i32, h: i32, ex: input(f32), ey: input(f32), hz: output(f32) },
    workgroup: [32, 8],
  },
  ({ w, h, ex, ey, hz }, { globalId: { x: j, y: i } }) => {
    if (i < h - 1 && j < w - 1)
      hz[i * w + j] =
        hz[i * w + j]! - 0.7 * (ex[i * w + j + 1]! - ex[i * w + j]! + ey[(i + 1) * w + j]! - ey[i * w + j]!);
  },
);

export const fdtd = program({
  name: 'fdtd',
  kernels: [stepEy, stepEx, stepHz],
  launching: 'replayed',
  data(size) {
    const [w, h, steps] = size === 'small' ? [45, 27, 4] : [600, 400, 30];
    const source = new Float32Array(steps).map((_, step) => Math.sin(step / 3));
    return { w, h, steps, source, start: uniform(1, w * h, -1, 1), hz: new Float32Array(w * h) };
  },
  answer({ w, h, source, start }) {
    const [ex, ey, hz] = [new Float64Array(w * h), new Float64Array(w * h), new Float64Array(start)];
    for (const drive of source) {
      for (let i = 0; i < w * h; i++) {
        ey[i] = i < w ? drive : ey[i]! + (hz[i - w]! - hz[i]!) / 2;
        if (i % w) ex[i]! += (hz[i - 1]! - hz[i]!) / 2;
      }
      for (let i = 0; i < w * h - w; i++)
        if ((i + 1) % w) hz[i]! += 0.7 * (ex[i]! - ex[i + 1]! + ey[i]! - ey[i + w]!);
    }
    return { hz: closeTo(hz, 1e-4) };
  },
  prepare({ w, h, steps, source, start, hz }, alloc) {
    const [ex, ey] = [alloc(f32, w * h), alloc(f32, w * h)];
    const groups = [Math.ceil(w / 32), Math.ceil(h / 8)] as const;
    return (queue) => {
      queue.copy(start, hz);
      queue.fill(ex, 0);
      queue.fill(ey, 0);
      for (let step = 0; step < steps; step++) {
        queue.launch(stepEy, { w, h, step, source, hz, ey }, { groups });
        queue.launch(stepEx, { w, h, hz, ex }, { groups });
        queue.launch(stepHz, { w, h, ex, ey, hz }, { groups });
      }
    };
  },
});
