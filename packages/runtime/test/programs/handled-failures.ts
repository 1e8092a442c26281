// Handles many failures on one stream, and counts those that are still in memory.
import { i32, LanewiseError } from '@lanewise/core';
import { openMock, turn } from '../mock-backend.js';

const { device } = openMock({
  fail: ({ kind }) => (kind === 'fill' ? new LanewiseError('data-race', 'x') : undefined),
});
const buffer = device.alloc(i32, 1);
const errors: WeakRef<object>[] = [];
for (let request = 0; request < 100; request++) {
  device.write(buffer, [0]);
  device.fill(buffer, 1);
  await device.sync().catch((error: object) => errors.push(new WeakRef(error)));
}
await turn();
globalThis.gc!();
// The latest is still the buffer's poison.
console.log(JSON.stringify({ kept: errors.slice(0, -1).filter((error) => error.deref()).length }));
await device.dispose();
