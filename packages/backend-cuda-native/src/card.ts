import type { DeviceInfo } from '@lanewise/runtime';
import { loadAddon, type CardDescription, type Context, type DriverDescription, type Gpu } from './addon.js';
import { WARP_SIZE } from './code/kernel-abi.js';
import { startDriver } from './driver.js';
import { driverFailure, unavailable } from './failures.js';
import { chooseCompiler } from './nvrtc/choose.js';
import type { Compiler } from './nvrtc/compiler.js';
import type { CudaOptions } from './options.js';

/** Generated code relies on each thread of a warp having its own program counter. */
const OLDEST_CAPABILITY = 70;
/**
 * Before this, a conditional node's body cannot hold an empty node, and NVRTC cannot link the call that sets a
 * condition.
 */
const OLDEST_FOR_GRAPHS = 12_040;

/** An open GPU, and the compiler that builds for it. */
export interface Card {
  readonly gpu: Gpu;
  readonly driver: DriverDescription;
  readonly description: CardDescription;
  readonly context: Context;
  readonly compiler: Compiler;
}

/** Such as 90 for 9.0. */
function capabilityOf(card: CardDescription): number {
  return 10 * card.COMPUTE_CAPABILITY_MAJOR + card.COMPUTE_CAPABILITY_MINOR;
}

/** Rejects with `backend-unavailable`, and then holds nothing. */
export async function openCard({ index = 0, ...paths }: CudaOptions): Promise<Card> {
  const addon = loadAddon();
  const gpu = new addon.Gpu();
  try {
    const driver = await startDriver(gpu, paths.driver);
    if (index >= driver.cards) {
      throw unavailable(
        `NVIDIA's driver shows ${driver.cards} GPU${driver.cards === 1 ? '' : 's'}, and index ${index} was asked for. Indices start at 0, and CUDA_VISIBLE_DEVICES may hide some.`,
      );
    }
    const description = await gpu.describe(index);
    const capability = capabilityOf(description);
    if (capability < OLDEST_CAPABILITY) {
      throw unavailable(
        `The ${description.name} has compute capability ${(capability / 10).toFixed(1)}, and the CUDA backend needs 7.0 or later. Use backend: 'webgpu'.`,
      );
    }
    const compiler = await chooseCompiler(addon, { capability, driverVersion: driver.version }, paths.nvrtc);
    return { gpu, driver, description, compiler, context: await gpu.open(index) };
  } catch (error) {
    await gpu.close();
    throw driverFailure(`GPU ${index} did not open`, error, 'backend-unavailable');
  }
}

/** Names the part that is too old for graphs, if one is. */
export function tooOldForGraphs({ driver, compiler }: Card): string | undefined {
  if (driver.version < OLDEST_FOR_GRAPHS) return 'This driver';
  return compiler.version < OLDEST_FOR_GRAPHS ? compiler.name : undefined;
}

function notesOn(card: Card): string[] {
  const { description, compiler } = card;
  const { architecture, toPtx } = compiler.target;
  const old = tooOldForGraphs(card);
  return [
    ...(toPtx
      ? [
          `${compiler.name} is older than this GPU, so the driver finishes each kernel from PTX for compute_${architecture}.`,
        ]
      : []),
    ...(old
      ? [`${old} is older than CUDA 12.4, so the host replays command buffers and decides their branches.`]
      : []),
    ...(description.KERNEL_EXEC_TIMEOUT
      ? ['This GPU has a watchdog: a kernel that runs for several seconds loses the device.']
      : []),
  ];
}

export function infoOf(card: Card): DeviceInfo {
  const { description: it } = card;
  const f32Lanes = capabilityOf(it) <= 80 ? 64 : 128;
  return {
    backend: 'cuda',
    engine: 'cuda',
    name: it.name,
    limits: {
      memoryBytes: it.memoryBytes,
      maxBufferBytes: it.memoryBytes,
      // So many fit in the 4,096 bytes of parameters that every driver takes.
      maxBuffers: 256,
      maxGroupThreads: it.MAX_THREADS_PER_BLOCK,
      maxGroupSize: [it.MAX_BLOCK_DIM_X, it.MAX_BLOCK_DIM_Y, it.MAX_BLOCK_DIM_Z],
      maxGroupCount: [it.MAX_GRID_DIM_X, it.MAX_GRID_DIM_Y, it.MAX_GRID_DIM_Z],
      maxSharedBytes: it.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
      // The driver sets a kernel's local memory aside for every thread that the card can hold.
      maxLocalBytes: 2 ** 16,
    },
    features: { f64: true, subgroups: true, timestamps: true },
    computeUnits: it.MULTIPROCESSOR_COUNT,
    peakFlops: 2 * f32Lanes * it.MULTIPROCESSOR_COUNT * it.CLOCK_RATE * 1000,
    vectorWidths: [1],
    subgroupSize: WARP_SIZE,
    matrixUnits: [],
    types: {
      f32: 'native',
      f64: 'native',
      i32: 'native',
      u32: 'native',
      u8: 'native',
      i8: 'native',
      f16: 'native',
    },
    notes: notesOn(card),
  };
}
