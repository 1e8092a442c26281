import type { Peer } from './peer.js';
import type { RaceResult } from './race.js';
import { median } from './statistics.js';
import { copyFigures, type Figure } from './targets.js';

/** Sets a workload that memory limits beside the device's own copy of as many bytes. */
export async function measureCopy(result: RaceResult, peers: readonly Peer[]): Promise<Figure[]> {
  const copier = peers.find((peer) => peer.timeCopy);
  if (!copier || !result.bytesMoved) return [];
  // A copy reads and writes each byte.
  return copyFigures(
    result,
    median(await copier.timeCopy!(4 * Math.round(result.bytesMoved / 8))),
    copier.name,
  );
}
