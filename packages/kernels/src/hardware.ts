import type { DeviceInfo } from '@lanewise/runtime';

/** WebGPU does not say how many multiprocessors there are, so at least this many are assumed. */
const LEAST_MULTIPROCESSORS = 16;

/** The lanes of a processor that puts threads in vectors. Nothing for a GPU, or for whatever stands in for one. */
export function vectorLanes({ vectorWidths }: DeviceInfo): number | undefined {
  return vectorWidths.includes(1) ? undefined : vectorWidths.at(-1);
}

/** How many groups keep the whole device busy. */
export function groupsToFill(info: DeviceInfo): number {
  if (vectorLanes(info)) return info.computeUnits;
  return Math.max(info.computeUnits, LEAST_MULTIPROCESSORS);
}
