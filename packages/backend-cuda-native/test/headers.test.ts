import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { expect, test } from 'vitest';
import { STATUSES } from '../src/failures.js';

const read = (path: string) => readFileSync(join(import.meta.dirname, path), 'utf8');
const INCLUDE = /#include "(.*)"/g;
const inlined = read('headers.cc').replaceAll(INCLUDE, (_, name) =>
  read(`../addon/${name}`).replaceAll(INCLUDE, ''),
);

describeWith(nvrtc, "NVIDIA's headers", ({ include }) => {
  const errorsIn = (input: string) => {
    const args = ['-std=c++17', '-w', '-fsyntax-only', '-isystem', include, '-x', 'c++', '-'];
    const { status, stderr } = spawnSync('c++', args, { input, encoding: 'utf8' });
    return status === 0 ? undefined : stderr;
  };

  test('agree with every signature and number that the addon declares', () => {
    expect(errorsIn(inlined)).toBeUndefined();
  });

  test('agree with every status that has an explanation', () => {
    const claims = Object.entries(STATUSES).map(
      ([name, [status]]) => `static_assert(CUDA_ERROR_${name} == ${status});`,
    );
    expect(errorsIn(['#include <cuda.h>', ...claims].join('\n'))).toBeUndefined();
  });

  test.each([
    ['cuMemAlloc, 3020, Address*, size_t', 'cuMemAlloc, 3020, Address*, unsigned', 'cuMemAlloc'],
    ['X(cuMemFree, 3020', 'X(cuMemFree, 2000', 'cuMemFree'],
    ['void* unused[4]', 'void* unused[3]', 'copy.target.device'],
    ['CLOCK_RATE, 13', 'CLOCK_RATE, 14', 'CLOCK_RATE'],
    ['CU_EVENT_BLOCKING_SYNC, 1', 'CU_EVENT_BLOCKING_SYNC, 4', 'CU_EVENT_BLOCKING_SYNC'],
    ['nvrtcVersion, Result, int*, int*', 'nvrtcVersion, Result, int*', 'nvrtcVersion'],
  ])('refuse %s written as %s', (right, wrong, name) => {
    expect(errorsIn(inlined.replace(right, wrong))).toContain(name);
  });
});
