import type { Helper, Kernel } from '@lanewise/core';
import type { Device } from '@lanewise/runtime';
import type { Code } from './code.js';

/** A device compiles a kernel once for as long as the object lives, so plans that come and go should share them. */
const MAX_KEPT = 2048;
const MAX_NAMED_OPERATIONS = 6;

const kept = new WeakMap<Device, Map<string, object>>();

function remembered<Value extends object>(device: Device, key: string, create: () => Value): Value {
  let values = kept.get(device);
  if (!values) kept.set(device, (values = new Map<string, object>()));
  const value = (values.get(key) as Value | undefined) ?? create();
  values.delete(key);
  values.set(key, value);
  if (values.size > MAX_KEPT) values.delete(values.keys().next().value!);
  return value;
}

export function fusedName(names: readonly string[]): string {
  const rest = names.length - MAX_NAMED_OPERATIONS;
  return [...names.slice(0, MAX_NAMED_OPERATIONS), ...(rest > 0 ? [`${rest} more`] : [])].join('+') || 'copy';
}

export function helperFor(device: Device, { builder, names }: Code): Helper<never> {
  return remembered(device, builder.listing, () => builder.helper(fusedName(names)));
}

export function kernelFor(device: Device, { builder, names, threads }: Code): Kernel {
  const workgroup = [threads.length > 1 ? 64 : 256];
  return remembered(device, builder.listing, () => builder.kernel(fusedName(names), workgroup));
}
