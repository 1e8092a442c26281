import type { Kernel } from 'lanewise';

export type HostArray = Float32Array | Int32Array | Uint32Array;
export type HostArgs = Readonly<Record<string, number | HostArray>>;

/** Says what is wrong with an output, or nothing when it is right. */
export type Check = (result: HostArray) => string | undefined;

/** `full` is timed. `small` is for tests. */
export type Size = 'full' | 'small';

export interface Problem<Args extends HostArgs = HostArgs> {
  readonly args: Args;
  /** Whole groups, as OpenCL 1.2 requires. */
  readonly threads: readonly [number] | readonly [number, number];
  /** What each output must hold after one run on `args`. */
  readonly expected: Readonly<Record<string, Check>>;
  /** The launches in one run, where that is not one. */
  readonly launches?: number;
  /** Bytes read and written by one run, for a workload that memory limits. */
  readonly bytesMoved?: number;
}

/** One job, written once for each peer. The C and the OpenCL define `run`, with the kernel's arguments in order. */
export interface Workload<Args extends HostArgs = HostArgs> {
  readonly kernel: Kernel;
  readonly opencl: string;
  readonly c: string;
  javascript(args: Args): void;
  problem(size: Size): Problem<Args>;
}
