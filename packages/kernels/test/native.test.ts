import { cpuBackend } from '@lanewise/backend-cpu';
import { allCases } from './cases/all.js';
import { openTarget } from './cases/target.js';

allCases(openTarget(await cpuBackend({ engine: 'native' })));
