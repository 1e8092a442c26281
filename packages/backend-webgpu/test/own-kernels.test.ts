import { kernelIR, printIR } from '@lanewise/core/compiler';
import { expect, test } from 'vitest';
import { OWN_KERNELS } from '../src/own-kernels.js';

test.each(['fill', 'copy', 'gate', 'foldGrid'] as const)(
  '%s needs no doubles, which are slow to emulate and to compile',
  (name) => {
    expect(printIR(kernelIR(OWN_KERNELS[name]()))).not.toContain('f64');
  },
);
