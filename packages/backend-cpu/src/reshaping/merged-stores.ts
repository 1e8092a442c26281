import {
  ELEMENTS,
  firstFreeId,
  someStatement,
  type Block,
  type KernelIR,
  type Statement,
  type Store,
} from '@lanewise/core/compiler';
import { replaceStatements, type Steps } from '@lanewise/core/stepwise';

/** Where both arms of an `if` end by storing to one element, one store follows it. That needs no mask. */
export function* mergeStores(ir: KernelIR): Steps<KernelIR> {
  const lastOf = ({ statements }: Block): Store | undefined => {
    const last = statements.at(-1);
    return last?.kind === 'store' ? last : undefined;
  };
  const mayMerge = (one: Statement): boolean =>
    one.kind === 'if' && lastOf(one.whenTrue) !== undefined && lastOf(one.whenFalse) !== undefined;
  if (!someStatement(ir.body.statements, mayMerge)) return ir;
  let id = firstFreeId(ir.body);

  function merge(branch: Statement, after: readonly Store[] = []): Statement[] {
    if (branch.kind !== 'if') return [branch];
    const [a, b] = [lastOf(branch.whenTrue), lastOf(branch.whenFalse)];
    // An index that both arms can see was there before them.
    if (!a || a.array !== b?.array || a.args[0] !== b.args[0]) return [branch, ...after];
    const value = {
      kind: 'variable',
      id: id++,
      type: ELEMENTS[ir.arrays[a.array]!.element].loadsAs,
    } as const;
    const cut = ({ statements, yields }: Block, { args }: Store): Block => ({
      statements: statements.slice(0, -1),
      yields: [...yields, args[1]!],
    });
    return merge(
      {
        ...branch,
        whenTrue: cut(branch.whenTrue, a),
        whenFalse: cut(branch.whenFalse, b),
        results: [...branch.results, value],
      },
      [{ ...a, args: [a.args[0]!, value] }, ...after],
    );
  }
  return { ...ir, body: yield* replaceStatements(ir.body, (statement: Statement) => merge(statement)) };
}
