import { u32, u8 } from '@lanewise/core';
import type { Device } from '@lanewise/runtime';
import { drawFractal, edgeAt, findEdges } from './kernels.js';
import type { Picture } from './picture.js';

export interface Comparison {
  readonly edges: Picture<Uint8Array>;
  readonly agreeingPixels: number;
  readonly milliseconds: { readonly compilation: number; readonly lanewise: number; readonly plain: number };
}

const MAX_RUNS = 5;
const ENOUGH_MILLISECONDS = 1000;

export async function fractal(device: Device): Promise<Picture<Uint32Array>> {
  const [width, height] = [1536, 1024];
  const rgba = device.alloc(u32, width * height);
  device.launch(drawFractal, { width, height, rgba }, { threads: [width, height] });
  return { width, height, pixels: await rgba.read() };
}

/** The best of a few runs, so that neither side is charged for warming up. */
async function bestTime(job: () => Promise<unknown> | void): Promise<number> {
  const begin = performance.now();
  let best = Infinity;
  for (let run = 0; run < MAX_RUNS && performance.now() - begin < ENOUGH_MILLISECONDS; run++) {
    const start = performance.now();
    await job();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

/** Finds the edges on the device, with the upload and the read, and again in plain JavaScript. */
export async function compare(
  device: Device,
  { width, height, pixels }: Picture<Uint32Array>,
): Promise<Comparison> {
  const start = performance.now();
  await device.prepare(findEdges);
  const compilation = performance.now() - start;

  const [found, expected] = [new Uint8Array(pixels.length), new Uint8Array(pixels.length)];
  const [rgba, edges] = [device.alloc(u32, pixels.length), device.alloc(u8, pixels.length)];
  const lanewise = await bestTime(() => {
    device.write(rgba, pixels);
    device.launch(findEdges, { width, height, rgba, edges }, { threads: [width, height] });
    return edges.read(found);
  });
  const plain = await bestTime(() => {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) expected[y * width + x] = edgeAt(pixels, width, height, x, y);
    }
  });
  return {
    edges: { width, height, pixels: found },
    agreeingPixels: found.reduce((count, value, i) => count + Number(value === expected[i]), 0),
    milliseconds: { compilation, lanewise, plain },
  };
}
