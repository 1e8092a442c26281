import { emulateShuffles, expandSubgroups, kernelIR, optimize, verify } from '@lanewise/core/compiler';
import { expect, test } from 'vitest';
import { EVERY_KERNEL } from './every-kernel.js';

test.for(EVERY_KERNEL)('$name compiles to valid IR with no device', (kernel) => {
  const ir = kernelIR(kernel);
  expect(() => [ir, optimize(emulateShuffles(expandSubgroups(ir, 32), 32))].forEach(verify)).not.toThrow();
});
