import type { ElementType } from '@lanewise/core';
import { ELEMENTS } from '@lanewise/core/compiler';
import type { Steps } from '@lanewise/core/stepwise';
import type { HostArray, Layout } from '../buffer.js';
import type { DeviceContext } from '../context.js';
import { callBackend } from '../failures.js';
import { lengthOf, type View } from '../memory/view.js';
import type { Gate } from '../scheduling/gate.js';
import type { Timeline } from '../scheduling/timeline.js';
import {
  checkHostArray,
  checkHostLength,
  decode,
  isConverted,
  newRawArray,
  unitsToDecode,
  type RawArray,
} from './host-data.js';
import { COPIED_BYTES_PER_STEP, keepPlace, takeSteps, unitsToCopy } from './host-work.js';
import { copyDirectly, hold, suitsDirectCopy } from './in-place.js';
import { contiguous, prefersExtent, repack, runsOf, type Runs } from './layout.js';
import { fetchPieces } from './pieces.js';
import { Staging } from './staging.js';

const ROLE = 'The array to read into';

/**
 * A command never targets a user's own array, which could be detached under it: it fills a new array or a
 * staging buffer.
 */
export function readView(
  context: DeviceContext,
  timeline: Timeline,
  view: View,
  type: ElementType,
  options: { readonly into?: unknown; readonly layout?: Layout | undefined },
): Promise<HostArray> {
  const runs = runsOf(options.layout, lengthOf(view, type), 'read');
  const staging = options.into instanceof Staging ? options.into : undefined;
  const into: unknown = staging ? staging.data : options.into;
  if (into !== undefined) {
    checkHostArray(ROLE, into, type);
    checkHostLength(ROLE, into.length, runs.count);
  }
  if (
    context.backend.readNow &&
    into &&
    !staging &&
    !options.layout &&
    !isConverted(type) &&
    suitsDirectCopy(view)
  )
    return readDirectly(context, timeline, view, into);
  const inPlace = staging !== undefined && !isConverted(type);
  const packed = inPlace ? into! : newRawArray(type, runs.count);
  const extent = prefersExtent(runs, ELEMENTS[type].bytes) ? newRawArray(type, runs.extent) : undefined;
  const endLoan = staging && Staging.lend(staging);
  const fetched = extent
    ? fetchPieces(context, timeline, view, contiguous(runs.extent, runs.offset), extent)
    : fetchPieces(context, timeline, view, runs, packed);
  const units = (extent ? runs.count : 0) + (inPlace ? 0 : unitsToDecode(packed, type, into));
  const gate = keepPlace(context, timeline, units);
  const outcome = takeSteps(fetched, units, unpack(runs, extent, packed, type, into), gate);
  return endLoan ? outcome.finally(endLoan) : outcome;
}

function* unpack(
  runs: Runs,
  extent: RawArray | undefined,
  packed: RawArray,
  type: ElementType,
  into: HostArray | undefined,
): Steps<HostArray> {
  if (extent) yield* repack(runs, extent, packed, 'gather');
  return packed === into ? into : yield* decode(packed, type, into);
}

function readDirectly(
  context: DeviceContext,
  timeline: Timeline,
  view: View,
  into: HostArray,
): Promise<HostArray> {
  let release!: Gate;
  const ready = new Promise<Error | undefined>((settle) => (release = hold(context, timeline, view, settle)));
  function* copying(): Steps<HostArray> {
    yield* copyDirectly(view, into, COPIED_BYTES_PER_STEP, (region, bytes) =>
      callBackend('read a buffer', () => context.backend.readNow!(region, bytes)),
    );
    return into;
  }
  return takeSteps(ready, unitsToCopy(view.binding.bytes), copying(), release);
}
