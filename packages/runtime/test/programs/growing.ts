// Takes a device to a new height with blocks that hold no data, and measures what that costs the host.
import { u8 } from '@lanewise/core';
import { openMock } from '../mock-backend.js';

const { device, backend } = openMock();
const block = backend.allocate(256);
backend.allocate = () => block;
const before = process.memoryUsage().arrayBuffers;
device.alloc(u8, 2 ** 27);
console.log(JSON.stringify({ hostBytes: process.memoryUsage().arrayBuffers - before }));
