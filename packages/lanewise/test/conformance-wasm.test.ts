import { describeBackend } from '@lanewise/conformance';
import { cpuBackend } from 'lanewise';

describeBackend('wasm', () => cpuBackend({ engine: 'wasm' }));
