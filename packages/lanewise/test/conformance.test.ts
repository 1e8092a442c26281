import { describeBackend } from '@lanewise/conformance';
import { cpuBackend } from 'lanewise';

describeBackend('native', () => cpuBackend({ engine: 'native' }));
describeBackend('check', () => cpuBackend({ engine: 'check' }), { mistakes: 'reported' });
