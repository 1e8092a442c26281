/** Finds the stores whose elements no other thread can write, so that idle lanes may write back what is there. */
import {
  forEachStatement,
  hasEffect,
  factsOf,
  orderOf,
  someStatement,
  valueKey,
  type Block,
  int,
  memoryOf,
  type Axis,
  type Definitions,
  type KernelIR,
  type Operation,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import { indexForm } from './index-forms.js';

/** The index is `outer * pitch + inner`, in the ids along those axes. */
interface Rows {
  readonly inner: Axis;
  readonly outer: Axis;
  readonly pitch: Value;
}

export interface Ownership {
  /** Whether the thread loads the element too, so that storing it always adds little traffic. */
  readonly isUpdate?: boolean;
  /** If present, each thread has an element of its own only where these rows do not overlap. */
  readonly rows?: Rows;
  /** A test such as `x < w` around the store. A vector whose lanes all pass it lies within its row. */
  readonly rowTest?: Value | undefined;
}

/** Of stores under a condition, that are the only ones to their memory and run once in a thread. */
export function findOwnedStores(
  ir: KernelIR,
  definitions: Definitions,
  used: ReadonlySet<Value>,
): Map<Statement, Ownership> {
  // A grid may have an axis that the kernel never asks about. Its threads act alike, unless an atomic tells them apart.
  if (definitions.statements.some((one) => one.kind === 'atomic' && used.has(one.result))) return new Map();
  const writers = new Map<number, Statement | undefined>();
  const repeated = new Set<Statement>();
  // Lanes may lie along these, whether or not the kernel asks for their ids.
  const wide = ([0, 1, 2] as const).filter((axis) => ir.workgroup[axis] > 1);
  const axes = new Set<Axis>(wide.length > 0 ? wide : [0]);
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
  const varies = definitions.searchFor(
    (source) => ![undefined, 'op', 'scalar', 'length'].includes(definitions.of(source)?.kind),
    () => true,
  );

  function ownershipOf(index: Value): Ownership | undefined {
    const steps = indexForm(definitions, index).terms.flatMap(([term, factor]) => {
      if (!varies(term)) return [];
      const product = factor === 1 ? definitions.operationOf(term) : undefined;
      const [id, pitch] =
        product?.op === 'mul'
          ? product.args.toSorted((a, b) => +varies(b) - +varies(a))
          : [term, int(factor)];
      return { axis: varies(pitch!) ? undefined : axisOf(id!), pitch: pitch! };
    });
    const inner = steps.find(({ pitch }) => pitch.kind === 'constant' && pitch.value === 1);
    const [outer, ...more] = steps.filter((step) => step !== inner);
    if (inner?.axis === undefined || more.length > 0 || steps.length !== axes.size) return undefined;
    if (!outer) return {};
    if (outer.axis === undefined || outer.axis === inner.axis) return undefined;
    return { rows: { inner: inner.axis, outer: outer.axis, pitch: outer.pitch } };
  }

  function rowTestOf(store: Statement, { inner, pitch }: Rows): Value | undefined {
    const holds = ({ statements }: Block): boolean => someStatement(statements, (one) => one === store);
    const around = definitions.statements.flatMap((one) =>
      one.kind === 'if' &&
      definitions.spanOf(one).end > definitions.spanOf(store).start &&
      definitions.spanOf(one).start < definitions.spanOf(store).start
        ? one
        : [],
    );
    const fact = around
      .flatMap(({ condition, whenTrue }) => factsOf(definitions.of, condition, holds(whenTrue)))
      .find((one) => {
        const order = orderOf(one);
        return (
          order?.gap &&
          !order.isUnsigned &&
          axisOf(order.lesser) === inner &&
          valueKey(order.greater) === valueKey(pitch)
        );
      });
    return definitions.statements.find((one): one is Operation => one === fact?.test)?.result;
  }

  const owned = new Map<Statement, Ownership>();
  for (const store of writers.values()) {
    if (store?.kind !== 'store') continue;
    const isOnce = !repeated.has(store) && !ir.body.statements.includes(store);
    const ownership = isOnce ? ownershipOf(store.args[0]!) : undefined;
    if (!isOnce || !ownership) continue;
    const isUpdate = definitions.statements.some(
      (one) => one.kind === 'load' && one.array === store.array && one.args[0] === store.args[0],
    );
    owned.set(store, { ...ownership, isUpdate, rowTest: ownership.rows && rowTestOf(store, ownership.rows) });
  }
  return owned;
}
