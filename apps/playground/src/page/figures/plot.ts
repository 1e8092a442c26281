import type { Figure } from '../../protocol.js';
import { formatCount, formatNumber } from '../format.js';
import { drawChart } from './chart.js';
import { extentOf } from './extent.js';

const MAX_BUCKETS = 1000;

/** A value that has no place on the axis leaves a gap, and those at the end are cut off. */
export function drawPlot({ title, values, log }: Figure & { kind: 'plot' }): HTMLElement {
  const all = Float64Array.from(values, (value) => (log ? Math.log10(value) : value));
  const heights = all.subarray(0, all.findLastIndex(Number.isFinite) + 1);
  const [low, high] = extentOf(heights);
  const [bottom, top] = low === high ? [low - 1, high + 1] : [low, high];
  const last = Math.max(heights.length - 1, 1);
  const step = Math.ceil(heights.length / MAX_BUCKETS);
  const lines: [number, number][][] = [[]];
  for (let start = 0; start < heights.length; start += step) {
    const bucket = heights.subarray(start, start + step);
    if (!bucket.some(Number.isFinite)) lines.push([]);
    // Both extremes of each bucket, so that no spike is lost.
    else
      for (const y of new Set(extentOf(bucket)))
        lines.at(-1)!.push([start / last, (y - bottom) / (top - bottom)]);
  }
  const yLabels = [0, 0.25, 0.5, 0.75, 1]
    .map((share) => bottom + share * (top - bottom))
    .map((y) => (log ? (10 ** y).toExponential(1) : formatNumber(y, 3)));
  return drawChart({
    label: `${title}: ${heights.length} values, on an axis from ${yLabels[0]} to ${yLabels.at(-1)}`,
    lines: lines.filter((line) => line.length > 0),
    xLabels: ['0', formatCount(last)],
    yLabels,
  });
}
