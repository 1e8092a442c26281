import { i32, record, u8, type Device } from 'lanewise';
import { hysteresis, HYSTERESIS_KERNELS } from './hysteresis.js';
import {
  blurColumns,
  blurRows,
  chooseThresholds,
  countLevels,
  findGradients,
  thin,
  toGrey,
} from './kernels.js';
import { LEVELS, QUIET_SHARE } from './parameters.js';
import type { Picture } from './picture.js';

/** Pixels for each group of the histogram: many times the atomics that it ends with. */
const HISTOGRAM_SHARE = 32 * LEVELS;

export async function prepareCanny(device: Device): Promise<void> {
  const kernels = [toGrey, blurRows, blurColumns, findGradients, countLevels, chooseThresholds, thin];
  await Promise.all([...kernels, ...HYSTERESIS_KERNELS].map((kernel) => device.prepare(kernel)));
}

/** Canny's edges, as 255 or 0 for each pixel. The host waits only once, for the result. */
export function canny(device: Device, { width, height, rgba: pixels }: Picture): Promise<Uint8Array> {
  const count = width * height;
  const size = { width, height };
  const eachPixel = { threads: [width, height] } as const;

  using rgba = device.upload(pixels);
  using grey = device.alloc(i32, count);
  using halfBlurred = device.alloc(i32, count);
  device.launch(toGrey, { rgba, grey }, { threads: [count] });
  device.launch(blurRows, { ...size, image: grey, blurred: halfBlurred }, eachPixel);
  device.launch(blurColumns, { ...size, image: halfBlurred, blurred: grey }, eachPixel);

  const strengths = halfBlurred;
  using directions = device.alloc(u8, count);
  device.launch(findGradients, { ...size, image: grey, strengths, directions }, eachPixel);

  using histogram = device.alloc(i32, LEVELS);
  using thresholds = device.alloc(i32, 2);
  const share = HISTOGRAM_SHARE;
  device.launch(countLevels, { share, strengths, histogram }, { groups: [Math.ceil(count / share)] });
  device.launch(
    chooseThresholds,
    { rank: Math.ceil(QUIET_SHARE * count), histogram, thresholds },
    { groups: [1] },
  );

  using kinds = device.alloc(u8, count);
  device.launch(thin, { ...size, strengths, directions, thresholds, kinds }, eachPixel);
  using edges = device.alloc(u8, count);
  using search = record(device, (c) => hysteresis(c, width, height, kinds, edges));
  search.submit();
  return edges.read();
}
