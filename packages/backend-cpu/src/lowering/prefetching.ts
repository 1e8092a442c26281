/**
 * A processor's own prefetcher follows neither a grid-stride loop, which leaps far after a few cache lines, nor the
 * many rows of a tile. There each access asks for what it will want some passes or items later.
 */
import {
  linearOf,
  minus,
  offsetOnly,
  plus,
  scale,
  stepOf,
  variablesOf,
  type Leaf,
  type Loop,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import type { Frame, KernelContext } from './frame.js';
import { asAffine, type Layout, type Shape } from './shapes.js';
import type { Tiling } from './tiling.js';

/** In elements: a page of 32-bit ones. */
const LEAST_LEAP = 1024;
/** Four to eight measure alike. */
const PASSES_AHEAD = 6;
const LEAST_ROWS = 8;
const ITEMS_AHEAD = 2;

/** A loop carries a counter's last value too, which tells the step however that is computed. */
export interface Trail {
  readonly init: Value;
  readonly param: Variable;
  readonly next: Value;
}

/** Starts a trail for each counter that rises along the lanes, and whose step is long or not known. */
export function trailLeaps<L extends Leaf>(
  { context, emitter }: Frame,
  loop: Loop<L>,
  counters: { layouts: readonly Layout[]; params: readonly Variable[]; inits: readonly Value[] },
): Trail[] {
  return loop.params.flatMap((source, index) => {
    const step = stepOf(context.definitions.of, source, loop.body.yields[index]!);
    const isShort = step?.by.kind === 'constant' && step.by.value < LEAST_LEAP;
    if (counters.layouts[index] !== 1 || step?.sign !== 1 || isShort) return [];
    const counter = counters.params[index]!;
    const previous = emitter.variable('i32');
    context.leads.set(counter, scale(minus(linearOf(counter), linearOf(previous)), PASSES_AHEAD));
    return { init: counters.inits[index]!, param: previous, next: counter };
  });
}

export function leadTiles({ leads }: KernelContext, { span, axes }: Tiling, item: Value): void {
  if (item.kind === 'variable' && span[axes[1]] * span[axes[2]] >= LEAST_ROWS)
    leads.set(item, offsetOnly(ITEMS_AHEAD));
}

export function prefetchAhead({ context, emitter, lanes }: Frame, array: number, index: Shape): void {
  const form = asAffine(index);
  if (form?.stride !== 1 || context.memory.arrays[array]!.space !== 'buffer') return;
  const [counter, coefficient] = form.base.terms.findLast(([variable]) => context.leads.has(variable)) ?? [];
  if (!counter) return;
  const address = plus(form.base, scale(context.leads.get(counter)!, coefficient!));
  emitter.emit({ kind: 'prefetch', array, address, lanes, args: variablesOf(address) });
}
