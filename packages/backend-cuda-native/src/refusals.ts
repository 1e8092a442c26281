/** Reads what the card wrote of launches whose counts were too large. */
import type { LanewiseError } from '@lanewise/core';
import type { BatchResult } from '@lanewise/runtime';
import { gridTooLarge } from '@lanewise/runtime/kit';
import { REFUSAL_RECORD_BYTES } from './code/kernel-abi.js';
import type { IndirectLaunch } from './commands.js';

type Failure = NonNullable<BatchResult['failure']>;

function tooManyThreads({ program, unit }: IndirectLaunch, counts: Uint32Array): LanewiseError {
  const [width, height, depth] = unit === 'groups' ? program.abi.block : [1, 1, 1];
  return gridTooLarge(program.name, [counts[0]! * width, counts[1]! * height, counts[2]! * depth]);
}

export function refusalsIn(records: Uint32Array, commands: readonly unknown[]): Failure[] {
  const refusals: Failure[] = [];
  for (let at = 0; at < records.length; at += REFUSAL_RECORD_BYTES / 4) {
    const index = records[at]! - 1;
    if (index >= 0)
      refusals.push({
        index,
        error: tooManyThreads(commands[index] as IndirectLaunch, records.subarray(at + 1, at + 4)),
      });
  }
  return refusals;
}
