/** The interpreter fails a launch that races, overflows or goes out of bounds. */
import { cpuBackend } from '@lanewise/backend-cpu';
import { describe } from 'vitest';
import { allCases } from './cases/all.js';
import { openTarget } from './cases/target.js';

describe.each([
  ['a GPU', 0],
  ['vector units', 4],
])('the variants for %s', async (_, vectorLanes) => {
  allCases(openTarget(await cpuBackend({ engine: 'check' }), { large: false, vectorLanes }));
});
