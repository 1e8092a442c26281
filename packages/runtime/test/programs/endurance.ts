// A million launches and allocations, with the heap measured after the first tenth and at the end.
import { i32 } from '@lanewise/core';
import { bump } from '../kernels.js';
import { openMock, turn } from '../mock-backend.js';

const { device, backend } = openMock();
backend.submit = () => Promise.resolve({});
const streams = [device, device.createStream()];

async function heapAfter(launches: number) {
  for (let i = 0; i < launches; i++) {
    const out = device.alloc(i32, 1 + (i % 500));
    streams[i % 2]!.launch(bump, { k: i, out }, { threads: [1] });
    out.dispose();
    if (i % 1000 === 999) await Promise.all(streams.map((stream) => stream.sync()));
  }
  await turn();
  globalThis.gc!();
  return process.memoryUsage().heapUsed;
}

const early = await heapAfter(100_000);
console.log(JSON.stringify({ growth: (await heapAfter(900_000)) - early, ...device.memoryUsage() }));
