/** Turns a frame of NV12 video into RGBA, and scales it down bilinearly. */
import { f32, i32, input, kernel, output, u8 } from 'lanewise';
import { roundsTo } from '../answers.js';
import { clamp, photo } from '../images.js';
import { program } from '../program.js';

const toRgba = kernel(
  {
    name: 'toRgba',
    args: { w: i32, h: i32, luma: input(u8), chroma: input(u8), rgba: output(u8) },
    workgroup: [256],
    uses: { clamp },
  },
  ({ w, h, luma, chroma, rgba }, { globalId: { x: i }, clamp }) => {
    if (i >= w * h) return;
    const x = i % w;
    const y = Math.floor(i / w);
    const pair = (y >> 1) * w + (x & ~1);
    const l = 298 * (luma[i]! - 16) + 128;
    const u = chroma[pair]! - 128;
    const v = chroma[pair + 1]! - 128;
    rgba[4 * i] = clamp((l + 409 * v) >> 8, 0, 255);
    rgba[4 * i + 1] = clamp((l - 100 * u - 208 * v) >> 8, 0, 255);
    rgba[4 * i + 2] = clamp((l + 516 * u) >> 8, 0, 255);
    rgba[4 * i + 3] = 255;
  },
);

const resize = kernel(
  {
    name: 'resize',
    args: { w: i32, h: i32, outW: i32, outH: i32, scale: f32, src: input(u8), dst: output(u8) },
    workgroup: [32, 8],
  },
  ({ w, h, outW, outH, scale, src, dst }, { globalId: { x, y } }) => {
    if (x >= outW || y >= outH) return;
    const sx = (x + 0.5) * scale - 0.5;
    const sy = (y + 0.5) * scale - 0.5;
    const [x0, y0] = [Math.floor(sx), Math.floor(sy)];
    const [x1, y1] = [Math.min(x0 + 1, w - 1), Math.min(y0 + 1, h - 1)];
    const [fx, fy] = [sx - x0, sy - y0];
    for (let c = 0; c < 4; c++) {
      const top = src[(y0 * w + x0) * 4 + c]! * (1 - fx) + src[(y0 * w + x1) * 4 + c]! * fx;
      const bottom = src[(y1 * w + x0) * 4 + c]! * (1 - fx) + src[(y1 * w + x1) * 4 + c]! * fx;
      dst[(y * outW + x) * 4 + c] = Math.round(top * (1 - fy) + bottom * fy);
    }
  },
);

export const videoScaler = program({
  name: 'video-scaler',
  kernels: [toRgba, resize],
  launching: 'direct',
  data(size) {
    const [w, h] = size === 'small' ? [78, 42] : [1920, 1080];
    const [outW, outH] = [w / 1.5, h / 1.5];
    const [luma, chroma] = [photo(1, w, h, 1), photo(2, w / 2, h / 2, 2)];
    return { w, h, outW, outH, luma, chroma, scaled: new Uint8Array(4 * outW * outH) };
  },
  answer({ w, h, outW, outH, luma, chroma }) {
    const rgba = new Uint8ClampedArray(4 * w * h).fill(255);
    for (let y = 0; y < h; y++) {
      for (let x = 0; x < w; x++) {
        const [i, pair] = [y * w + x, Math.floor(y / 2) * w + x - (x % 2)];
        const [l, u, v] = [298 * (luma[i]! - 16), chroma[pair]! - 128, chroma[pair + 1]! - 128];
        rgba[4 * i] = Math.round((l + 409 * v) / 256);
        rgba[4 * i + 1] = Math.round((l - 100 * u - 208 * v) / 256);
        rgba[4 * i + 2] = Math.round((l + 516 * u) / 256);
      }
    }
    const scaled = new Float64Array(4 * outW * outH);
    for (let i = 0; i < outW * outH; i++) {
      const sx = (((i % outW) + 0.5) * w) / outW - 0.5;
      const sy = ((Math.floor(i / outW) + 0.5) * h) / outH - 0.5;
      for (let y = Math.floor(sy); y < sy + 1; y++) {
        for (let x = Math.floor(sx); x < sx + 1; x++) {
          const weight = (1 - Math.abs(x - sx)) * (1 - Math.abs(y - sy));
          for (let c = 0; c < 4; c++) scaled[4 * i + c]! += weight * rgba[4 * (y * w + x) + c]!;
        }
      }
    }
    return { scaled: roundsTo(scaled, 0.01) };
  },
  prepare({ w, h, outW, outH, luma, chroma, scaled }, alloc) {
    const rgba = alloc(u8, 4 * w * h);
    return (queue) => {
      queue.launch(toRgba, { w, h, luma, chroma, rgba }, { groups: [Math.ceil((w * h) / 256)] });
      queue.launch(
        resize,
        { w, h, outW, outH, scale: w / outW, src: rgba, dst: scaled },
        { groups: [Math.ceil(outW / 32), Math.ceil(outH / 8)] },
      );
    };
  },
});
