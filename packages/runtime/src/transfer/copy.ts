import { describeFound } from '@lanewise/core/compiler';
import type { DeviceBuffer } from '../buffer.js';
import { BufferHandle, viewOf } from '../buffer-handle.js';
import type { DeviceContext } from '../context.js';
import { invalid } from '../failures.js';
import { relate, type View } from '../memory/view.js';
import { nothingToDo, type StreamOperation } from '../operation.js';
import { Gate } from '../scheduling/gate.js';
import { ONLY_OVERWRITES, OVERWRITES, READS, Task } from '../scheduling/task.js';
import type { Timeline } from '../scheduling/timeline.js';
import { newRawArray } from './host-data.js';
import { hold } from './in-place.js';
import { contiguous } from './layout.js';
import { enqueuePieces } from './pieces.js';

const COPY_ACCESS = [READS, OVERWRITES];

interface End {
  readonly context: DeviceContext;
  readonly timeline: Timeline;
  readonly view: View;
}

function copyFromPeer(from: End, to: End): void {
  const [source, target] = [from.view.binding, to.view.binding];
  const task = new Task(
    to.timeline,
    { kind: 'copy', source, target, peer: from.context.backend },
    [to.view],
    ONLY_OVERWRITES,
  );
  const written = new Gate();
  const release = hold(from.context, from.timeline, from.view, (error) => written.open(error));
  task.gate = written;
  task.settle = () => release.open();
  to.context.enqueue(task);
}

function copyThroughHost(from: End, to: End, { type, length }: DeviceBuffer): void {
  to.context.admitWrite();
  const shared = { runs: contiguous(length), host: newRawArray(type.name, length) };
  const fetched = new Gate();
  enqueuePieces(from.context, from.timeline, {
    ...shared,
    direction: 'read',
    view: from.view,
    settle: (error) => fetched.open(error),
  });
  enqueuePieces(to.context, to.timeline, { ...shared, direction: 'write', view: to.view, gate: fetched });
}

function checkAlike(source: DeviceBuffer, target: DeviceBuffer): void {
  if (source.type.name === target.type.name && source.length === target.length) return;
  throw invalid(
    `A copy needs buffers of one type and length, but goes from ${describeFound(source)} to ${describeFound(target)}. Match them with subarray() or view().`,
  );
}

/** A copy within one device. */
export function copyOperation(
  context: DeviceContext,
  source: DeviceBuffer,
  target: DeviceBuffer,
): StreamOperation {
  const from = viewOf(source, 'The source of a copy', context);
  const to = viewOf(target, 'The target of a copy', context);
  checkAlike(source, target);
  const relation = relate(from, to);
  if (relation === 'overlapping') {
    throw invalid(
      `The source of a copy (bytes ${from.start} to ${from.end}) partly overlaps its target (bytes ${to.start} to ${to.end}). Copy through a third buffer.`,
    );
  }
  if (relation === 'identical' || source.length === 0) return nothingToDo('copy');
  const command = { kind: 'copy', source: from.binding, target: to.binding } as const;
  return { name: 'copy', command, views: [from, to], access: COPY_ACCESS, variant: undefined };
}

export function enqueueCopy(
  context: DeviceContext,
  timeline: Timeline,
  source: DeviceBuffer,
  target: DeviceBuffer,
): void {
  const endOf = (buffer: DeviceBuffer, role: string): End => {
    const view = viewOf(buffer, role);
    const owner = BufferHandle.contextOf(buffer);
    if (owner === context) return { context, timeline, view };
    owner.admit();
    return { context: owner, timeline: owner.timelineToRead(view), view };
  };
  const from = endOf(source, 'The source of a copy');
  const to = endOf(target, 'The target of a copy');
  if (from.context !== context && to.context !== context) {
    throw invalid(
      "Neither buffer of this copy belongs to the device that it was given to. Use the source's device or the target's.",
    );
  }
  if (from.context === to.context) return context.perform(timeline, copyOperation(context, source, target));
  checkAlike(source, target);
  if (source.length === 0) return;
  if (to.context.backend.canCopyFrom?.(from.context.backend)) copyFromPeer(from, to);
  else copyThroughHost(from, to, source);
}
