import {
  emulateShuffles,
  expandSubgroups,
  kernelIR,
  optimize,
  settledIR,
  variantsOf,
  verify,
} from '@lanewise/core/compiler';
import { expect, test } from 'vitest';
import { EVERY_KERNEL } from './every-kernel.js';

test.for(EVERY_KERNEL)('$name compiles to valid IR with no device', (kernel) => {
  const ir = kernelIR(kernel);
  expect(() => [ir, optimize(emulateShuffles(expandSubgroups(ir, 32), 32))].forEach(verify)).not.toThrow();
});

test.for(EVERY_KERNEL)('$name reaches a backend as valid IR, with f64 or without', (kernel) => {
  for (const hasDoubles of settledIR(kernel).usesDoubles ? [true] : [true, false])
    expect(() => verify(variantsOf(kernel, { hasDoubles, subgroupSize: 32 }).usual)).not.toThrow();
});
