/** What passes between a process and the child that runs its proof, as JSON. */
import type { KernelShape } from '../addon.js';

/** The variable that gives the child the addon's path. */
export const ADDON_VARIABLE = 'LANEWISE_PROOF_ADDON';

/** The child prints this line once it has the addon. What goes wrong before that says nothing of our code. */
export const READY = 'lanewise proof ready';

export const DEADLINE_SECONDS = 5;

/** The child's standard input. */
export interface Task {
  readonly code: readonly number[];
  readonly shape: KernelShape;
  readonly threads: number;
  /** The bytes of each buffer, and its length as the kernel is told it. */
  readonly buffers: readonly { readonly bytes: readonly number[]; readonly length: number }[];
}

/** The line after `READY`. The buffers are as they were after a launch on the pool, and after one on the child's own thread. */
export type Report = { readonly runs: readonly (readonly number[][])[] } | { readonly error: string };
