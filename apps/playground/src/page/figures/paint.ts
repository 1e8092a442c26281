/** The figures that go on a canvas. Each function gives the words for the caption. */
import type { Figure } from '../../protocol.js';
import { formatCount, formatNumber } from '../format.js';
import { extentOf } from './extent.js';

const POINTS_SIDE = 800;
/** From dark to light, so that the order survives colour blindness. */
const RAMP = [
  [12, 10, 62],
  [88, 28, 135],
  [190, 58, 110],
  [245, 134, 52],
  [252, 240, 170],
] as const;

function contextOf(canvas: HTMLCanvasElement, width: number, height: number): CanvasRenderingContext2D {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.style.setProperty('--aspect', String(width / height));
  return canvas.getContext('2d')!;
}

function paintPixels(
  canvas: HTMLCanvasElement,
  pixels: Uint8ClampedArray<ArrayBuffer>,
  width: number,
): string {
  const image = new ImageData(pixels, width);
  contextOf(canvas, width, image.height).putImageData(image, 0, 0);
  return `${width} × ${image.height}`;
}

/** A value that is not finite stays transparent. */
function paintHeatmap(canvas: HTMLCanvasElement, values: Figure['values'], width: number): string {
  const [low, high] = extentOf(values);
  const pixels = new Uint8ClampedArray(4 * values.length);
  values.forEach((value, index) => {
    if (!Number.isFinite(value)) return;
    const place = ((value - low) / (high - low) || 0) * (RAMP.length - 1);
    const stop = Math.min(Math.floor(place), RAMP.length - 2);
    for (let channel = 0; channel < 3; channel++) {
      const [from, to] = [RAMP[stop]![channel]!, RAMP[stop + 1]![channel]!];
      pixels[4 * index + channel] = from + (to - from) * (place - stop);
    }
    pixels[4 * index + 3] = 255;
  });
  return `${paintPixels(canvas, pixels, width)}, from ${formatNumber(low, 3)} (dark) to ${formatNumber(high, 3)} (light)`;
}

function paintPoints(canvas: HTMLCanvasElement, values: Figure['values'], range: number): string {
  const context = contextOf(canvas, POINTS_SIDE, POINTS_SIDE);
  context.globalCompositeOperation = 'source-over';
  context.fillStyle = '#080b18';
  context.fillRect(0, 0, POINTS_SIDE, POINTS_SIDE);
  context.globalCompositeOperation = 'lighter';
  context.fillStyle = '#6f9be0';
  const toPixel = (value: number): number => ((value / range + 1) * POINTS_SIDE) / 2 - 1.5;
  for (let at = 0; at + 1 < values.length; at += 2)
    context.fillRect(toPixel(values[at]!), toPixel(-values[at + 1]!), 3, 3);
  return `${formatCount(values.length >> 1)} points`;
}

export function paint(
  canvas: HTMLCanvasElement,
  figure: Figure & { kind: 'image' | 'heatmap' | 'points' },
): string {
  switch (figure.kind) {
    case 'image':
      return paintPixels(canvas, figure.values as Uint8ClampedArray<ArrayBuffer>, figure.width);
    case 'heatmap':
      return paintHeatmap(canvas, figure.values, figure.width);
    case 'points':
      return paintPoints(canvas, figure.values, figure.range);
  }
}
