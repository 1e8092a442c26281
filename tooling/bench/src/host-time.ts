import { performance } from 'node:perf_hooks';
import { TIMED_RUNS, WARM_UPS } from './peer.js';
import { openSubject, uploadProblem, type LanewiseSettings } from './peers/lanewise.js';
import { median } from './statistics.js';
import type { Size } from './workload.js';
import { launchChain } from './workloads/launch-chain.js';

/**
 * The microseconds for which each launch keeps the JavaScript thread busy. That counts the call, the submission
 * and the completion, and leaves out the wait for the device.
 */
export async function measureHostTime(settings: LanewiseSettings, size: Size): Promise<number> {
  await using device = await openSubject(settings);
  const problem = launchChain.problem(size);
  using resident = uploadProblem(device, launchChain, problem, settings.mode);
  const milliseconds: number[] = [];
  for (let i = 0; i < WARM_UPS + TIMED_RUNS; i++) {
    const before = performance.eventLoopUtilization();
    await resident.run();
    milliseconds.push(performance.eventLoopUtilization(before).active);
  }
  return (1000 * median(milliseconds.slice(WARM_UPS))) / problem.launches!;
}
