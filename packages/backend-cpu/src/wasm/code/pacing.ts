/**
 * V8 makes all the loads of a straight stretch of code before any of its arithmetic, and spills what it loaded.
 * A store of the running results, every few loads, keeps the two in step.
 */
import { isControl, operandsOf, type Value } from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import { lanesOf } from '../../lowering/program.js';
import type { MachineBlock } from '../../machine/program.js';

/** With the results and a few constants, these fit in 16 vector registers. */
const LOADS_BETWEEN_STORES = 12;

/** The values to store before some of a block's own statements. */
export function* paceLoads({ statements, yields }: MachineBlock): Steps<Map<object, Value[]>> {
  const lastUse = new Map<Value, number>();
  for (const [at, statement] of statements.entries()) {
    if (isDue()) yield;
    for (const value of operandsOf(statement)) if (lanesOf(value) > 1) lastUse.set(value, at);
  }
  for (const value of yields) lastUse.set(value, statements.length);
  const stores = new Map<object, Value[]>();
  let loads = 0;
  let results: Value[] = [];
  for (const [at, statement] of statements.entries()) {
    if (isDue()) yield;
    if (isControl(statement)) [loads, results] = [0, []];
    else if (!statement.result || lanesOf(statement.result) === 1) continue;
    else if (statement.kind !== 'load') results.push(statement.result);
    else {
      if (loads >= LOADS_BETWEEN_STORES) {
        results = results.filter((value) => (lastUse.get(value) ?? at) >= at);
        // Otherwise the stores cost as much as the spills.
        if (results.length > 0 && 2 * results.length <= loads) {
          stores.set(statement, results);
          [loads, results] = [0, []];
        }
      }
      loads += statement.places.length;
    }
  }
  return stores;
}
