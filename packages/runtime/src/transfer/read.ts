import type { ElementType } from '@lanewise/core';
import { ELEMENTS } from '@lanewise/core/compiler';
import type { HostArray, Layout } from '../buffer.js';
import type { DeviceContext } from '../context.js';
import { callBackend } from '../failures.js';
import type { View } from '../memory/view.js';
import type { Timeline } from '../scheduling/timeline.js';
import {
  checkHostArray,
  checkHostLength,
  checkStillThere,
  decode,
  newRawArray,
  type RawArray,
} from './host-data.js';
import { forEachPiece, suitsDirectCopy, whileHeld } from './in-place.js';
import { contiguous, prefersExtent, repack, runsOf, type Runs } from './layout.js';
import { enqueuePieces } from './pieces.js';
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
  const runs = runsOf(options.layout, view.binding.length, 'read');
  const staging = options.into instanceof Staging ? options.into : undefined;
  const into: unknown = staging ? staging.data : options.into;
  if (into !== undefined) {
    checkHostArray(ROLE, into, type);
    checkHostLength(ROLE, into.length, runs.count);
  }
  const { backend } = context;
  if (backend.readNow && into && !staging && !options.layout && type !== 'f16' && suitsDirectCopy(view)) {
    return whileHeld(context, timeline, view, () => {
      checkStillThere(into, runs.count);
      callBackend('read a buffer', () => forEachPiece(view, into, backend.readNow!.bind(backend)));
      return into;
    });
  }
  const inPlace = staging !== undefined && type !== 'f16';
  const packed = inPlace ? into! : newRawArray(type, runs.count);
  const extent = prefersExtent(runs, ELEMENTS[type].bytes) ? newRawArray(type, runs.extent) : undefined;
  const endLoan = staging && Staging.lend(staging);
  const fetch = (part: Runs, host: RawArray): Promise<Error | undefined> =>
    new Promise((settle) =>
      enqueuePieces(context, timeline, { direction: 'read', view, runs: part, host, settle }),
    );
  return (extent ? fetch(contiguous(runs.extent, runs.offset), extent) : fetch(runs, packed)).then(
    (error) => {
      endLoan?.();
      if (error) throw error;
      if (extent) repack(runs, extent, packed, 'gather');
      return inPlace ? into! : decode(packed, type, into);
    },
  );
}
