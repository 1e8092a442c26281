/** Keeps the pass of a test of known answers in the disk cache, for as long as nothing that it depends on changes. */
import { statSync } from 'node:fs';
import { release } from 'node:os';
import { DiskCache } from './disk-cache.js';

/** No install, build or update leaves a file's change time as it was. */
export function fileStamp(path: string): string {
  const { size, ctimeMs } = statSync(path);
  return `${path} ${size} ${ctimeMs}`;
}

function placeOfPass(keyOf: () => readonly string[]): { cache: DiskCache; key: string[] } | undefined {
  try {
    return { cache: new DiskCache(), key: [...keyOf(), release(), JSON.stringify(process.versions)] };
  } catch {
    // Without a key or a disk, each process runs the test.
    return undefined;
  }
}

/**
 * Calls `test`, unless an earlier process saw it pass on this release of the system and of Node. No failure is kept.
 * `keyOf` gives all else that a pass depends on. It throws where a version cannot be known, as a pass must not outlive that.
 */
export async function unlessPassedBefore<Failure>(
  keyOf: () => readonly string[],
  test: () => Promise<Failure | undefined>,
): Promise<Failure | undefined> {
  const place = placeOfPass(keyOf);
  if (place?.cache.read(place.key)) return undefined;
  const failure = await test();
  if (failure === undefined)
    await place?.cache.write(place.key, { bytes: Buffer.from(place.key.join('\n')), metadata: undefined });
  return failure;
}
