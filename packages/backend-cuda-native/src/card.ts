import { loadAddon, type CardDescription, type Context, type DriverDescription, type Gpu } from './addon.js';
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
export function capabilityOf(card: CardDescription): number {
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
