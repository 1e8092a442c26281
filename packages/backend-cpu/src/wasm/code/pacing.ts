/**
 * V8 makes all the loads of a straight stretch of code before any of its arithmetic, and spills what it loaded.
 * A store of the running results, every few loads, keeps the two in step.
 */
import { isDue, type Steps } from '@lanewise/core/stepwise';
import type { Instruction, Node, Scope, Step } from './builder.js';

/** With the results and a few constants, these fit in 16 vector registers. */
const LOADS_BETWEEN_STORES = 12;

function operandsOf(step: Step): readonly Node[] {
  if (step.kind === 'instruction') return step.args;
  return step.kind === 'move' ? step.values : [];
}

/** The values to store before some of a scope's own steps. */
export function* paceLoads({ steps }: Scope, isNeeded: (node: Node) => boolean): Steps<Map<Step, Node[]>> {
  const kept: Step[] = [];
  const lastUse = new Map<Node, number>();
  for (const step of steps) {
    if (isDue()) yield;
    if (step.kind === 'instruction' && step.result && !isNeeded(step.result)) continue;
    for (const node of operandsOf(step)) if (node.type === 'v128') lastUse.set(node, kept.length);
    kept.push(step);
  }
  const isVectorLoad = ({ nature, result }: Instruction): boolean =>
    nature === 'read' && result!.type === 'v128';
  const stores = new Map<Step, Node[]>();
  let loads = 0;
  let results: Node[] = [];
  for (const [at, step] of kept.entries()) {
    if (isDue()) yield;
    if (step.kind !== 'instruction') [loads, results] = [0, []];
    else if (!isVectorLoad(step)) {
      if (step.result?.type === 'v128') results.push(step.result);
    } else {
      if (loads >= LOADS_BETWEEN_STORES) {
        results = results.filter((node) => (lastUse.get(node) ?? at) >= at);
        // Otherwise the stores cost as much as the spills.
        if (results.length > 0 && 2 * results.length <= loads) {
          stores.set(step, results);
          [loads, results] = [0, []];
        }
      }
      loads++;
    }
  }
  return stores;
}
