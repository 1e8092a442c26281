import { describeBackend } from '@lanewise/conformance';
import { cpuBackend } from 'lanewise';

// A mode costs a second compilation. The tests of other targets run the remaining parts unchecked.
describeBackend('native', () => cpuBackend({ engine: 'native' }), {
  parts: ['elements', 'barriers', 'atomics', 'memory', 'streams', 'errors', 'commands'],
});
describeBackend('native', () => cpuBackend({ engine: 'native' }), {
  parts: ['language', 'numerics', 'subgroups'],
  modes: ['checked'],
});

describeBackend('check', () => cpuBackend({ engine: 'check' }), { mistakes: 'reported' });
