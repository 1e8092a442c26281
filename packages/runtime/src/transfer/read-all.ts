import { viewOf } from '../buffer-handle.js';
import type { DeviceBuffer, HostArray } from '../buffer.js';
import type { DeviceContext } from '../context.js';
import type { Timeline } from '../scheduling/timeline.js';
import { noteRepeat } from '../scheduling/unseen.js';
import { readView } from './read.js';

/** Checks all of the buffers before it reads any. */
export function readBuffers(
  context: DeviceContext,
  timeline: Timeline,
  buffers: readonly DeviceBuffer[],
  owner: string,
): Promise<HostArray[]> {
  const views = Array.from(buffers, (buffer, i) => viewOf(buffer, `Buffer ${i} of ${owner}`, context));
  const reads = views.map((view, i) => readView(context, timeline, view, buffers[i]!.type.name, {}));
  return Promise.all(reads).catch(async (first: Error) => {
    for (const read of reads) await read.catch((error: Error) => noteRepeat(first, error));
    throw first;
  });
}
