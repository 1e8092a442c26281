import type { ElementType } from '@lanewise/core';
import { finish } from '@lanewise/core/stepwise';
import type { DeviceContext } from '../context.js';
import { callBackend } from '../failures.js';
import { inSlices } from '../launch/slices.js';
import { lengthOf, type View } from '../memory/view.js';
import { Gate } from '../scheduling/gate.js';
import type { Settle } from '../scheduling/task.js';
import type { Timeline } from '../scheduling/timeline.js';
import { copyElements, newRawArray, type RawArray } from './host-data.js';
import { isLong } from './host-work.js';
import { copyDirectly, suitsDirectCopy } from './in-place.js';
import { contiguous, MAX_PIECE_BYTES, prefersExtent, repack, type Runs } from './layout.js';
import { enqueuePieces } from './pieces.js';
import { Staging } from './staging.js';

export interface Write {
  readonly view: View;
  readonly type: ElementType;
  readonly runs: Runs;
  readonly raw: RawArray;
  /** Who else can reach `raw`. A user's array may change after the call, so it is copied. */
  readonly owner: 'nobody' | 'user' | Staging;
}

/** Memory that no queued work uses can be written at once: nothing can tell that from its turn in the stream. */
function writeInPlace(context: DeviceContext, timeline: Timeline, { view, raw }: Write): void {
  const { backend } = context;
  callBackend('write a buffer', () =>
    finish(copyDirectly(view, raw, MAX_PIECE_BYTES, backend.writeNow!.bind(backend))),
  );
  timeline.failures.dropSeen();
  view.allocation.owesZeros = false;
  view.allocation.history.lastWriter = timeline;
  view.allocation.poison?.clear(view.start, view.end);
}

function canWriteInPlace(
  context: DeviceContext,
  timeline: Timeline,
  { view, type, runs, owner }: Write,
): boolean {
  const { allocation, binding } = view;
  if (!context.backend.writeNow || owner !== 'user' || timeline.profiles) return false;
  if (runs.axes.length > 0 || runs.count !== lengthOf(view, type) || !suitsDirectCopy(view)) return false;
  if (allocation.slice.failure) return false;
  return allocation.history.isIdle && (!allocation.owesZeros || binding.bytes === allocation.bytes);
}

export function writeView(context: DeviceContext, timeline: Timeline, write: Write): void {
  const { view, type, runs, raw, owner } = write;
  if (runs.count === 0) return;
  if (canWriteInPlace(context, timeline, write)) return writeInPlace(context, timeline, write);
  const host = owner === 'user' ? newRawArray(type, raw.length) : raw;
  if (host !== raw) copyElements(raw, host);
  const extent = prefersExtent(runs, host.BYTES_PER_ELEMENT) ? newRawArray(type, runs.extent) : undefined;
  const endLoan = owner instanceof Staging ? Staging.lend(owner) : undefined;
  if (!extent)
    return enqueuePieces(context, timeline, { direction: 'write', view, runs, host, settle: endLoan });
  const whole = { view, runs: contiguous(runs.extent, runs.offset), host: extent };
  const merged = new Gate();
  const merge: Settle = (error) => {
    const end = (): void => {
      endLoan?.();
      merged.open(error);
    };
    if (error || host.length !== runs.count) return end();
    const steps = repack(runs, extent, host, 'scatter');
    if (isLong(runs.count)) return void inSlices(steps).then(end);
    finish(steps);
    end();
  };
  // Where the runs have gaps, fetch all that they span, put them in, and send it back.
  if (runs.count === runs.extent) merge(undefined);
  else enqueuePieces(context, timeline, { ...whole, direction: 'read', settle: merge });
  enqueuePieces(context, timeline, { ...whole, direction: 'write', gate: merged });
}
