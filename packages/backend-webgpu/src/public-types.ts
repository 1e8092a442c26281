import type { Backend } from '@lanewise/runtime';

/** A WebGPU type where the program has them, from the DOM library or `@webgpu/types`. Nobody needs them to compile. */
type WebGpu<Name extends string> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : object;

export interface WebGpuOptions {
  /** A device to adopt, with its own limits and features. Disposing the backend does not destroy it. */
  readonly gpuDevice?: WebGpu<'GPUDevice'> | undefined;
  /** Chooses between a machine's adapters. The default is `high-performance`. */
  readonly powerPreference?: 'high-performance' | 'low-power' | undefined;
}

export interface WebGpuBackend extends Backend {
  readonly gpuDevice: WebGpu<'GPUDevice'>;
  /** The adapter runs on the processor, where the CPU backend is faster. */
  readonly isSoftware: boolean;
}

/** What `buffer.native()` gives. `offset` and `size` are in bytes. */
export interface GpuRegion {
  readonly device: WebGpu<'GPUDevice'>;
  readonly buffer: WebGpu<'GPUBuffer'>;
  readonly offset: number;
  readonly size: number;
}
