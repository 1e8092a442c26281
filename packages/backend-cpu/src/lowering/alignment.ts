/** Tells the kernels whose vectors must start at a multiple of their lanes to keep their indices affine. */
import { hasEffect, type Axis, type Definitions, type Operation, type Value } from '@lanewise/core/compiler';

/** From here up, it is cheap enough to find the interior again in each period. */
const LONG_PERIOD = 128;

/** Whether an index comes from `localId` or `groupId` on the axis. */
export function indexesByGroup(definitions: Definitions, axis: Axis): boolean {
  const indices = definitions.statements.flatMap((one) => (hasEffect(one, 'indexes') ? one.args[0]! : []));
  return [...definitions.ancestry(indices, () => true)].some((value) => {
    const source = definitions.of(value);
    return source?.kind === 'builtin' && source.axis === axis && ['localId', 'groupId'].includes(source.name);
  });
}

function periodOf({ op, args: [, by] }: Operation): number | undefined {
  if (by?.kind !== 'constant' || by.type !== 'i32') return undefined;
  if (op === 'shr' || op === 'shrU') return 2 ** (by.value & 31);
  if (op === 'and') return by.value + 1;
  return ['div', 'divU', 'rem', 'remU'].includes(op) ? by.value : undefined;
}

/** Whether the thread's id is divided by a small multiple of the lanes, as in `i >> 5`. */
export function hasShortPeriod(definitions: Definitions, axis: Axis, lanes: number): boolean {
  const rising = new Set<Value>();
  return definitions.statements.some((one) => {
    if (one.kind === 'builtin' && one.name === 'globalId' && one.axis === axis) rising.add(one.result);
    if (one.kind !== 'op' || !one.args.some((arg) => rising.has(arg))) return false;
    const period = periodOf(one);
    if (one.op === 'add' || one.op === 'sub' || period !== undefined) rising.add(one.result);
    return lanes > 1 && period !== undefined && period % lanes === 0 && period < LONG_PERIOD;
  });
}
