import { checkBackendOptions, type OptionRules } from '@lanewise/runtime/kit';

export interface CudaOptions {
  /** Which GPU to open, as the driver counts them. The default is 0. */
  readonly index?: number | undefined;
  /** NVRTC's library, or its folder. With this, nothing else is searched. */
  readonly nvrtc?: string | undefined;
  /** The driver's library. The default is `libcuda.so.1` on the loader's path, or `nvcuda.dll` on Windows. */
  readonly driver?: string | undefined;
}

const isPath = (value: unknown): boolean => typeof value === 'string' && /^[^\0]+$/.test(value);

const RULES: OptionRules<CudaOptions> = {
  index: ['an integer from 0', (value) => Number.isInteger(value) && (value as number) >= 0],
  nvrtc: ["the path of NVRTC's library or of its folder", isPath],
  driver: ["the path of the driver's library", isPath],
};

export function checkCudaOptions(options: unknown): asserts options is CudaOptions {
  checkBackendOptions('CUDA', options, RULES);
}
