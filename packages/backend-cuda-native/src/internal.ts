/** For this repository's benchmark and tests. Anything here may change in any release. */
export { openHandWritten } from './hand-written.js';
export type { HandWritten, HandWrittenArgument, HandWrittenKernel, HandWrittenStep } from './hand-written.js';
