/** What `@lanewise/command-buffer` of the same version builds on. It is no part of the public API. */
export { BufferHandle, checkLength, checkType, describeValue, viewOf } from './buffer-handle.js';
export type { DeviceContext } from './context.js';
export { checkOptions, invalid, isThenable } from './failures.js';
export { Executable, type Recorded } from './graph/executable.js';
export { Holdings } from './graph/holdings.js';
export { launchOperation } from './launch/launch.js';
export { MAX_COUNT } from './launch/size.js';
export type { Allocation } from './memory/allocation.js';
export { createView, partOf, type View } from './memory/view.js';
export { nothingToDo, type Operation } from './operation.js';
export { replacesUnseen } from './scheduling/dependencies.js';
export { ONLY_OVERWRITES, ONLY_READS, WRITES } from './scheduling/task.js';
export { StreamHandle } from './stream.js';
export { copyOperation } from './transfer/copy.js';
export { fillOperation } from './transfer/fill.js';
