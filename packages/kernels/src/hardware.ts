import type { DeviceInfo } from '@lanewise/runtime';

/** WebGPU does not say how many multiprocessors there are, so at least this many are assumed. */
const LEAST_MULTIPROCESSORS = 16;

/** How many groups keep the whole device busy. */
export function groupsToFill({ vectorLanes, computeUnits }: DeviceInfo): number {
  return vectorLanes ? computeUnits : Math.max(computeUnits, LEAST_MULTIPROCESSORS);
}
