import { LanewiseError } from '@lanewise/core';
import { tieToThisCopy } from '@lanewise/core/compiler';
import type { DeviceBuffer, DeviceInfo, Queue } from '@lanewise/runtime';
import { checkOptions, demand, describeFound, invalid } from '@lanewise/runtime/checks';
import { withAbsorbingZeros } from './gradients/user-gradient.js';
import { Moment } from './moment.js';
import { CONVOLUTIONS } from './operations/convolution.js';
import { ELEMENTWISE } from './operations/elementwise.js';
import { MATMUL } from './operations/matmul.js';
import { PLACINGS } from './operations/placing.js';
import { POOLINGS } from './operations/pooling.js';
import { REDUCTIONS } from './operations/reductions.js';
import { SOFTMAXES } from './operations/softmax.js';
import { NOISE } from './operations/sources.js';
import { TAKINGS } from './operations/take.js';
import { VIEWS } from './operations/views.js';
import { checkedList, checkedType, make } from './tensor/handle.js';
import {
  nodeOf,
  type Operation,
  type TensorData,
  type TensorElement,
  type TensorType,
} from './tensor/operation.js';
import { checkedShape, type Shape } from './tensor/shapes.js';
import type { Tensor } from './tensor/tensor.js';

interface Shapes<Attributes> {
  readonly inputShapes: readonly Shape[];
  readonly outputShape: Shape;
  readonly attributes: Attributes;
}

export interface KernelCall<Attributes = unknown> extends Shapes<Attributes> {
  readonly inputs: readonly DeviceBuffer<TensorElement>[];
  /** It starts as zeros. */
  readonly output: DeviceBuffer<TensorElement>;
}

export interface HostCall<Attributes = unknown> extends Shapes<Attributes> {
  readonly inputs: readonly (Float32Array | Int32Array)[];
}

export interface GradientCall<Attributes = unknown> {
  readonly inputs: readonly Tensor[];
  readonly output: Tensor;
  /** The gradient of the output. */
  readonly dy: Tensor;
  readonly attributes: Attributes;
}

/** Enqueues the work of one node. The queue may be a recorder, and the inputs must be left as they are. */
export type OperationKernel<Attributes = unknown> = (queue: Queue, call: KernelCall<Attributes>) => void;

export interface OperationDefinition<Attributes = undefined> {
  readonly name: string;
  /** Gives the result's type and shape, or throws. The default is those of the first input. */
  readonly infer?: ((inputs: readonly TensorType[], attributes: Attributes) => TensorType) | undefined;
  /** By `device.info.backend`. The key `any` serves the backends that have none of their own. */
  readonly kernels?: Readonly<Record<string, OperationKernel<Attributes>>> | undefined;
  /** Runs where there is no kernel. */
  readonly host?: ((call: HostCall<Attributes>) => TensorData | Promise<TensorData>) | undefined;
  /** Gives a tensor for each input that has a gradient. */
  readonly gradient?: ((call: GradientCall<Attributes>) => readonly (Tensor | undefined)[]) | undefined;
}

export interface OperationListing {
  readonly name: string;
  /** The keys of its kernels. */
  readonly kernels: readonly string[];
  readonly hasHost: boolean;
  readonly hasGradient: boolean;
}

/** Says how each operation runs. A plan takes that as it is when the plan is compiled. */
export interface Registry {
  /** Gives the function that makes the operation's nodes. They always look for their kernels in this registry. */
  define<Attributes = undefined>(
    definition: OperationDefinition<Attributes>,
  ): (
    inputs: readonly Tensor[],
    ...attributes: undefined extends Attributes ? [Attributes?] : [Attributes]
  ) => Tensor;
  /** Gives whether it was there. */
  remove(name: string): boolean;
  /** Adds or replaces one. For a built-in operation, it counts in the plans that are compiled with this registry. */
  defineKernel(name: string, backend: string, kernel: OperationKernel): void;
  removeKernel(name: string, backend: string): boolean;
  list(): OperationListing[];
}

/** How a node runs on one device. */
export type Method =
  | { readonly kind: 'built-in' }
  | { readonly kind: 'kernel'; readonly kernel: OperationKernel }
  | { readonly kind: 'host'; readonly host: NonNullable<OperationDefinition<unknown>['host']> };

interface Entry {
  readonly operation: Operation;
  /** By backend. It has no data once the operation is removed. */
  readonly kernels: { data: ReadonlyMap<string, Method> | undefined };
  readonly host: Method | undefined;
}

interface UserOperation extends Operation {
  readonly home?: RegistryHandle;
}

const BUILT_IN: Method = { kind: 'built-in' };

function kernelMethod(name: string, backend: string, kernel: OperationKernel): Method {
  demand(typeof backend === 'string', "A kernel's backend", "a name such as 'cpu' or 'any'", backend);
  demand(typeof kernel === 'function', `The kernel of ${name}() for ${backend}`, 'a function', kernel);
  return { kind: 'kernel', kernel };
}

export class RegistryHandle implements Registry {
  static {
    tieToThisCopy(this);
  }

  readonly #entries = new Map<string, Entry>();
  /** With those that have been removed, which a call that is under way may still need. */
  readonly #byOperation = new WeakMap<Operation, Entry>();

  constructor() {
    const singles = [...VIEWS, ...PLACINGS, ...TAKINGS, MATMUL, ...CONVOLUTIONS, ...POOLINGS];
    for (const operation of [
      ...Object.values({ ...ELEMENTWISE, ...REDUCTIONS, ...SOFTMAXES, ...NOISE }),
      ...singles,
    ])
      if (!operation.isPrivate) this.#add(operation, new Map([['any', BUILT_IN]]), undefined);
  }

  define<Attributes>(
    definition: OperationDefinition<Attributes>,
  ): (inputs: readonly Tensor[], attributes?: Attributes) => Tensor {
    checkOptions('define()', definition, ['name', 'infer', 'kernels', 'host', 'gradient']);
    const {
      name,
      infer = ([first]) => first!,
      kernels = {},
      host,
      gradient,
    } = definition as OperationDefinition<unknown>;
    demand(typeof name === 'string' && name !== '', 'define(): name', 'a string that is not empty', name);
    if (this.#entries.has(name))
      throw invalid(
        `The operation ${JSON.stringify(name)} is defined already. Remove it first, or use defineKernel().`,
      );
    demand(
      typeof kernels === 'object' && kernels !== null,
      `${name}(): kernels`,
      '{ any: (queue, call) => {} } or the like',
      kernels,
    );
    for (const [key, value] of Object.entries({ infer, host, gradient }))
      demand(value === undefined || typeof value === 'function', `${name}(): ${key}`, 'a function', value);
    const methods = new Map(
      Object.entries(kernels).map(([backend, it]) => [backend, kernelMethod(name, backend, it)]),
    );

    const operation: UserOperation = {
      name,
      home: this,
      ...(gradient && {
        gradient(backward) {
          const { inputs, output, dy, attributes } = backward;
          return withAbsorbingZeros(gradient({ inputs, output, dy, attributes }), backward);
        },
      }),
    };
    this.#add(operation, methods, host && { kind: 'host', host });
    return (given, attributes) => {
      const inputs = checkedList(name, given);
      const result = infer(inputs, attributes) as Partial<TensorType> | undefined;
      const type = checkedType(name, result?.type);
      return make(nodeOf(operation, inputs, attributes, checkedShape(name, result?.shape), type));
    };
  }

  remove(name: string): boolean {
    const entry = this.#entries.get(name);
    if (entry) Moment.replace(entry.kernels, undefined);
    return this.#entries.delete(name);
  }

  defineKernel(name: string, backend: string, kernel: OperationKernel): void {
    const entry = this.#entries.get(name);
    if (!entry)
      throw invalid(`This registry has no operation ${describeFound(name)}. list() shows those that it has.`);
    Moment.replace(
      entry.kernels,
      new Map(entry.kernels.data).set(backend, kernelMethod(name, backend, kernel)),
    );
  }

  removeKernel(name: string, backend: string): boolean {
    const kernels = this.#entries.get(name)?.kernels;
    const rest = new Map(kernels?.data);
    if (!kernels || !rest.delete(backend)) return false;
    Moment.replace(kernels, rest);
    return true;
  }

  list(): OperationListing[] {
    return Array.from(this.#entries, ([name, { operation, kernels, host }]) => ({
      name,
      kernels: [...kernels.data!.keys()],
      hasHost: host !== undefined,
      hasGradient: operation.gradient !== undefined,
    }));
  }

  /** For an operation that is no leaf and no alias. */
  static methodOf(
    registry: RegistryHandle | undefined,
    operation: UserOperation,
    { backend }: DeviceInfo,
    moment: Moment,
  ): Method {
    const owner = operation.home ?? registry;
    if (!owner || operation.isPrivate) return BUILT_IN;
    const { name } = operation;
    const entry = owner.#byOperation.get(operation);
    const kernels = entry && moment.dataOf(entry.kernels);
    if (!kernels)
      throw new LanewiseError(
        'unsupported',
        `The graph uses ${name}(), which has been removed from its registry.`,
      );
    const method = kernels.get(backend) ?? kernels.get('any') ?? entry.host;
    if (method) return method;
    throw new LanewiseError(
      'unsupported',
      `${name}() has no kernel for the backend ${JSON.stringify(backend)}, and no host function. Add a kernel with defineKernel().`,
    );
  }

  #add(operation: Operation, kernels: ReadonlyMap<string, Method>, host: Method | undefined): void {
    const entry = { operation, kernels: { data: kernels }, host };
    this.#entries.set(operation.name, entry);
    this.#byOperation.set(operation, entry);
  }
}

/** A new registry that holds the built-in operations. */
export function createRegistry(): Registry {
  return new RegistryHandle() as Registry;
}
