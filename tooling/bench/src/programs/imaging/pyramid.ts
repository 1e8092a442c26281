/** Bloom by a Gaussian pyramid. Each level is halved by a 5 × 5 filter, then enlarged and blended into the one above. */
import { f32, i32, input, kernel, output } from 'lanewise';
import { uniform } from '../../inputs.js';
import { closeTo } from '../answers.js';
import { clamp } from '../images.js';
import { program } from '../program.js';

const WEIGHTS = [0.0625, 0.25, 0.375, 0.25, 0.0625];

const reduce = kernel(
  {
    name: 'reduce',
    args: { w: i32, h: i32, fine: input(f32), coarse: output(f32) },
    workgroup: [16, 16],
    uses: { WEIGHTS, clamp },
  },
  ({ w, h, fine, coarse }, { globalId: { x, y }, WEIGHTS, clamp }) => {
    if (x >= w / 2 || y >= h / 2) return;
    let sum = 0;
    for (let j = -2; j <= 2; j++) {
      for (let i = -2; i <= 2; i++) {
        const pixel = fine[clamp(2 * y + j, 0, h - 1) * w + clamp(2 * x + i, 0, w - 1)]!;
        sum += WEIGHTS[j + 2]! * WEIGHTS[i + 2]! * pixel;
      }
    }
    coarse[y * (w >> 1) + x] = sum;
  },
);

const expand = kernel(
  {
    name: 'expand',
    args: { w: i32, h: i32, coarse: input(f32), fine: input(f32), blended: output(f32) },
    workgroup: [16, 16],
  },
  ({ w, h, coarse, fine, blended }, { globalId: { x, y } }) => {
    if (x >= w || y >= h) return;
    const [cw, ch] = [w >> 1, h >> 1];
    const [x0, y0] = [x >> 1, y >> 1];
    const [x1, y1] = [Math.min(x0 + 1, cw - 1), Math.min(y0 + 1, ch - 1)];
    const [fx, fy] = [0.5 * (x & 1), 0.5 * (y & 1)];
    const mix = (a: number, b: number, t: number): number => a + (b - a) * t;
    const top = mix(coarse[y0 * cw + x0]!, coarse[y0 * cw + x1]!, fx);
    const bottom = mix(coarse[y1 * cw + x0]!, coarse[y1 * cw + x1]!, fx);
    blended[y * w + x] = mix(fine[y * w + x]!, mix(top, bottom, fy), 0.6);
  },
);

function bloomOf(fine: ArrayLike<number>, w: number, h: number, levels: number): ArrayLike<number> {
  if (levels === 0) return fine;
  const [cw, ch] = [w / 2, h / 2];
  const filter = (at: (k: number) => number): number =>
    WEIGHTS.reduce((sum, tap, k) => sum + tap * at(k - 2), 0);
  const narrow = new Float64Array(cw * h).map((_, i) =>
    filter((k) => fine[Math.floor(i / cw) * w + clamp(2 * (i % cw) + k, 0, w - 1)]!),
  );
  const halved = new Float64Array(cw * ch).map((_, i) =>
    filter((k) => narrow[clamp(2 * Math.floor(i / cw) + k, 0, h - 1) * cw + (i % cw)]!),
  );
  const coarse = bloomOf(halved, cw, ch, levels - 1);
  const at = (x: number, y: number): number =>
    coarse[Math.min(y >> 1, ch - 1) * cw + Math.min(x >> 1, cw - 1)]!;
  return new Float64Array(w * h).map((_, i) => {
    const [x, y] = [i % w, Math.floor(i / w)];
    return 0.4 * fine[i]! + 0.15 * (at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1));
  });
}

export const pyramid = program({
  name: 'pyramid',
  kernels: [reduce, expand],
  launching: 'direct',
  data(size) {
    const [w, h, levels] = size === 'small' ? [56, 40, 3] : [2560, 1440, 5];
    return { w, h, levels, image: uniform(1, w * h, 0, 1), bloom: new Float32Array(w * h) };
  },
  answer: ({ w, h, levels, image }) => ({ bloom: closeTo(bloomOf(image, w, h, levels), 1e-5) }),
  prepare({ w, h, levels, image, bloom }, alloc) {
    const smaller = (count: number): (typeof image)[] =>
      Array.from({ length: count }, (_, level) => alloc(f32, (w * h) >> (2 * level + 2)));
    const down = [image, ...smaller(levels)];
    const up = [bloom, ...smaller(levels - 1), down[levels]!];
    const cover = (level: number): { groups: [number, number] } => ({
      groups: [Math.ceil((w >> level) / 16), Math.ceil((h >> level) / 16)],
    });
    return (queue) => {
      for (let l = 0; l < levels; l++)
        queue.launch(reduce, { w: w >> l, h: h >> l, fine: down[l]!, coarse: down[l + 1]! }, cover(l + 1));
      for (let l = levels - 1; l >= 0; l--) {
        const args = { w: w >> l, h: h >> l, coarse: up[l + 1]!, fine: down[l]!, blended: up[l]! };
        queue.launch(expand, args, cover(l));
      }
    };
  },
});
