/** What the command buffers and tensor graphs of the same version build on. It is no part of the public API. */
export { BufferHandle, viewOf } from './buffer-handle.js';
export type { DeviceContext } from './context.js';
export { dotLabel } from './dot-label.js';
export { Executable, type Recorded } from './graph/executable.js';
export { Holdings } from './graph/holdings.js';
export { launchOperation } from './launch/launch.js';
export { presentSlice } from './launch/slices.js';
export type { Allocation } from './memory/allocation.js';
export type { Ticket } from './memory/collector.js';
export { createView, partOf, relate, type View } from './memory/view.js';
export { nothingToDo, type Operation } from './operation.js';
export { replacesUnseen } from './scheduling/dependencies.js';
export { ONLY_OVERWRITES, ONLY_READS, WRITES } from './scheduling/task.js';
export { StreamHandle } from './stream.js';
export { copyOperation } from './transfer/copy.js';
export { fillOperation } from './transfer/fill.js';
export { enqueueHostCall } from './transfer/host-call.js';
