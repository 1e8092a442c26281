/** How the host calls generated code. A launch is a function, a grid, a block, shared bytes and parameter bytes. */
import { LanewiseError } from '@lanewise/core';
import { mayFail, type KernelIR, type ScalarArgument, type Triple } from '@lanewise/core/compiler';

export const WARP_SIZE = 32;
const MAX_GRID: Triple = [2 ** 31 - 1, 65_535, 65_535];
const MAX_PARAMETER_BYTES = 32_764;

/** What NVRTC must be given besides the architecture. The IR has already said which products fuse. */
export const COMPILER_FLAGS: readonly string[] = ['--std=c++17', '--fmad=false', '--generate-line-info'];

/** Plain data, which can be cached beside the compiled code. */
export interface KernelAbi {
  /** The module's functions, all with C linkage. `direct` and `folded` take the same parameter bytes. */
  readonly entries: {
    /** Runs one group in each block. */
    readonly direct: string;
    /** Runs any number of groups on a grid of any width, with a height and a depth of 1. */
    readonly folded: string;
    /** Goes before `folded` when the counts are in a buffer: see `COUNTS_PARAMETERS`. */
    readonly counts: string;
  };
  readonly block: Triple;
  /** For both `direct` and `folded`. Where it is not 0, each must be allowed that much before its first launch. */
  readonly dynamicSharedBytes: number;
  readonly parameters: ParameterLayout;
}

/** Byte offsets. Each is one parameter of the function, at its natural alignment and with no gaps. */
export interface ParameterLayout {
  readonly bytes: number;
  /** A u64 that only `folded` reads: the address of three u32 that replace `threads`, or 0. */
  readonly threadsAddress: number;
  /** Three u32. */
  readonly threads: number;
  /** A u64 and a u32 for each buffer. */
  readonly buffers: readonly { readonly address: number; readonly length: number }[];
  readonly scalars: readonly { readonly offset: number; readonly element: ScalarArgument['element'] }[];
  /** Only for a kernel that may fail: a u64 with the address of a refusal record, and a u32 tag for it. */
  readonly failure: { readonly refusal: number; readonly tag: number } | undefined;
}

export function layOutParameters(ir: KernelIR): ParameterLayout {
  let bytes = 0;
  const take = (size: number): number => (bytes += size) - size;
  const threadsAddress = take(8);
  const refusal = mayFail(ir) ? take(8) : undefined;
  const addresses = ir.arrays.filter(({ space }) => space === 'buffer').map(() => take(8));
  const doubles = ir.scalars.map(({ element }) => (element === 'f64' ? take(8) : undefined));
  const [threads] = [take(4), take(4), take(4)];
  const buffers = addresses.map((address) => ({ address, length: take(4) }));
  const scalars = ir.scalars.map(({ element }, index) => ({ offset: doubles[index] ?? take(4), element }));
  const failure = refusal === undefined ? undefined : { refusal, tag: take(4) };
  if (bytes > MAX_PARAMETER_BYTES) {
    throw new LanewiseError(
      'limit-exceeded',
      `The arguments of kernel ${JSON.stringify(ir.name)} take ${bytes} bytes, and CUDA allows ${MAX_PARAMETER_BYTES}. Pass the numbers in a buffer.`,
    );
  }
  return { bytes, threadsAddress, threads, buffers, scalars, failure };
}

export interface LaunchShape {
  readonly entry: 'direct' | 'folded';
  readonly grid: Triple;
}

/** `foldedBlocks` is the width of a folded grid: a few times the blocks that the card can hold at once. */
export function shapeOf({ block }: KernelAbi, threads: Triple, foldedBlocks: number): LaunchShape {
  const x = Math.ceil(threads[0] / block[0]);
  const y = Math.ceil(threads[1] / block[1]);
  const z = Math.ceil(threads[2] / block[2]);
  if (x <= MAX_GRID[0] && y <= MAX_GRID[1] && z <= MAX_GRID[2]) return { entry: 'direct', grid: [x, y, z] };
  return { entry: 'folded', grid: [Math.min(x * y * z, foldedBlocks), 1, 1] };
}

/** Three u32, which the `counts` function writes and the `folded` one reads. One for each stream is enough. */
export const THREADS_RECORD_BYTES = 12;
/**
 * Six u32, aligned to 8: the `tag` of a launch that failed; the site of its `fail`, or else 0 and the three counts
 * that were too large; and padding. The first two are stored as one, so launches that race cannot mix them.
 */
export const REFUSAL_RECORD_BYTES = 24;

/**
 * The parameters of the `counts` function, which runs as one thread. It turns the three u32 at `counts` into
 * threads at `threads`. If an axis has too many it writes zeros there, so that nothing runs, and fills in the
 * record at `refusal`, unless that already has a tag other than 0.
 */
export const COUNTS_PARAMETERS = {
  bytes: 32,
  /** Three u64. */
  counts: 0,
  threads: 8,
  refusal: 16,
  /** Two u32. The second is 1 where the counts are groups, and 0 where they are threads. */
  tag: 24,
  inGroups: 28,
} as const;
