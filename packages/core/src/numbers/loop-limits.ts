import { changesIn } from '../analysis/changes.js';
import { memoryOf, withAliases } from '../ir/aliases.js';
import type { KernelIR, Loop, Statement, Value } from '../ir/nodes.js';
import { exitsOf, replaceStatements, resultsOf } from '../ir/walk.js';
import type { Steps } from '../steps.js';

/**
 * Moves the end of a loop such as `for (...; j < ends[row]; ...)` in front of it, where a guard can test it once. Only
 * what the first pass would do anyway is moved. Which buffers share memory is not known yet, so all are taken to.
 */
export function* hoistLimits(ir: KernelIR): Steps<KernelIR> {
  const aliased = withAliases(
    ir,
    ir.arrays.map(() => 0),
  );
  const changesBy = changesIn(aliased);

  function hoisted(loop: Loop): Statement[] {
    const { statements } = loop.body;
    const head = statements.slice(0, Math.max(statements.indexOf(exitsOf(loop)[0]!), 0));
    if (!head.some(({ kind }) => kind === 'load')) return [loop];
    const changed = changesBy(loop);
    const changing = new Set<Value>(loop.params);
    const fixed = new Set<Statement>();
    for (const statement of head) {
      const isSteady =
        statement.kind === 'op' ||
        (statement.kind === 'load' && !changed.has(memoryOf(aliased, statement.array)));
      if (isSteady && !statement.args.some((arg) => changing.has(arg))) fixed.add(statement);
      else for (const result of resultsOf(statement)) changing.add(result);
    }
    return [
      ...fixed,
      { ...loop, body: { ...loop.body, statements: statements.filter((inner) => !fixed.has(inner)) } },
    ];
  }

  const body = yield* replaceStatements(ir.body, (old: Statement) =>
    old.kind === 'loop' ? hoisted(old) : old,
  );
  return { ...ir, body };
}
