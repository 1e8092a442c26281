/** Reads what the card wrote of launches that reached a `fail`, or whose counts were too large. */
import { failureOf } from '@lanewise/core/compiler';
import type { CommandFailure } from '@lanewise/runtime';
import { gridTooLarge, threadsFromCounts } from '@lanewise/runtime/kit';
import { REFUSAL_RECORD_BYTES } from './code/kernel-abi.js';
import type { IndirectLaunch } from './commands.js';

export const REFUSAL_RECORD_WORDS = REFUSAL_RECORD_BYTES / 4;

export function refusalsIn(records: Uint32Array, commands: readonly unknown[]): CommandFailure[] {
  const refusals: CommandFailure[] = [];
  for (let at = 0; at < records.length; at += REFUSAL_RECORD_WORDS) {
    const index = records[at]! - 1;
    if (index < 0) continue;
    const [{ program, unit }, site] = [commands[index] as IndirectLaunch, records[at + 1]!];
    const { ir } = program;
    const threads = threadsFromCounts(records.subarray(at + 2), unit, ir.workgroup);
    const error = site ? failureOf(ir, site) : gridTooLarge(ir.name, threads);
    refusals.push({ index, error });
  }
  return refusals;
}
