/** Run as a new process: prints how long a small kernel takes from its definition to its result. */
import { f32, input, kernel, output } from 'lanewise';
import { openSubject, type LanewiseSettings } from '../peers/lanewise.js';
import type { FirstLaunch } from '../probes.js';

const settings = JSON.parse(process.argv[2]!) as LanewiseSettings;
// Another factor makes a kernel that the cache does not have.
const factor = Number(process.argv[3] ?? 1);
const start = performance.now();
const device = await openSubject(settings);
const opened = performance.now();

const saxpy = kernel(
  { name: 'saxpy', args: { a: f32, x: input(f32), y: output(f32) }, workgroup: [256], uses: { factor } },
  ({ a, x, y }, { globalId, factor }) => {
    y[globalId.x]! += a * factor * x[globalId.x]!;
  },
);
const x = device.upload(new Float32Array([1, 2, 3]));
const y = device.alloc(f32, 3);
device.launch(saxpy, { a: 2 / factor, x, y }, { threads: [3], mode: settings.mode });
const result = await y.read();
const times: FirstLaunch = { openMs: opened - start, launchMs: performance.now() - opened };

if (result.join() !== '2,4,6') throw new Error(`saxpy gave ${result.join()}, not 2,4,6`);
console.log(JSON.stringify(times));
