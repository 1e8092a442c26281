/**
 * The loop that does the work becomes a function of its own if it has loops inside. Among all that the edges and the
 * walk over rows keep alive, GCC would spill even the counter of the innermost.
 */
import {
  forEachStatement,
  forEachUse,
  resultsOf,
  someStatement,
  type Block,
  type Leaf,
  type Loop,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { replaceStatements, type Steps } from '@lanewise/core/stepwise';
import type { MachineInstruction, MachineProgram } from '../machine/program.js';

/** Stands for `loop`. `args` is what that reads from outside. */
export interface HotLoop extends Leaf {
  readonly kind: 'hot';
  readonly args: readonly Variable[];
  readonly loop: Loop<MachineInstruction>;
}

function freeVariables(loop: Loop<MachineInstruction>): Variable[] {
  const [own, free] = [new Set<Value>(), new Set<Variable>()];
  forEachStatement([loop], (one) => {
    // An input other than a table is a parameter of the outer function, wherever it stands.
    if (one.kind === 'input' && one.name !== 'table') return;
    for (const value of [...resultsOf(one), ...(one.kind === 'loop' ? one.params : [])]) own.add(value);
  });
  forEachUse([loop], (value) => value.kind === 'variable' && !own.has(value) && free.add(value));
  return [...free];
}

export function* setHotLoopApart({
  body,
  workCounter,
}: MachineProgram): Steps<{ body: Block<MachineInstruction | HotLoop>; hot?: HotLoop | undefined }> {
  let hot: HotLoop | undefined;
  const changed = yield* replaceStatements<MachineInstruction, MachineInstruction | HotLoop>(body, (one) => {
    if (one.kind !== 'loop' || one.params[0] !== workCounter) return one;
    const loop = one as Loop<MachineInstruction>;
    if (!someStatement(loop.body.statements, ({ kind }) => kind === 'loop')) return one;
    return (hot = { kind: 'hot', args: freeVariables(loop), loop, at: loop.at });
  });
  return { body: changed, hot };
}
