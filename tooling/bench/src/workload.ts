import type { Kernel } from 'lanewise';

export type HostArray =
  | Float32Array
  | Float64Array
  | Int32Array
  | Uint32Array
  | Int16Array
  | Uint16Array
  | Uint8Array;
export type HostArgs = Readonly<Record<string, number | HostArray>>;

/** Says what is wrong with an output, or nothing when it is right. */
export type Check = (result: HostArray) => string | undefined;

/** `full` suits a processor, `large` a GPU, `medium` a software adapter, and `small` a test. */
export const SIZES = ['small', 'medium', 'full', 'large'] as const;
export type Size = (typeof SIZES)[number];

export interface Problem<Args extends HostArgs = HostArgs> {
  readonly args: Args;
  /** Whole groups, as OpenCL 1.2 requires. */
  readonly threads: readonly [number] | readonly [number, number] | readonly [number, number, number];
  /** What each output must hold after one run on `args`. */
  readonly expected: Readonly<Record<string, Check>>;
  /** The launches in one run, where that is not one. */
  readonly launches?: number;
  /** Bytes read and written by one run, for a workload that memory limits. */
  readonly bytesMoved?: number;
}

/** All that a race needs to know of its work. */
export interface Job {
  readonly kernel: { readonly name: string };
  /** The same job by a built-in of JavaScript's. */
  javascript?(args: Readonly<Record<string, unknown>>): void;
  problem(size: Size): Omit<Problem, 'threads'>;
}

/** A job that is written for Lanewise alone. */
export type LanewiseWorkload = Pick<Workload, 'kernel' | 'problem'>;

/**
 * One job, written once for each peer. Each text defines `run`, with the kernel's arguments in order. In WGSL the
 * scalars are one uniform struct, and the buffers are the bindings after it. The C and the ISPC are what an expert
 * would write for a processor, and may assume the sizes that `problem` gives.
 */
export interface Workload<Args extends HostArgs = HostArgs> {
  readonly kernel: Kernel;
  readonly opencl: string;
  readonly cuda?: string;
  readonly wgsl?: string;
  readonly c: string;
  readonly ispc?: string;
  problem(size: Size): Problem<Args>;
}
