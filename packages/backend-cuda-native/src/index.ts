export { countCudaDevices, cudaBackend } from './cuda-backend.js';
export { emitCuda } from './emit.js';
export type { CudaOptions } from './options.js';
