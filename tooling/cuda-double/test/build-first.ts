import { nvrtc } from '@lanewise/real-parts';
import { buildDouble } from '../src/build.js';

/** Runs before the tests, or each of the first files to need the double would build it too. */
export default async function buildFirst() {
  if (nvrtc.found) await buildDouble(nvrtc.found.include);
}
