import { memoryOf, writtenArrays } from '../ir/aliases.js';
import { hasEffect } from '../ir/effects.js';
import type { KernelIR, Statement } from '../ir/nodes.js';
import { forEachStatement } from '../ir/walk.js';

/** Tells which memories, as `memoryOf` numbers them, may look different to a thread after a statement. */
export class Changes {
  readonly #ir: KernelIR;
  /** What other threads can change. */
  readonly #communal: readonly number[];

  constructor(ir: KernelIR) {
    this.#ir = ir;
    this.#communal = [...writtenArrays(ir)].filter((array) => ir.arrays[array]!.space !== 'local');
  }

  madeBy(statement: Statement): ReadonlySet<number> {
    const changed = new Set<number>();
    let synchronises = false;
    forEachStatement([statement], (inner) => {
      if (hasEffect(inner, 'writes')) changed.add(memoryOf(this.#ir, inner.array));
      synchronises ||= hasEffect(inner, 'synchronises');
    });
    if (synchronises) for (const array of this.#communal) changed.add(memoryOf(this.#ir, array));
    return changed;
  }
}
