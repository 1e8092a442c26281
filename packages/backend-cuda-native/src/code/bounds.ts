/** Notes on each instruction what core's analysis has proved of it, such as that an access needs no test. */
import {
  ANY,
  fixedLength,
  hasEffect,
  int,
  Ranges,
  type Atomic,
  type Instruction,
  type KernelIR,
  type Load,
  type Store,
} from '@lanewise/core/compiler';
import { replaceStatements, type Steps } from '@lanewise/core/stepwise';
import type { Mode } from '@lanewise/runtime';
import type { Access, CudaBlock, CudaInstruction } from './instructions.js';

export function* proveBounds(ir: KernelIR, mode: Mode): Steps<CudaBlock> {
  const ranges = yield* Ranges.find(ir);

  function access(old: Load | Store | Atomic): Access {
    const guarded = mode === 'checked' && !ranges.isInBounds(old);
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
