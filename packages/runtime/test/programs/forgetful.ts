// Drops buffers, a kernel and failed work without a word, and then just ends.
import { i32, kernel, LanewiseError, output } from '@lanewise/core';
import { bump } from '../kernels.js';
import { openMock, turn } from '../mock-backend.js';

const { device, backend } = openMock({
  fail: (command) =>
    'scalars' in command && command.scalars[0] === 13 ? new LanewiseError('data-race', 'boom') : undefined,
});

function forget() {
  const dropped = kernel({ args: { out: output(i32) } }, ({ out }) => {
    out[0] = 7;
  });
  const buffers = Array.from({ length: 100 }, () => device.alloc(i32, 4));
  device.launch(dropped, { out: buffers[0]! }, { threads: [1] });
  return buffers[0]!.subarray(0, 2);
}

const kept = forget();
await device.sync();
for (
  let round = 0;
  round < 50 && (device.memoryUsage().allocations > 1 || backend.programs.size > 0);
  round++
) {
  globalThis.gc!();
  await turn();
}
const { allocations } = device.memoryUsage();
console.log(JSON.stringify({ allocations, programs: backend.programs.size, kept: [...(await kept.read())] }));

device.launch(bump, { k: 13, out: kept }, { threads: [1] });
void kept.read();
void kept.peek(() => 0);
void device.readAll([kept]);
void device.endProfile(device.startProfile());
void device.profile(() => device.launch(bump, { k: 13, out: kept }, { threads: [1] }));
void device.sync();
void openMock({ compile: () => Promise.reject(new Error('no cc')) }).device.prepare(bump);
