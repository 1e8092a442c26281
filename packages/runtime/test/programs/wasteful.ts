// Drops 16 GiB of buffers, while it makes too few objects for the collector to start by itself.
import { setTimeout } from 'node:timers/promises';
import { u8 } from '@lanewise/core';
import { openMock } from '../mock-backend.js';

const { device } = openMock();
for (let pass = 0; pass < 2048; pass++) {
  device.alloc(u8, 2 ** 23);
  if (pass % 2 === 0) await setTimeout(1);
}
console.log(JSON.stringify(device.memoryUsage()));
