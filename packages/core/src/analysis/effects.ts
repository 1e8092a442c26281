import { memoryOf, writtenArrays } from '../ir/aliases.js';
import type { KernelIR, Statement } from '../ir/nodes.js';
import { forEachStatement } from '../ir/walk.js';

/** Tells which memories, as `memoryOf` numbers them, may look different to a thread after a statement. */
export class Effects {
  readonly #ir: KernelIR;
  /** What other threads can change. */
  readonly #communal: readonly number[];

  constructor(ir: KernelIR) {
    this.#ir = ir;
    this.#communal = [...writtenArrays(ir)].filter((array) => ir.arrays[array]!.space !== 'local');
  }

  changedBy(statement: Statement): ReadonlySet<number> {
    const changed = new Set<number>();
    let synchronises = false;
    forEachStatement([statement], (inner) => {
      if (inner.kind === 'store' || inner.kind === 'clear') changed.add(memoryOf(this.#ir, inner.array));
      synchronises ||= inner.kind === 'barrier' || inner.kind === 'atomic';
    });
    if (synchronises) for (const array of this.#communal) changed.add(memoryOf(this.#ir, array));
    return changed;
  }
}
