/** Notes on each instruction what core's analysis has proved of it, such as that an access needs no test. */
import {
  ANY,
  blocksOf,
  factsOf,
  fixedLength,
  hasEffect,
  int,
  orderOf,
  Ranges,
  ScopedMap,
  type Atomic,
  type Block,
  type Instruction,
  type KernelIR,
  type Load,
  type Statement,
  type Store,
  type Value,
} from '@lanewise/core/compiler';
import { isDue, replaceStatements, type Steps } from '@lanewise/core/stepwise';
import type { Mode } from '@lanewise/runtime';
import type { Access, CudaBlock, CudaInstruction } from './instructions.js';

/** The accesses that stand behind a test such as `i < a.length`, or whose indices stay within a fixed length. */
function* accessesInBounds(ir: KernelIR, ranges: Ranges): Steps<Set<Statement>> {
  const { of } = ranges.definitions;
  const found = new Set<Statement>();
  /** For an index, the buffers whose lengths it is below. */
  const below = new ScopedMap<Value, readonly number[]>();

  function assume(condition: Value, truth: boolean): void {
    for (const order of factsOf(of, condition, truth).map(orderOf)) {
      const limit = order?.gap === 1 ? of(order.greater) : undefined;
      if (limit?.kind === 'length')
        below.set(order!.lesser, [...(below.get(order!.lesser) ?? []), limit.array]);
    }
  }

  function* visit({ statements }: Block): Steps {
    for (const one of statements) {
      if (isDue()) yield;
      if (one.kind === 'loop') yield* below.scope(() => visit(one.body));
      else if (one.kind === 'break') assume(one.condition, false);
      else if (one.kind === 'if') {
        for (const [place, arm] of blocksOf(one).entries())
          yield* below.scope(() => (assume(one.condition, place === 0), visit(arm)));
        if (one.whenTrue.statements[0]?.kind === 'fail') assume(one.condition, false);
      } else if (hasEffect(one, 'indexes')) {
        const [{ low, high }, length = 0] = [ranges.at(one, 0), fixedLength(ir.arrays[one.array]!)];
        if (low >= 0 && (high < length || below.get(one.args[0]!)?.includes(one.array))) found.add(one);
      }
    }
  }

  yield* visit(ir.body);
  return found;
}

export function* proveBounds(ir: KernelIR, mode: Mode): Steps<CudaBlock> {
  const ranges = yield* Ranges.find(ir);
  const inBounds = yield* accessesInBounds(ir, ranges);

  function access(old: Load | Store | Atomic): Access {
    const guarded = mode === 'checked' && !inBounds.has(old);
    // A sum with a positive constant is negative if it wraps, so it has not wrapped where it is in bounds.
    const sum = ranges.definitions.operationOf(old.args[0]!);
    const [counter, offset] = sum?.op === 'add' ? sum.args : [];
    const isFixed = fixedLength(ir.arrays[old.array]!) !== undefined;
    if (isFixed || offset?.kind !== 'constant' || offset.value < 0) return { ...old, guarded };
    return { ...old, guarded, exactIndex: { counter: counter!, scale: int(1), offset } };
  }

  return yield* replaceStatements<Instruction, CudaInstruction>(ir.body, (old) => {
    if (hasEffect(old, 'indexes')) return access(old);
    if (old.kind !== 'op') return old;
    const operands = old.args.map((_, operand) => ranges.at(old, operand));
    return { ...old, ranges: operands, wraps: ranges.of(old.result) === ANY };
  });
}
