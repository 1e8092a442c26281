import type { Kernel } from '@lanewise/core';
import { ATOMIC_CASES } from './cases/atomics.js';
import { BARRIER_CASES } from './cases/barriers.js';
import { ELEMENT_CASES } from './cases/elements.js';
import { BIGINT_KERNELS } from './cases/bigints.js';
import * as everyday from './cases/everyday-kernels.js';
import * as failing from './cases/failing-kernels.js';
import { LANGUAGE_CASES } from './cases/language.js';
import { MEMORY_CASES } from './cases/memory.js';
import { MISTAKE_CASES } from './cases/mistakes.js';
import { NUMERIC_CASES } from './cases/numerics.js';
import { SUBGROUP_CASES } from './cases/subgroups.js';

/** Every valid kernel that the suite launches, for testing a code generator where there is no device. */
export const EVERY_KERNEL: readonly Kernel[] = [
  ...[
    LANGUAGE_CASES,
    NUMERIC_CASES,
    ELEMENT_CASES,
    BARRIER_CASES,
    ATOMIC_CASES,
    SUBGROUP_CASES,
    MEMORY_CASES,
    MISTAKE_CASES,
  ]
    .flat()
    .map(({ kernel }) => kernel),
  ...Object.values(BIGINT_KERNELS),
  ...Object.values(everyday),
  ...Object.values(failing),
];
