import { Definitions, type KernelIR, type OpName, type Value } from '@lanewise/core/compiler';
import type { Steps } from '@lanewise/core/stepwise';
import { findOwnedStores } from '../lowering/ownership.js';

/** No condition lets the optimiser replace these. */
const STEADY_OPS: ReadonlySet<OpName> = new Set(['add', 'sub', 'neg', 'mul', 'shl']);

/**
 * Whether idle lanes may write back elements that no footprint of `written` holds. Under `if (ok)` the compiler turns
 * the index `ok ? x : 0` into `x`, which is the same only in active lanes.
 */
export function* mayStray(written: KernelIR, lowered: KernelIR): Steps<boolean> {
  const owned = findOwnedStores(lowered, yield* Definitions.find(lowered.body.statements), new Set());
  const arrays = new Set([...owned.keys()].flatMap((store) => ('array' in store ? store.array : [])));
  if (arrays.size === 0) return false;
  const definitions = yield* Definitions.find(written.body.statements);
  const isSteady = (value: Value): boolean => {
    const source = definitions.of(value);
    if (source?.kind === 'op') return STEADY_OPS.has(source.op);
    return [undefined, 'builtin', 'scalar', 'length'].includes(source?.kind);
  };
  const indices = definitions.statements.flatMap((one) =>
    one.kind === 'store' && arrays.has(one.array) ? one.args[0]! : [],
  );
  return ![...definitions.ancestry(indices, () => true)].every(isSteady);
}
