import { describeBackend } from '@lanewise/conformance';
import { describeWith } from '@lanewise/real-parts/vitest';
import { emulatedBackend } from '../src/index.js';
import { NEEDS } from './needs.js';

// The other parts test an engine's queues and memory, and not its code.
const parts = ['language', 'numerics', 'elements', 'barriers', 'atomics', 'subgroups'] as const;

for (const name of ['avx512', 'neon'] as const) {
  describeWith(NEEDS[name], 'emulated', () =>
    describeBackend(name, () => emulatedBackend(name), { parts, modes: ['checked'] }),
  );
}
