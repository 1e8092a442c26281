import { f32, i32, kernel, output } from 'lanewise';
import { near } from '../checks.js';
import type { Workload } from '../workload.js';
import { escapeTime } from '../workloads/mandelbrot.js';

const PIXEL = `
  float x = (i % w) * pitch - 1.5f, y = (i / w - h / 2) * pitch;
  int step;
  for (step = 0; step < 200; step++) {
    float xx = x * x, yy = y * y;
    if (xx + yy > 4.0f) break;
    y = 2.0f * x * y + 0.75f;
    x = xx - yy - 0.125f;
  }
  steps[i] = step;`;

/** A picture on a flat grid, with a loop that ends in `break`. */
export const julia: Workload<Record<'w' | 'h' | 'pitch', number> & { steps: Int32Array }> = {
  kernel: kernel(
    { name: 'julia', args: { w: i32, h: i32, pitch: f32, steps: output(i32) }, workgroup: [64] },
    ({ w, h, pitch, steps }, { globalId }) => {
      const i = globalId.x;
      let x = (i % w) * pitch - 1.5;
      let y = (Math.floor(i / w) - (h >> 1)) * pitch;
      let step;
      for (step = 0; step < 200; step++) {
        const xx = x * x;
        const yy = y * y;
        if (xx + yy > 4) break;
        y = 2 * x * y + 0.75;
        x = xx - yy - 0.125;
      }
      steps[i] = step;
    },
  ),

  opencl: `
    kernel void run(int w, int h, float pitch, global int *steps) {
      int i = get_global_id(0);
      ${PIXEL}
    }`,

  c: `
    void run(int w, int h, float pitch, int *restrict steps) {
      #pragma omp parallel for schedule(dynamic, 1024)
      for (int i = 0; i < w * h; i++) { ${PIXEL} }
    }`,

  javascript({ w, h, pitch, steps }) {
    for (let i = 0; i < w * h; i++) {
      let x = (i % w) * pitch - 1.5;
      let y = (Math.floor(i / w) - (h >> 1)) * pitch;
      let step;
      for (step = 0; step < 200; step++) {
        const xx = x * x;
        const yy = y * y;
        if (xx + yy > 4) break;
        y = 2 * x * y + 0.75;
        x = xx - yy - 0.125;
      }
      steps[i] = step;
    }
  },

  problem(size) {
    const [w, h] = size !== 'small' ? [1400, 1000] : [28, 16];
    const pitch = Math.fround(3 / w);
    const answer = (i: number): number =>
      escapeTime([(i % w) * pitch - 1.5, (Math.floor(i / w) - h / 2) * pitch], [-0.125, 0.75], 200);
    return {
      args: { w, h, pitch, steps: new Int32Array(w * h) },
      threads: [w * h],
      expected: { steps: near(w * h, answer, 0, 0.005) },
    };
  },
};
