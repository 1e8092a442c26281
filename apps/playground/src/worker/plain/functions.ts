import {
  helper,
  kernel,
  LanewiseError,
  type Helper,
  type HelperDefinition,
  type Kernel,
  type KernelArgs,
  type KernelDefinition,
} from 'lanewise';
import { asGenerator, refuseToWait, type PlainFunction } from './barriers.js';

interface Definition {
  readonly body: PlainFunction;
  readonly uses: object;
}

/** A function with the context that it is to be called with. One that `waits` at barriers is a generator. */
export interface Bound {
  readonly body: (...args: unknown[]) => unknown;
  readonly context: object;
  readonly waits: boolean;
}

/** Stands in for `kernel` and `helper`, and keeps the functions themselves so that they can be called. */
export class PlainFunctions {
  readonly #kernels = new Map<string, Definition>();
  readonly #helpers = new WeakMap<object, Definition>();

  kernel<Args extends KernelArgs, Uses extends object>(
    definition: KernelDefinition<Args, Uses>,
    body: Parameters<typeof kernel<Args, Uses>>[1],
  ): Kernel<Args> {
    // A backend knows a kernel only by its name.
    let { name } = kernel(definition, body);
    while (this.#kernels.has(name)) name += "'";
    this.#kernels.set(name, { body, uses: { ...definition.uses } });
    return kernel({ ...definition, name }, body);
  }

  helper<Params extends unknown[], Result, Uses extends object>(
    definition: HelperDefinition<Uses>,
    body: Parameters<typeof helper<Params, Result, Uses>>[1],
  ): Helper<(...params: Params) => Result> {
    const defined = helper(definition, body);
    this.#helpers.set(defined, { body, uses: { ...definition.uses } });
    return defined;
  }

  bindKernel(name: string, builtins: object): Bound {
    const definition = this.#kernels.get(name);
    if (definition) return this.#bind(definition, builtins);
    throw new LanewiseError(
      'unsupported',
      `Plain JavaScript runs only the program's own kernels, and "${name}" is from a library.`,
    );
  }

  #bind({ body, uses }: Definition, builtins: object): Bound {
    const used = Object.entries(uses).map(([key, value]) => [key, this.#use(value, builtins)] as const);
    const waiting = used.filter(([, value]) => typeof value === 'function' && 'steps' in value);
    const generator = asGenerator(body, new Set(waiting.map(([key]) => key)));
    return {
      body: (generator ?? body) as Bound['body'],
      context: { ...builtins, ...Object.fromEntries(used) },
      waits: generator !== undefined,
    };
  }

  #use(value: unknown, builtins: object): unknown {
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
    if (Array.isArray(value)) return value.map((item) => this.#use(item, builtins));
    const definition = this.#helpers.get(value);
    if (!definition)
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.#use(item, builtins)]));
    const { body, context, waits } = this.#bind(definition, builtins);
    const call = body.bind(undefined, context);
    return waits ? Object.assign(() => refuseToWait(), { steps: call }) : call;
  }
}
