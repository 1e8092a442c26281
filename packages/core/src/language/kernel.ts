import { LanewiseError } from '../errors.js';
import { ELEMENTS } from '../ir/elements.js';
import type { Triple } from '../ir/nodes.js';
import { isBufferArgument, type ArgumentValues, type KernelArgs } from './arguments.js';
import { brand, hasBrand, type Branded } from './brand.js';
import type { Context } from './context.js';
import { defineFunction, DEFINITION, invalidDefinition, isRecord, type Defined } from './definition.js';
import { checkOptions, describeFound } from './describe.js';
import { isNumberType } from './element-types.js';

const OPTIONS = ['name', 'args', 'workgroup', 'uses', 'fastMath'];
const DEFAULT_WORKGROUP = [64];
const MAX_GROUP_THREADS = 1024;
const SCALAR_TYPES: readonly string[] = ['f32', 'f64', 'i32', 'u32', 'i64', 'u64'];

export interface KernelDefinition<Args extends KernelArgs, Uses extends object> {
  /** For error messages and profiles. */
  readonly name?: string;
  readonly args: Args;
  /** The threads of one group along x, y and z: at most 1,024 in all. The default is `[64]`. */
  readonly workgroup?: readonly number[];
  /** Constants, types, tables and helpers for the body's second parameter. They are copied now. */
  readonly uses?: Uses;
  /** Takes shorter forms of some f32 operations, which are less exact and hold only for ordinary arguments. */
  readonly fastMath?: boolean;
}

export interface Kernel<Args extends KernelArgs = KernelArgs> extends Branded<'kernel'> {
  readonly name: string;
  readonly args: Args;
  readonly workgroup: Triple;
  readonly fastMath: boolean;
}

type Head<Args extends KernelArgs> = Omit<Kernel<Args>, symbol>;

/** A kernel as the compiler sees it. */
export type DefinedKernel = Kernel & Defined;

function checkedWorkgroup(label: string, workgroup: unknown): Triple {
  const sizes: unknown[] = Array.isArray(workgroup) && workgroup.length <= 3 ? Array.from(workgroup) : [];
  if (sizes.length === 0 || !sizes.every((size) => Number.isInteger(size) && (size as number) > 0)) {
    throw invalidDefinition(
      label,
      `workgroup must be one to three positive integers, such as [256] or [16, 16], but is ${describeFound(workgroup)}.`,
    );
  }
  const [x = 1, y = 1, z = 1] = sizes as number[];
  if (x * y * z > MAX_GROUP_THREADS) {
    throw invalidDefinition(
      label,
      `workgroup ${describeFound(workgroup)} has ${x * y * z} threads, and the limit is ${MAX_GROUP_THREADS}. Use a smaller group, and launch more of them.`,
    );
  }
  return Object.freeze([x, y, z] as const);
}

function checkedArgs(label: string, args: unknown): KernelArgs {
  if (!isRecord(args)) {
    throw invalidDefinition(
      label,
      `args must be an object such as { n: i32, x: input(f32) }, but is ${describeFound(args)}.`,
    );
  }
  const entries = Object.entries(args);
  for (const [name, type] of entries) {
    if (isBufferArgument(type)) continue;
    if (!isNumberType(type)) {
      throw invalidDefinition(
        label,
        `args.${name} is ${describeFound(type)}. Declare a scalar as f32, f64, i32, u32, i64 or u64, and a buffer as input(type) or output(type).`,
      );
    }
    if (!SCALAR_TYPES.includes(type.name)) {
      throw invalidDefinition(
        label,
        `args.${name} is a scalar of type ${type.name}, which only arrays can hold. Declare it as ${ELEMENTS[type.name].loadsAs}.`,
      );
    }
  }
  return Object.freeze(Object.fromEntries(entries)) as KernelArgs;
}

/**
 * Defines a function that many threads run at once. The definition is checked now. The body is compiled
 * when the kernel is first launched, prepared or emitted, and that call throws if it cannot be.
 */
export function kernel<Args extends KernelArgs, Uses extends object = object>(
  definition: KernelDefinition<Args, Uses>,
  body: (args: ArgumentValues<NoInfer<Args>>, context: Context<NoInfer<Uses>>) => void,
): Kernel<Args> {
  if (!isRecord(definition)) {
    throw new LanewiseError(
      'invalid-kernel',
      `kernel() takes a definition first, but got ${describeFound(definition)}. Write kernel({ name, args, workgroup }, (args, context) => { ... }).`,
    );
  }
  const head = checkedHead(definition);
  return kernelOf(head, defineFunction(kernelLabel(head.name), body, definition.uses));
}

export function kernelLabel(name: string): string {
  return `kernel ${JSON.stringify(name)}`;
}

export function checkedHead<Args extends KernelArgs>(definition: KernelDefinition<Args, object>): Head<Args> {
  const { name = 'kernel', args, workgroup = DEFAULT_WORKGROUP, fastMath = false } = definition;
  if (typeof name !== 'string')
    throw invalidDefinition('a kernel', `name must be a string, but is ${describeFound(name)}.`);
  const label = kernelLabel(name);
  checkOptions(`The definition of ${label}`, definition, OPTIONS, 'invalid-kernel');
  if (typeof fastMath !== 'boolean')
    throw invalidDefinition(label, `fastMath must be true or false, but is ${describeFound(fastMath)}.`);
  const checked = checkedArgs(label, args) as Args;
  return { name, args: checked, workgroup: checkedWorkgroup(label, workgroup), fastMath };
}

/** `body` is a `FunctionDefinition`, or the kernel's settled IR. */
export function kernelOf<Args extends KernelArgs>(head: Head<Args>, body: object): Kernel<Args> {
  return brand('kernel', Object.defineProperty(head, DEFINITION, { value: body }));
}

export function isKernel(value: unknown): value is Kernel {
  return hasBrand(value, 'kernel');
}

export function checkIsKernel(value: unknown): void {
  if (isKernel(value)) return;
  const message = `Expected a kernel, but got ${describeFound(value)}. Define one with kernel({ args }, body).`;
  throw new LanewiseError('invalid-argument', message);
}
