/** Finds the stores whose elements no other thread can write, so that idle lanes may write back what is there. */
import {
  forEachStatement,
  hasEffect,
  int,
  memoryOf,
  type Axis,
  type Definitions,
  type KernelIR,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import { indexForm } from './index-forms.js';

/** The index is one id or, if `pitch` is at least the threads along `inner`, `outer * pitch + inner`. */
export interface Ownership {
  readonly rows?: { readonly inner: Axis; readonly outer: Axis; readonly pitch: Value };
}

/** Of stores under a condition, that are the only ones to their memory and run once in a thread. */
export function findOwnedStores(ir: KernelIR, definitions: Definitions): Map<Statement, Ownership> {
  const writers = new Map<number, Statement | undefined>();
  const repeated = new Set<Statement>();
  const axes = new Set<Axis>();
  for (const one of definitions.statements) {
    if (one.kind === 'builtin' && one.name !== 'groupCount') axes.add(one.axis);
    if (one.kind === 'loop' && !repeated.has(one)) forEachStatement([one], (inner) => repeated.add(inner));
    if (!hasEffect(one, 'writes')) continue;
    const memory = memoryOf(ir, one.array);
    writers.set(memory, writers.has(memory) ? undefined : one);
  }
  const axisOf = (value: Value): Axis | undefined => {
    const id = definitions.of(value);
    return id?.kind === 'builtin' && id.name === 'globalId' ? id.axis : undefined;
  };
  const isFixed = (value: Value): boolean =>
    [...definitions.ancestry([value], () => true)].every((source) =>
      [undefined, 'op', 'scalar', 'length'].includes(definitions.of(source)?.kind),
    );

  function ownershipOf(index: Value): Ownership | undefined {
    const steps = indexForm(definitions, index).terms.flatMap(([term, factor]) => {
      if (isFixed(term)) return [];
      const product = factor === 1 ? definitions.operationOf(term) : undefined;
      const [id, pitch] =
        product?.op === 'mul'
          ? product.args.toSorted((a, b) => +isFixed(a) - +isFixed(b))
          : [term, int(factor)];
      return { axis: isFixed(pitch!) ? axisOf(id!) : undefined, pitch: pitch! };
    });
    const inner = steps.find(({ pitch }) => pitch.kind === 'constant' && pitch.value === 1);
    const [outer, ...more] = steps.filter((step) => step !== inner);
    if (inner?.axis === undefined || more.length > 0 || steps.length !== axes.size) return undefined;
    if (!outer) return {};
    if (outer.axis === undefined || outer.axis === inner.axis) return undefined;
    return { rows: { inner: inner.axis, outer: outer.axis, pitch: outer.pitch } };
  }

  const owned = new Map<Statement, Ownership>();
  for (const store of writers.values()) {
    const isOnce = store?.kind === 'store' && !repeated.has(store) && !ir.body.statements.includes(store);
    const ownership = isOnce ? ownershipOf(store.args[0]!) : undefined;
    if (ownership) owned.set(store!, ownership);
  }
  return owned;
}
