import {
  Definitions,
  firstFreeId,
  hasEffect,
  isGuard,
  valueKey,
  writtenArrays,
  type Block,
  type If,
  type KernelIR,
  type Statement,
  type Store,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { convertIfs, replaceStatements, tidy, type Steps } from '@lanewise/core/stepwise';

/** Two indices are compared through this many operations. */
const MAX_DEPTH = 6;

/**
 * Where both arms of an `if` end by storing to one element, they give their values to one store after it. That needs no
 * mask, and a processor has none for bytes or for the fields of records.
 */
export function* mergeStores(ir: KernelIR): Steps<KernelIR> {
  const definitions = yield* Definitions.find(ir.body.statements);
  const written = writtenArrays(ir);
  let nextId = firstFreeId(ir.body);
  const firstNewId = nextId;

  /** If nothing after it in the block can tell when it is made. */
  function lastStore({ statements }: Block): Store | undefined {
    const last = statements.findLast(
      (one) => !hasEffect(one, 'pure') && !(one.kind === 'load' && !written.has(one.array)),
    );
    return last?.kind === 'store' ? last : undefined;
  }

  /** Whether the same operations make both. It gathers those of `a` in `steps`. */
  function isSame(a: Value, b: Value, steps: Set<Statement>, depth: number): boolean {
    if (valueKey(a) === valueKey(b)) return true;
    const first = definitions.operationOf(a);
    const second = definitions.operationOf(b);
    if (!first || first.op !== second?.op || a.type !== b.type || depth === MAX_DEPTH) return false;
    steps.add(first);
    return first.args.every((arg, at) => isSame(arg, second.args[at]!, steps, depth + 1));
  }

  function join(choice: If): Statement[] {
    const [before, after]: [Statement[], Statement[]] = [[], []];
    for (;;) {
      const { whenTrue, whenFalse, results } = choice;
      const first = lastStore(whenTrue);
      const second = lastStore(whenFalse);
      const steps = new Set<Statement>();
      if (!first || first.array !== second?.array || !isSame(first.args[0]!, second.args[0]!, steps, 0))
        break;
      const giving = ({ statements, yields }: Block, store: Store): Block => ({
        statements: statements.filter((one) => one !== store && !steps.has(one)),
        yields: [...yields, store.args[1]!],
      });
      const value: Variable = { kind: 'variable', id: nextId++, type: first.args[1]!.type };
      before.push(...whenTrue.statements.filter((one) => steps.has(one)));
      after.unshift({ ...first, args: [first.args[0]!, value] });
      choice = {
        ...choice,
        whenTrue: giving(whenTrue, first),
        whenFalse: giving(whenFalse, second),
        results: [...results, value],
      };
    }
    return [...before, choice, ...after];
  }

  const body = yield* replaceStatements(ir.body, (one: Statement): Statement | Statement[] =>
    one.kind === 'if' && !isGuard(definitions.of, one) ? join(one) : one,
  );
  return nextId === firstNewId ? ir : yield* tidy(yield* convertIfs({ ...ir, body }));
}
