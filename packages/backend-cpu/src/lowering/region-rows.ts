import {
  forEachStatement,
  hasEffect,
  type Axis,
  type Definitions,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import { sizeOf } from './expectations.js';
import { indexForm } from './index-forms.js';
import type { MemoryPlan } from './memory-plan.js';
import { isRecordStride } from './records.js';

export const ROWS_IN_STEP = 4;
/** In statements, for one row. */
const MAX_SIZE = 300;
/** Fewer do not repay the longer code. */
const LEAST_COMMON_LOADS = 4;

/** The arrays that the statements may change. */
export function arraysWrittenIn(statements: readonly Statement[]): Set<number> {
  const written = new Set<number>();
  forEachStatement(statements, (one) => hasEffect(one, 'writes') && written.add(one.array));
  return written;
}

/**
 * Whether some rows of a group had better run a region in step. They do if they load the same vectors from shared
 * memory, as in a tiled product, or neighbouring cells in each lane, as in a transposition.
 */
export function gainsInStep(
  { definitions, memory }: { definitions: Definitions; memory: MemoryPlan },
  body: readonly Statement[],
  [along, across]: readonly [Axis, Axis, Axis],
): boolean {
  const written = arraysWrittenIn(body);
  const axisOf = (term: Value): Axis | undefined => {
    const id = definitions.of(term);
    return id?.kind === 'builtin' && id.name === 'localId' ? id.axis : undefined;
  };
  const slopes = body.flatMap((load) => {
    if (load.kind !== 'load' || memory.arrays[load.array]!.space !== 'shared' || written.has(load.array))
      return [];
    const { terms } = indexForm(definitions, load.args[0]!);
    if (terms.some(([term]) => axisOf(term) === undefined)) return [];
    return [
      [along, across].map((axis) => terms.find(([term]) => axisOf(term) === axis)?.[1] ?? 0) as [
        number,
        number,
      ],
    ];
  });
  const common = slopes.filter(([x, y]) => x !== 0 && y === 0);
  const isTurned = slopes.some(([x, y]) => x > 1 && !isRecordStride(x) && y === 1);
  return sizeOf({ statements: body }) <= MAX_SIZE && (common.length >= LEAST_COMMON_LOADS || isTurned);
}
