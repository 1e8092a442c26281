import type { SourceIR } from '../frontend/compile.js';
import { verify } from '../ir/verify.js';
import { input, output, type KernelArgs } from './arguments.js';
import { invalidDefinition } from './definition.js';
import { NUMBER_TYPES } from './element-types.js';
import { checkedHead, kernelLabel, kernelOf, type Kernel } from './kernel.js';

/** Makes a kernel that does exactly what the IR says. It takes what `settledIR` gives, or what a pass has made of that. */
export function kernelFromIR(source: SourceIR): Kernel {
  const label = kernelLabel(source?.ir?.name ?? 'kernel');
  try {
    verify(source.ir);
  } catch (error) {
    const advice = error instanceof TypeError ? 'expected { ir, usesDoubles }, as settledIR gives. ' : '';
    throw invalidDefinition(label, advice + (error as Error).message);
  }
  const { name, workgroup, scalars, arrays } = source.ir;
  const buffers = arrays.filter((array) => array.space === 'buffer');
  // A 64-bit scalar is two words of one name.
  const whole = scalars.filter((it, index) => !it.pairs || it.name !== scalars[index - 1]?.name);
  const entries = [...whole, ...buffers].map((it) => {
    const type = NUMBER_TYPES[it.pairs ?? it.element];
    return [it.name, 'access' in it ? (it.access === 'input' ? input : output)(type) : type] as const;
  });
  const args = Object.fromEntries(entries) as KernelArgs;
  if (Object.keys(args).length < entries.length)
    throw invalidDefinition(label, 'two of its arguments have one name.');
  if (buffers.some(({ memory }, index) => memory !== index))
    throw invalidDefinition(label, 'each buffer must be its own `memory`. Only a launch shares any.');
  const holdsDoubles = [...scalars, ...arrays].some((it) => it.element === 'f64' && !('values' in it));
  const usesDoubles = source.usesDoubles || holdsDoubles;
  return kernelOf(checkedHead({ name, args, workgroup }), { ...source, usesDoubles });
}
