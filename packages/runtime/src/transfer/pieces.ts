import type { LanewiseError } from '@lanewise/core';
import type { DeviceContext } from '../context.js';
import { partOf, type View } from '../memory/view.js';
import type { Gate } from '../scheduling/gate.js';
import { ONLY_OVERWRITES, ONLY_READS, Task, type Settle } from '../scheduling/task.js';
import type { Timeline } from '../scheduling/timeline.js';
import { noteRepeat } from '../scheduling/unseen.js';
import { bytesOf, type RawArray } from './host-data.js';
import { piecesOf, type Runs } from './layout.js';

export interface Transfer {
  readonly direction: 'read' | 'write';
  readonly view: View;
  readonly runs: Runs;
  /** Packed. The backend uses it in place, so it must be left alone until the transfer is over. */
  readonly host: RawArray;
  readonly gate?: Gate;
  /** Called once, when every piece is over, with the first failure among them. */
  readonly settle?: Settle | undefined;
}

/** Enqueues one command for each run of a transfer. */
export function enqueuePieces(context: DeviceContext, timeline: Timeline, transfer: Transfer): void {
  const { direction, view, runs, host, gate, settle } = transfer;
  const pieces = piecesOf(runs, host.BYTES_PER_ELEMENT);
  let left = pieces.length;
  let first: LanewiseError | undefined;
  if (left === 0) settle?.(undefined);
  const settlePiece: Settle = (error) => {
    first ??= error;
    if (error) noteRepeat(first!, error);
    if (--left === 0) settle!(first);
  };
  for (const { deviceOffset, hostOffset, bytes } of pieces) {
    const part = partOf(view, deviceOffset, bytes);
    const data = bytesOf(host, hostOffset, bytes);
    const task =
      direction === 'read'
        ? new Task(timeline, { kind: 'read', source: part.binding, target: data }, [part], ONLY_READS)
        : new Task(timeline, { kind: 'write', source: data, target: part.binding }, [part], ONLY_OVERWRITES);
    task.gate = gate;
    if (settle) task.settle = settlePiece;
    context.enqueue(task);
  }
}

/** Fills `host`, and then gives the first failure, if there was one. */
export function fetchPieces(
  context: DeviceContext,
  timeline: Timeline,
  view: View,
  runs: Runs,
  host: RawArray,
): Promise<LanewiseError | undefined> {
  return new Promise((settle) =>
    enqueuePieces(context, timeline, { direction: 'read', view, runs, host, settle }),
  );
}
