import type { Kernel } from '@lanewise/core';
import {
  defineNumerics,
  ELEMENTS,
  inlineMaths,
  interpret,
  kernelIR,
  type KernelIR,
} from '@lanewise/core/compiler';
import type { ScalarName } from '../generator/program.js';
import { bindViews, type Contents, type Launch } from '../launch.js';

/** Where devices may differ. */
export interface Traits {
  readonly subgroupSize?: number | undefined;
  /** False where every product is rounded. */
  readonly fuses?: boolean;
}

/** What the kernel means: its IR, with no optimisation, in the interpreter. */
export function runInterpreter(
  kernel: Kernel,
  launch: Launch,
  { subgroupSize, fuses = true }: Traits = {},
  adapt = (ir: KernelIR): KernelIR => ir,
): Contents {
  return runIR(adapt((fuses ? defineNumerics : inlineMaths)(kernelIR(kernel))), launch, subgroupSize);
}

export function runIR(ir: KernelIR, launch: Launch, subgroupSize?: number): Contents {
  const names = ir.arrays.filter(({ space }) => space === 'buffer').map(({ name }) => name);
  const memories = bindViews(launch, names, ({ element, data, start, end }) => {
    const { coding } = ELEMENTS[element];
    const whole = coding ? Uint16Array.from(data, coding.toBits) : data.slice();
    return { coding, whole, view: whole.subarray(start, end) };
  });
  interpret(ir, {
    threads: launch.threads,
    subgroupSize,
    buffers: names.map((name) => memories.get(name)!.view),
    scalars: ir.scalars.map(({ name }) => launch.scalars[name as ScalarName]),
  });
  return new Map(
    [...memories].map(([name, { coding, whole }]) => [
      name,
      coding ? Array.from(whole, coding.fromBits) : whole,
    ]),
  );
}
