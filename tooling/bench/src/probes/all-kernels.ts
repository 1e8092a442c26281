/** Run as a new process: prints how long it takes to open a device and have the benchmark's kernels ready on it. */
import { WORKLOADS } from '../catalogue.js';
import { openSubject, type LanewiseSettings } from '../peers/lanewise.js';
import type { Readiness } from '../probes.js';
import { PROGRAMS } from '../programs/catalogue.js';

const settings = JSON.parse(process.argv[2]!) as LanewiseSettings;
const names = process.argv.slice(3);
const kernels = new Set(
  [...PROGRAMS, ...WORKLOADS]
    .filter(({ kernel }) => names.includes(kernel.name))
    .flatMap((job) => ('kernels' in job ? job.kernels : job.kernel)),
);

const start = performance.now();
await using device = await openSubject(settings);
await Promise.all([...kernels].map((kernel) => device.prepare(kernel, { mode: settings.mode })));
const readiness: Readiness = { kernels: kernels.size, readyMs: performance.now() - start };
console.log(JSON.stringify(readiness));
