import { viewOf } from '../buffer-handle.js';
import type { DeviceBuffer, HostArray } from '../buffer.js';
import type { DeviceContext } from '../context.js';
import type { Timeline } from '../scheduling/timeline.js';
import { readView } from './read.js';

/** Checks all of the buffers before it reads any. */
export function readBuffers(
  context: DeviceContext,
  timeline: Timeline,
  buffers: readonly DeviceBuffer[],
  owner: string,
): Promise<HostArray[]> {
  const views = Array.from(buffers, (buffer, i) => viewOf(buffer, `Buffer ${i} of ${owner}`, context));
  return Promise.all(views.map((view, i) => readView(context, timeline, view, buffers[i]!.type.name, {})));
}
