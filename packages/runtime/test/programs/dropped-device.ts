// Drops two devices whose work has failed, and has handled one of the failures.
import { i32, LanewiseError } from '@lanewise/core';
import { openMock, turn } from '../mock-backend.js';

async function fail(message: string) {
  // An error that is made inside `submit` has the device's own objects in its frames.
  const { device } = openMock({ pace: 'now', fail: () => new LanewiseError('data-race', message) });
  const buffer = device.upload([1], i32);
  await (message === 'handled' ? buffer.read().catch(() => {}) : device.recordEvent().sync());
}

const printed: string[] = [];
const { error } = console;
console.error = (text: string) => printed.push(text);
await fail('handled');
await fail('unseen');
for (let round = 0; round < 50 && printed.length === 0; round++) {
  globalThis.gc!();
  await turn();
}
console.error = error;
console.log(JSON.stringify({ printed }));
