import type { NumberType } from '@lanewise/core';
import type { Device } from '@lanewise/runtime';
import { tunedChoice } from '@lanewise/runtime/tuning';
import { memoized } from '../memoized.js';
import type { Problem, Variant, Variants } from './problem.js';
import { variantsFor } from './variants.js';

/** A program with ever new shapes starts its list afresh at this many. */
const MAX_LISTED = 1024;

const listedFor = memoized((_device: Device) => new Map<string, Variants>());

/** Names a problem to the autotuner. Raise the revision when a change to the kernels could change a winner. */
export function tuningKey(type: NumberType, { batch, m, n, k, a, b }: Problem): string {
  return `matmul revision 2: ${type.name} ${batch}x${m}x${n}x${k}, ${a.batch} ${a.depth}, ${b.batch} ${b.depth}`;
}

/** The tuned variant, or else the preferred one. Listing them takes longer than a small product, so lists are kept. */
export function chosenVariant(device: Device, type: NumberType, problem: Problem): Variant {
  const [key, listed] = [tuningKey(type, problem), listedFor(device)];
  if (listed.size === MAX_LISTED) listed.clear();
  if (!listed.has(key)) listed.set(key, variantsFor(device.info, type, problem));
  const { byName, preferred } = listed.get(key)!;
  return byName[tunedChoice(device, key) ?? preferred]!;
}
