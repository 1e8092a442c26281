/** Reads what the card wrote of launches that reached a `fail`, or whose counts were too large. */
import type { LanewiseError } from '@lanewise/core';
import { failureOf } from '@lanewise/core/compiler';
import type { BatchResult } from '@lanewise/runtime';
import { gridTooLarge } from '@lanewise/runtime/kit';
import { REFUSAL_RECORD_BYTES } from './code/kernel-abi.js';
import type { IndirectLaunch } from './commands.js';

type Failure = NonNullable<BatchResult['failure']>;

export const REFUSAL_RECORD_WORDS = REFUSAL_RECORD_BYTES / 4;

function tooManyThreads({ program, unit }: IndirectLaunch, counts: Uint32Array): LanewiseError {
  const [width, height, depth] = unit === 'groups' ? program.abi.block : [1, 1, 1];
  return gridTooLarge(program.ir.name, [counts[0]! * width, counts[1]! * height, counts[2]! * depth]);
}

export function refusalsIn(records: Uint32Array, commands: readonly unknown[]): Failure[] {
  const refusals: Failure[] = [];
  for (let at = 0; at < records.length; at += REFUSAL_RECORD_WORDS) {
    const index = records[at]! - 1;
    if (index < 0) continue;
    const [launch, site] = [commands[index] as IndirectLaunch, records[at + 1]!];
    const error = site
      ? failureOf(launch.program.ir, site)
      : tooManyThreads(launch, records.subarray(at + 2));
    refusals.push({ index, error });
  }
  return refusals;
}
