import type { ElementType } from '@lanewise/core';
import { inPieces, type Steps } from '@lanewise/core/stepwise';
import type { Region } from '../backend.js';
import type { HostArray } from '../buffer.js';
import type { DeviceContext } from '../context.js';
import { callBackend } from '../failures.js';
import { lengthOf, partOf, type View } from '../memory/view.js';
import { Gate } from '../scheduling/gate.js';
import { MAY_WRITE, ONLY_READS, READS, Task, type Access, type Settle } from '../scheduling/task.js';
import type { Timeline } from '../scheduling/timeline.js';
import {
  bytesOf,
  checkStillThere,
  decode,
  isConverted,
  newRawArray,
  rawArrayOver,
  unitsToDecode,
  type RawArray,
} from './host-data.js';
import { keepPlace, takeSteps } from './host-work.js';
import { contiguous, MAX_PIECE_BYTES } from './layout.js';
import { fetchPieces } from './pieces.js';

/** A direct copy runs on the JavaScript thread and out of turn, which pays only from this size. */
const MIN_DIRECT_BYTES = 2 ** 14;

export function suitsDirectCopy({ binding }: View): boolean {
  return binding.bytes >= MIN_DIRECT_BYTES;
}

/** Pairs all of a view with all of `host`, piece by piece. `host` may be a user's, and so vanish at a pause. */
export function copyDirectly(
  view: View,
  host: RawArray,
  pieceBytes: number,
  copy: (region: Region, bytes: Uint8Array) => void,
): Steps {
  const length = view.binding.bytes / host.BYTES_PER_ELEMENT;
  return inPieces(view.binding.bytes, pieceBytes, (start, end) => {
    checkStillThere(host, length);
    copy(partOf(view, start, end - start).binding, bytesOf(host, start, end - start));
  });
}

/**
 * Lends a view's memory to something outside the device's queues. `ready` is called when earlier work is done
 * with it, and later work that conflicts waits until the returned gate is opened.
 */
export function hold(
  context: DeviceContext,
  timeline: Timeline,
  view: View,
  ready: Settle,
  access: readonly Access[] = ONLY_READS,
): Gate {
  const start = new Task(timeline, undefined, [view], access);
  start.settle = ready;
  const end = new Task(timeline, undefined, [view], access);
  end.gate = new Gate();
  context.enqueue(start);
  context.enqueue(end);
  return end.gate;
}

/** Runs `use` during a hold, and outside the scheduler. */
function whileHeld<Result>(
  context: DeviceContext,
  timeline: Timeline,
  view: View,
  use: () => Result,
  access?: readonly Access[],
): Promise<Result> {
  let release: Gate;
  const ready = new Promise<Error | undefined>((resolve) => {
    release = hold(context, timeline, view, resolve, access);
  });
  return ready.then((error) => {
    try {
      if (error) throw error;
      return use();
    } finally {
      release.open();
    }
  });
}

export function peekView<Element extends ElementType, Result>(
  context: DeviceContext,
  timeline: Timeline,
  view: View,
  type: Element,
  inspect: (data: HostArray<Element>) => Result,
): Promise<Result> {
  const { backend } = context;
  const { bytes } = view.binding;
  if (
    backend.map &&
    !isConverted(type) &&
    bytes > 0 &&
    bytes <= (backend.maxMappedBytes ?? MAX_PIECE_BYTES)
  ) {
    return whileHeld(context, timeline, view, () => {
      const mapping = callBackend('map a buffer', () => backend.map!(view.binding));
      try {
        return inspect(rawArrayOver(type, mapping.bytes) as HostArray<Element>);
      } finally {
        mapping.unmap();
      }
    });
  }
  const host = newRawArray(type, lengthOf(view, type));
  const fetched = fetchPieces(context, timeline, view, contiguous(host.length), host);
  const units = unitsToDecode(host, type);
  function* inspecting(): Steps<[Result]> {
    const data = yield* decode(host, type);
    try {
      return [inspect(data as HostArray<Element>)];
    } finally {
      // The copy is emptied too, so that a program behaves alike on every backend.
      structuredClone(data.buffer, { transfer: [data.buffer as ArrayBuffer] });
    }
  }
  // In an array, a promise that `inspect` gives does not hold the stream up.
  return takeSteps(fetched, units, inspecting(), keepPlace(context, timeline, units)).then(
    ([result]) => result,
  );
}

export function exposeNative(context: DeviceContext, timeline: Timeline, view: View): Promise<unknown> {
  const { backend } = context;
  const resource = (): unknown => (backend.native ? backend.native(view.binding) : { ...view.binding });
  return whileHeld(context, timeline, view, resource, [READS | MAY_WRITE]);
}
