/** The interpreter needs no compiler, and fails a launch that goes out of bounds, races or overflows. */
import { cpuBackend } from '@lanewise/backend-cpu';
import { createDevice } from '@lanewise/runtime';
import { afterAll, afterEach, expect } from 'vitest';
import { testFusion, testGradients, testTraining, testValues } from './cases/checks.js';
import { testNumerics } from './cases/numerics.js';

const backend = await cpuBackend({ engine: 'check' });
// As few as WebGPU has.
Object.assign(backend.info, { limits: { ...backend.info.limits, maxBuffers: 8 } });
const device = createDevice(backend);
afterEach(() => expect(device.memoryUsage().bytesInUse).toBe(0));
afterAll(() => device.dispose());

testValues(device);
testGradients(device);
testNumerics(device);
testTraining(device);
testFusion(device, 100);
