import { everyLaunch } from '../analysis/values/launches.js';
import { readFunction } from '../frontend/compile.js';
import { ELEMENTS } from '../ir/elements.js';
import type { CompiledFunction, ScalarArgument, Variable } from '../ir/nodes.js';
import { firstFreeId, operandsOf } from '../ir/walk.js';
import type { Helper } from '../language/helper.js';
import { finish, type Steps } from '../steps.js';
import { narrow } from './narrow.js';
import { settlePrecision } from './precision.js';
import type { Routine } from './routine.js';
import { flattened } from './words/functions.js';

/**
 * Compiles a helper for parameters of the given types. An integer result is an i32, and any other number has the
 * type of a float that has no other.
 */
export function* compileFunction(
  fn: Helper | ((...args: never) => unknown),
  paramTypes: readonly ScalarArgument['element'][],
): Steps<CompiledFunction> {
  const source = yield* readFunction(fn, paramTypes);
  const settled = yield* settlePrecision(source.ir, source.usesDoubles);
  const { arrays, body } = (yield* narrow(settled, everyLaunch(settled), {
    hasDoubles: true,
    isGuarded: false,
    compileRoutine,
  })).ir;
  const unused = firstFreeId(body);
  const params = paramTypes.map((element, index): Variable => ({
    kind: 'variable',
    id: unused + index,
    type: ELEMENTS[element].loadsAs,
  }));
  for (const statement of body.statements)
    if (statement.kind === 'scalar') params[statement.index] = statement.result;
  const statements = body.statements.slice(0, -1).filter(({ kind }) => kind !== 'scalar');
  return { params, arrays, body: { statements, yields: operandsOf(body.statements.at(-1)!) } };
}

/** A routine always compiles to the same, so the memo changes nothing but the time taken. */
const memo = new Map<Routine, CompiledFunction>();

export function compileRoutine(routine: Routine): CompiledFunction {
  if (!memo.has(routine)) memo.set(routine, finish(compileFunction(...flattened(routine))));
  return memo.get(routine)!;
}
