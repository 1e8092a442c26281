/** Disposes of a device whose every worker is in an endless loop. */
import { setTimeout } from 'node:timers/promises';
import { i32, kernel, openDevice, output, type Device, type LanewiseError } from 'lanewise';
import type { Engine } from './suite.js';

const ENDLESS = -1;
const THREADS = 4096;

const churn = kernel(
  { name: 'churn', args: { rounds: i32, data: output(i32) } },
  ({ rounds, data }, { globalId }) => {
    for (let round = 0; round !== rounds; round = (round + 1) & 0xfffffff)
      data[globalId.x] = (data[globalId.x]! * 3 + 1) & 0xffff;
  },
);

async function lastAfter(device: Device, rounds: number) {
  const data = device.alloc(i32, THREADS);
  device.launch(churn, { rounds, data }, { threads: [THREADS] });
  return (await data.read()).at(-1);
}

/** A worker that was only abandoned would keep a core busy for ever. */
async function untilIdle() {
  for (let isIdle = false; !isIdle;) {
    const before = process.cpuUsage();
    await setTimeout(500);
    isIdle = process.cpuUsage(before).user < 20_000;
  }
}

const { engine, freesCores } = JSON.parse(process.argv[2]!) as { engine: Engine; freesCores: boolean };
const options = { engine, threads: 2 };
const device = await openDevice({ ...options, disposeTimeout: 500 });
const before = await lastAfter(device, 3);
const endless = lastAfter(device, ENDLESS).catch(({ code }: LanewiseError) => code);
await device.dispose();
if (freesCores) await untilIdle();
const after = await lastAfter(await openDevice(options), 4);
console.log(`result ${JSON.stringify({ before, endless: await endless, after })}`);
// Bun would wait for the worker that it could not stop.
if (!freesCores) process.exit();
