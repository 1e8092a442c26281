import type { KernelIR } from '@lanewise/core/compiler';
import type { CompileOptions } from '@lanewise/runtime';
import type { LoadedKernel } from '../commands/batch-encoder.js';
import type { Lanes } from '../options.js';
import type { Machine } from './addon.js';

/** A way from IR to code that a machine can run. Each engine has one of its own. */
export interface Toolchain {
  readonly lanes: Lanes;
  /** For `info.notes`. */
  readonly notes: readonly string[];
  load(machine: Machine, ir: KernelIR, options: CompileOptions): Promise<LoadedKernel>;
  /** Ends its work in the background. Never rejects, and may be called again. */
  close?(): Promise<void>;
}

export function elapsedSince(start: number): string {
  return `${(performance.now() - start).toFixed(1)} ms`;
}
