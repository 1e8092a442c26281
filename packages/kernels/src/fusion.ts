/** Code of the caller's that a routine builds into its own kernels. */
import {
  helper,
  input,
  type ArgumentValues,
  type Helper,
  type KernelArgs,
  type NumberType,
} from '@lanewise/core';
import { describeFound, FunctionBuilder, isBufferArgument, isNumberType } from '@lanewise/core/compiler';
import type { DeviceBuffer, LaunchArguments } from '@lanewise/runtime';
import type { CallChecks } from './call-checks.js';
import { memoized } from './memoized.js';

export interface Fused<
  Params extends unknown[],
  Args extends KernelArgs = KernelArgs,
  Later extends unknown[] = [],
> {
  /** A helper, or a function with no free names. Kernels are cached by its identity, so make it once. */
  readonly apply:
    | Helper<(...params: [...Params, args: never, ...Later]) => number | bigint>
    | ((...params: [...Params, args: ArgumentValues<NoInfer<Args>>, ...Later]) => number | bigint);
  /** Declares what `apply` gets as `args`, as a kernel's `args` do. */
  readonly args?: Args | undefined;
  readonly values?: LaunchArguments<NoInfer<Args>> | undefined;
}

/** Gives what to store for a result and its flat index in the output. Its effects happen once for each element. */
export interface Epilogue<Args extends KernelArgs = KernelArgs> extends Fused<
  [value: number, index: number],
  Args
> {}

/**
 * Gives the element at a flat index of an input that is in no buffer. `anchor` is the index of an element that goes into
 * the same result. It changes seldom, so what depends on the result alone is found more quickly from it.
 */
export interface FusedInput<Args extends KernelArgs = KernelArgs> extends Fused<
  [index: number],
  Args,
  [anchor: number]
> {
  /** What each element is converted to. */
  readonly type: NumberType<'f32' | 'f64' | 'i32' | 'u32'>;
}

/** What a kernel needs to call fused code. Equal hooks are one object. */
export interface Hook {
  /** To add to the kernel's own. */
  readonly args: KernelArgs;
  /** Takes all of the kernel's arguments first. */
  readonly call: Helper<(args: object, ...params: number[]) => number>;
}

export interface BoundHook {
  readonly hook: Hook;
  /** To add to the launch's own. */
  readonly values: object;
  /** It is known never to go out of bounds, as a caller's code might. */
  readonly isInBounds?: boolean | undefined;
}

type Fields = Readonly<Record<string, unknown>>;

/** Gives back its first parameter. */
export const NO_HOOK: BoundHook = {
  hook: { args: {}, call: helper({}, (_, _args: object, ...params: number[]) => params[0]!) },
  values: {},
  isInBounds: true,
};

/** A kernel may have several hooks, so each one's arguments go under its role. */
function withRole<Value>(role: string, fields: Readonly<Record<string, Value>>): Record<string, Value> {
  const renamed: Record<string, Value> = {};
  for (const name in fields) renamed[`${role}.${name}`] = fields[name]!;
  return renamed;
}

const hooksOf = memoized((_role: string, _apply: object) => new Map<string, Hook>());

/** `role` is unique among the hooks of a kernel. */
export function bindHook<Params extends number[], Args extends KernelArgs>(
  role: string,
  { apply, args, values }: Fused<Params, Args>,
): BoundHook {
  const declared: KernelArgs = args ?? {};
  const hooks = hooksOf(role, apply);
  let signature = '';
  for (const [name, type] of Object.entries(declared))
    signature += `${name}: ${isBufferArgument(type) ? `${type.access} ${type.type.name}` : type.name};`;
  if (!hooks.has(signature)) {
    const own = new FunctionBuilder();
    own.returnArguments(Object.fromEntries(Object.keys(declared).map((name) => [name, `${role}.${name}`])));
    const uses = {
      fused: apply as unknown as (...params: unknown[]) => number,
      own: own.helper<(args: object) => Fields>(role),
      IS_INPUT: role === 'input',
    };
    const call = helper({ uses }, ({ fused, own, IS_INPUT }, args: object, ...params: number[]) =>
      IS_INPUT ? fused(params[0], own(args), params[1]) : fused(...params, own(args)),
    );
    hooks.set(signature, { args: withRole(role, declared), call });
  }
  return { hook: hooks.get(signature)!, values: withRole(role, (values ?? {}) as Fields) };
}

const load = (index: number, { x }: { readonly x: { readonly [index: number]: number } }): number =>
  x[index]!;

/** Reads a buffer where a fused input could stand. */
export function loadHook(x: DeviceBuffer): BoundHook {
  return bindHook('input', { apply: load, args: { x: input(x.type) }, values: { x } });
}

/** Binds what a caller gave. The launch checks the values. */
export function checkedHook<Args extends KernelArgs>(
  checks: CallChecks,
  role: 'epilogue' | 'input',
  fused: Epilogue<Args> | FusedInput<Args> | undefined,
): BoundHook {
  if (fused === undefined) return NO_HOOK;
  checks.record(`the ${role}`, fused, ['apply', 'args', 'values', ...(role === 'input' ? ['type'] : [])]);
  const { apply, args = {} } = fused;
  if (typeof apply !== 'function' && (typeof apply !== 'object' || apply === null))
    throw checks.error(`${role}.apply must be a helper or a function, but is ${describeFound(apply)}.`);
  for (const [name, type] of Object.entries(args)) {
    if (isBufferArgument(type) || isNumberType(type)) continue;
    throw checks.error(
      `${role}.args.${name} must be a type, input(type) or output(type), but is ${describeFound(type)}. Its value goes in ${role}.values.`,
    );
  }
  return bindHook(role, fused as Epilogue<Args>);
}
