import { LanewiseError } from '@lanewise/core';
import { describeFound, isBigIntType } from '@lanewise/core/compiler';
import type { Binding, LaunchCommand } from '../backend.js';
import { BufferHandle, viewOf } from '../buffer-handle.js';
import type { DeviceContext } from '../context.js';
import { invalid } from '../failures.js';
import { relate, type View } from '../memory/view.js';
import type { Operation } from '../operation.js';
import { MAY_WRITE, OVERWRITES, READS, type Access } from '../scheduling/task.js';
import { fits, rangeOf } from '../transfer/host-data.js';
import type { KernelEntry } from './kernel-cache.js';
import type { Signature } from './signature.js';
import { MAX_COUNT } from './size.js';
import type { Variant } from './variant.js';

type Arguments = Readonly<Record<string, unknown>>;

/** A kernel's buffer arguments, checked against it and against each other. */
export interface BoundBuffers {
  readonly views: readonly View[];
  readonly bindings: readonly Binding[];
  readonly aliases: readonly number[];
  readonly access: readonly Access[];
  /** What `access` becomes once a launch has `coveringThreads` along x. */
  readonly coveringAccess: readonly Access[];
  readonly coveringThreads: number;
  variant: Variant | undefined;
  /** The last direct launch of `variant` with these buffers. */
  operation: Operation<LaunchCommand> | undefined;
  /** The scalar arguments that it was given. */
  operationScalars: readonly number[] | undefined;
}

function namesOf({ ir, buffers }: Signature): string[] {
  return [...new Set([...ir.scalars, ...buffers].map(({ name }) => name))];
}

function wrongArgument(signature: Signature, name: string, expected: string, found: unknown): LanewiseError {
  const problem = found === undefined ? 'is missing' : `is ${describeFound(found)}`;
  return invalid(`The argument "${name}" of ${signature.label} must be ${expected}, but ${problem}.`);
}

/** A missing name is found when its value is read, so this looks only for names too many. */
export function checkNames(signature: Signature, args: unknown): asserts args is Arguments {
  if (typeof args !== 'object' || args === null || Array.isArray(args)) {
    throw invalid(
      `${signature.label} takes its arguments as an object, { ${namesOf(signature).join(', ')} }, but got ${describeFound(args)}.`,
    );
  }
  let count = 0;
  for (const _ in args) count++;
  if (count <= signature.argumentCount) return;
  const names = namesOf(signature);
  const extra = Object.keys(args).find((name) => !names.includes(name));
  if (extra === undefined) return;
  throw invalid(
    `${signature.label} has no argument ${JSON.stringify(extra)}. It takes { ${names.join(', ')} }.`,
  );
}

export function bindScalars(entry: KernelEntry, args: Arguments): readonly number[] {
  const { scalars } = entry.ir;
  const last = entry.lastScalars;
  let fresh: number[] | undefined = last ? undefined : [];
  for (let i = 0; i < scalars.length; i++) {
    const { name, element, pairs } = scalars[i]!;
    let given = args[name] as number;
    if (!fits(entry.scalarElements[i]!, given))
      throw wrongArgument(entry, name, rangeOf(pairs ?? element), given);
    if (pairs) given = Number(BigInt.asIntN(32, BigInt(given) >> (scalars[i - 1]?.name === name ? 32n : 0n)));
    // Adding 0 turns an integer's -0 into 0.
    const value = element === 'f32' ? Math.fround(given) : element === 'f64' ? given : given + 0;
    if (!fresh && Object.is(value, last![i])) continue;
    fresh ??= last!.slice();
    fresh[i] = value;
  }
  return (entry.lastScalars = fresh ?? last!);
}

function rejectBuffer(context: DeviceContext, entry: KernelEntry, index: number, given: unknown): never {
  const { name, type: element } = entry.buffers[index]!;
  if (!(given instanceof BufferHandle) || given.type.name !== element) {
    const hint = ArrayBuffer.isView(given) ? ' from device.upload(array)' : '';
    throw wrongArgument(entry, name, `a buffer of ${element}${hint}`, given);
  }
  viewOf(given, `The argument "${name}" of ${entry.label}`, context);
  throw new LanewiseError(
    'limit-exceeded',
    `The argument "${name}" of ${entry.label} has ${given.length} elements, and a kernel can index ${MAX_COUNT >> Number(isBigIntType(element))}. Launch over subarrays of it.`,
  );
}

export function bindBuffers(context: DeviceContext, entry: KernelEntry, args: Arguments): BoundBuffers {
  const { buffers, lastBuffers: last, earlierBuffers: earlier, foundViews: found } = entry;
  let isLast = last !== undefined;
  let isEarlier = earlier !== undefined;
  for (let i = 0; i < buffers.length; i++) {
    const { name, type } = buffers[i]!;
    const given = args[name];
    const view = BufferHandle.liveView(given, context, type);
    if (!view || view.binding.length > MAX_COUNT) rejectBuffer(context, entry, i, given);
    isLast &&= view === last!.views[i];
    isEarlier &&= view === earlier!.views[i];
    found[i] = view;
  }
  if (isLast) return last!;
  const bound = isEarlier ? earlier! : describeUse(entry, found.slice(), last);
  entry.earlierBuffers = last;
  return (entry.lastBuffers = bound);
}

function shareMemory(views: readonly View[]): boolean {
  for (let i = 1; i < views.length; i++) {
    for (let j = 0; j < i; j++) if (views[i]!.allocation === views[j]!.allocation) return true;
  }
  return false;
}

/** Inputs that share memory only with each other need no variant of their own, so they count as apart. */
function findAliases({ buffers, label }: Signature, views: readonly View[]): number[] {
  const aliases = views.map((_, i) => i);
  for (let written = 0; written < views.length; written++) {
    if (buffers[written]!.access !== 'output') continue;
    let first: number | undefined;
    for (let i = 0; i < views.length; i++) {
      const relation = relate(views[written]!, views[i]!);
      if (relation === 'identical') aliases[i] = first ??= i;
      if (relation !== 'overlapping') continue;
      const [a, b] = [written, i].map(
        (at) => `"${buffers[at]!.name}" (bytes ${views[at]!.start} to ${views[at]!.end})`,
      );
      throw invalid(
        `${label} writes ${a}, which partly overlaps ${b}. A written argument must be identical to each other one, or disjoint from it: copy one of them first.`,
      );
    }
  }
  return aliases;
}

function describeUse(
  signature: KernelEntry,
  views: readonly View[],
  last: BoundBuffers | undefined,
): BoundBuffers {
  const aliases = shareMemory(views) ? findAliases(signature, views) : signature.apart;
  const samePattern =
    last !== undefined &&
    (aliases === last.aliases || aliases.every((first, i) => first === last.aliases[i]));
  const { buffers } = signature;
  // An alias that is read makes its own entry a read, so each argument can be judged alone.
  const access =
    last?.access ??
    buffers.map(({ access, isLoaded }) => (access === 'input' ? READS : MAY_WRITE | (isLoaded ? READS : 0)));
  const coveringAccess =
    last?.coveringAccess ?? buffers.map(({ isCovered }, i) => access[i]! | (isCovered ? OVERWRITES : 0));
  let coveringThreads = 0;
  for (let i = 0; i < views.length; i++) {
    if (buffers[i]!.isCovered) coveringThreads = Math.max(coveringThreads, views[i]!.binding.length);
  }
  return {
    views,
    bindings: views.map((view) => view.binding),
    aliases: samePattern ? last.aliases : aliases,
    access,
    coveringAccess,
    coveringThreads,
    variant: samePattern ? last.variant : undefined,
    operation: undefined,
    operationScalars: undefined,
  };
}
