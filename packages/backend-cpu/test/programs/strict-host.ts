import { cpuBackend } from '@lanewise/backend-cpu';
import { i32 } from '@lanewise/core';
import { createDevice } from '@lanewise/runtime';
import { loadAddon } from '../../src/native/addon.js';

const backend = await cpuBackend({ engine: 'native' });
const device = createDevice(backend);
const seen = await device.upload([1, 2, 3], i32).peek((data) => [...data]);

// Linux refuses one block that is larger than the machine, but not several that are never touched.
const GiB = 2 ** 30;
const machine = new (loadAddon().Machine)(1, false);
const blocks = Array.from({ length: 40 }, () => machine.allocate(GiB));
const huge = machine.allocate(33 * GiB);
if (huge !== undefined) machine.free(huge);

console.log(JSON.stringify({ seen, maps: backend.maxMappedBytes, holdsAll: !blocks.includes(undefined) }));
