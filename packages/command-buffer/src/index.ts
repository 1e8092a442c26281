export { createCommandBuffer, record } from './command-buffer.js';
export type * from './types.js';
