/** Decides which tensors get a buffer, and computes the others inside the kernels that read them. */
import type { DeviceInfo } from '@lanewise/runtime';
import type { Moment } from '../moment.js';
import { CONSTANT, LITERAL, VARIABLE } from '../operations/sources.js';
import type { Steps } from '../pacing.js';
import { RegistryHandle, type Method } from '../registry.js';
import { operandsOf } from '../tensor/operation.js';
import type { Tensor } from '../tensor/tensor.js';
import { repeats, sameAccess, throughView } from './access.js';
import { Formula, type Term } from './formula.js';

/** The work that fills one buffer: a formula, a routine, or a routine with a formula as its epilogue. */
export interface Task {
  readonly output: Tensor;
  readonly formula: Formula | undefined;
  readonly routine:
    | { readonly node: Tensor; readonly method: Method; readonly input: Formula | undefined }
    | undefined;
}

export interface FusionOptions {
  readonly info: DeviceInfo;
  readonly registry: RegistryHandle | undefined;
  readonly fuses: boolean;
  /** When the plan was asked for. Later changes to a registry do not count. */
  readonly moment: Moment;
}

/** More arrays than this in one loop fight over the caches. */
const MAX_BUFFERS = 16;
/** A view or an alias that is read in more ways gets a buffer. That keeps the work linear. */
const MAX_WAYS = 16;
/** A reduction binds these beside its input's. */
const REDUCTION_BUFFERS = 2;

class Fusion {
  /** By output, last first. */
  readonly #tasks = new Map<Tensor, Task>();
  readonly #options: FusionOptions;
  readonly #maxBuffers: number;
  readonly #termsOf = new Map<Tensor, Term[]>();
  /** Those that something needs in a buffer. */
  readonly #stored: Set<Tensor>;

  constructor(outputs: readonly Tensor[], options: FusionOptions) {
    this.#options = options;
    this.#maxBuffers = Math.min(options.info.limits.maxBuffers, MAX_BUFFERS);
    this.#stored = new Set(outputs);
  }

  *tasksOf(order: readonly Tensor[]): Steps<Task[]> {
    for (const tensor of order.toReversed()) {
      this.#decide(tensor);
      yield;
    }
    for (const task of this.#options.fuses ? this.#tasks.values() : []) {
      this.#absorbProducer(task);
      yield;
    }
    return [...this.#tasks.values()].reverse();
  }

  /** All who read the tensor have been decided. */
  #decide(tensor: Tensor): void {
    const { operation, inputs } = tensor;
    const { registry, info, fuses, moment } = this.#options;
    const terms = this.#termsOf.get(tensor) ?? [];
    const isStored = this.#stored.has(tensor);
    if (
      (!isStored && terms.length === 0) ||
      tensor.size === 0 ||
      operation === VARIABLE ||
      operation === CONSTANT
    )
      return;
    if (operation === LITERAL) {
      if (isStored) this.#compute(tensor, 'literal');
      for (const term of terms) if (term.kind === 'load') term.formula.inline(term, 'literal');
      return;
    }
    if (operation.isAlias) {
      const readsThrough = terms.length <= MAX_WAYS;
      if (readsThrough) for (const term of terms) term.formula.inline(term, 'same');
      if (isStored || !readsThrough) this.#stored.add(inputs[0]!);
      return;
    }
    const method = RegistryHandle.methodOf(registry, operation, info, moment);
    const mayInline = fuses && !isStored;
    if (method.kind === 'built-in' && operation.view) {
      const view = operation.view(tensor);
      const ways = terms.map(({ formula, access }) => throughView(formula.shape, access, tensor.shape, view));
      if (mayInline && terms.length <= MAX_WAYS && ways.every(Boolean))
        terms.forEach((term, i) => term.formula.inline(term, 'same', ways[i]));
      else
        this.#compute(tensor, 'same', {
          ...view,
          strides: view.strides.map((stride, axis) => (tensor.shape[axis] === 1 ? 0 : stride)),
        });
    } else if (method.kind === 'built-in' && operation.element) {
      const [term, second] = terms;
      if (
        mayInline &&
        !second &&
        !repeats(term!.access, term!.formula.shape) &&
        term!.formula.hasRoomFor(term!)
      )
        term!.formula.inline(term!, 'apply');
      else this.#compute(tensor, 'apply');
    } else {
      const fusesInput = fuses && method.kind === 'built-in' && operation.foldedAxes && inputs[0]!.size > 0;
      const input = fusesInput
        ? new Formula(inputs[0]!, this.#maxBuffers - REDUCTION_BUFFERS, this.#termsOf)
        : undefined;
      const operands = input ? [] : method.kind === 'built-in' ? operandsOf(tensor) : inputs;
      for (const operand of operands) this.#stored.add(operand);
      this.#tasks.set(tensor, {
        output: tensor,
        formula: undefined,
        routine: { node: tensor, method, input },
      });
    }
  }

  #compute(output: Tensor, kind: 'literal' | 'apply' | 'same', access?: Term['access']): void {
    const formula = new Formula(output, this.#maxBuffers - 1, this.#termsOf);
    formula.inline(formula.result, kind, access);
    this.#tasks.set(output, { output, formula, routine: undefined });
  }

  /** Makes a formula the epilogue of a routine whose result nothing else needs. */
  #absorbProducer({ output, formula }: Task): void {
    const loads = formula?.loads ?? [];
    for (const term of loads) {
      const { tensor, access } = term;
      const producer = this.#tasks.get(tensor);
      const routine = producer?.formula ? undefined : producer?.routine;
      const own = tensor.operation.buffersBesideEpilogue;
      if (routine?.method.kind !== 'built-in' || own === undefined || this.#stored.has(tensor)) continue;
      if (
        this.#termsOf.get(tensor)!.length > 1 ||
        tensor.size !== output.size ||
        !sameAccess(access, formula!.order)
      )
        continue;
      const bound = Math.max(own, (routine.input?.loads.length ?? 0) + REDUCTION_BUFFERS);
      if (bound + loads.length - 1 > this.#maxBuffers) continue;
      term.kind = 'produced';
      this.#tasks.delete(tensor);
      this.#tasks.set(output, { output, formula, routine });
      return;
    }
  }
}

/** `order` is the sorted graph. The tasks come in an order in which they can run. */
export function fuse(
  order: readonly Tensor[],
  outputs: readonly Tensor[],
  options: FusionOptions,
): Steps<Task[]> {
  return new Fusion(outputs, options).tasksOf(order);
}
