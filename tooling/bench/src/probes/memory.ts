/** Run as a new process: prints the cost of an allocation, and resident memory over a long run. */
import { f32, i32, type Device } from 'lanewise';
import { timeRuns } from '../peer.js';
import { openSubject, type LanewiseSettings } from '../peers/lanewise.js';
import type { MemoryFigures } from '../probes.js';
import { median } from '../statistics.js';
import { launchChain } from '../workloads/launch-chain.js';

const BATCH = 10_000;

async function allocationNanoseconds(device: Device, liveCount: number): Promise<number> {
  const length = (i: number): number => 16 + ((i * 37) % 500);
  // Every other buffer is freed, so that the pool is as broken up as it can be.
  const all = Array.from({ length: 2 * liveCount }, (_, i) => device.alloc(f32, length(i)));
  const live = all.filter((_, i) => i % 2 === 0);
  for (let i = 1; i < all.length; i += 2) all[i]!.dispose();
  await device.sync();
  const milliseconds = await timeRuns(() => {
    for (let i = 0; i < 5 * BATCH; i++) device.alloc(f32, length(i)).dispose();
    return device.sync();
  });
  for (const buffer of live) buffer.dispose();
  return (median(milliseconds) * 1e6) / (5 * BATCH);
}

/** The median of ten samples, as the JavaScript heap swells and shrinks by megabytes on its own. */
async function residentBytesOverMillion(device: Device): Promise<number> {
  const samples: number[] = [];
  for (let done = BATCH; done <= 1_000_000; done += BATCH) {
    for (let i = 0; i < BATCH; i++) {
      const counts = device.alloc(i32, 64);
      device.launch(launchChain.kernel, { counts }, { threads: [64], mode: settings.mode });
      counts.dispose();
    }
    await device.sync();
    if (done % 100_000 > 0) continue;
    globalThis.gc?.();
    samples.push(process.memoryUsage.rss());
  }
  return median(samples);
}

const settings = JSON.parse(process.argv[2]!) as LanewiseSettings;
const device = await openSubject(settings);
const figures: MemoryFigures = {
  residentFirstMillion: await residentBytesOverMillion(device),
  residentSecondMillion: await residentBytesOverMillion(device),
  allocationNsFew: await allocationNanoseconds(device, 100),
  allocationNsMany: await allocationNanoseconds(device, 100_000),
};
console.log(JSON.stringify(figures));
