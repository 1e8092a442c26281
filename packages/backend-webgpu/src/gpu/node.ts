import { LanewiseError } from '@lanewise/core';
import { reasonOf } from '../failures.js';

/** A bundler must not follow this name: the package is optional, and loads a binary from beside itself. */
const DAWN = ['web', 'gpu'].join('');

/** Dawn crashes if its instance is collected before every object that came from it, so one serves the process. */
let dawn: GPU | undefined;

export async function findGpu(): Promise<GPU> {
  // Electron and Deno have their own.
  const own = (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu;
  if (own) return own;
  try {
    const { create } = (await import(/* webpackIgnore: true */ /* @vite-ignore */ DAWN)) as {
      create: (flags: string[]) => GPU;
    };
    return (dawn ??= create(['disable-dawn-features=timestamp_quantization']));
  } catch (cause) {
    throw new LanewiseError(
      'backend-unavailable',
      `WebGPU in Node needs the package "webgpu", which did not load: ${reasonOf(cause)}. Run \`npm install webgpu\`, or use backend: 'cpu'.`,
      { cause },
    );
  }
}
