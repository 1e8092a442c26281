/** The check itself. It runs only as a bundle, in which the suite runner stands in for vitest. */
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { countCudaDevices } from '@lanewise/backend-cuda-native';
import { identify, type LanewiseSettings } from '@lanewise/bench';
import { cardsShownIn, gapIn } from './coverage.js';
import { runJob } from './jobs.js';
import type { Gpu, Task } from './messages.js';
import { faultsIn, reportOn } from './report.js';
import { SUITE_NAMES } from './suites.js';
import { supervise } from './supervise.js';

const USAGE = `Options:
  --backend NAME   only cuda, or only webgpu
  --seconds N      the time for everything (default: 450)
  --everything     give a software adapter or the test double all that a real GPU gets
  --bundle [FILE]  in a checkout: write an archive that runs the check on another host`;

async function findGpus(backend: string | undefined, cudaCards: number, everything: boolean): Promise<Gpu[]> {
  // Where there is none, the attempt to open the first gives the reason.
  const cards = backend === 'webgpu' ? 0 : cudaCards || 1;
  const candidates: LanewiseSettings[] = [
    ...Array.from({ length: cards }, (_, index) => ({ engine: 'cuda', index, mode: 'checked' }) as const),
    ...(backend === 'cuda' ? [] : [{ engine: 'webgpu', mode: 'checked' } as const]),
  ];
  const gpus: Gpu[] = [];
  for (const settings of candidates) {
    try {
      const hardware = await identify(settings);
      gpus.push({ settings, hardware, isSampled: !everything && hardware.kind !== 'real GPU' });
    } catch (error) {
      console.log(`${settings.engine} is not checked. ${(error as Error).message}\n`);
    }
  }
  return gpus;
}

/** Every GPU runs every suite at once. Then one of each model runs the benchmark, alone. */
async function check(gpus: readonly Gpu[], seconds: number): Promise<boolean> {
  const program = fileURLToPath(import.meta.url);
  const suites = await Promise.all(
    gpus.map((gpu) =>
      Promise.all(SUITE_NAMES.map((job) => supervise(program, { ...gpu, job }, seconds / 2))),
    ),
  );
  const modelOf = ({ settings, hardware }: Gpu): string => `${settings.engine} ${hardware.name}`;
  const untimed = new Set(gpus.map(modelOf));
  let passed = true;
  for (const [index, gpu] of gpus.entries()) {
    const messages = suites[index]!.flat();
    const share = Math.max(seconds - process.uptime(), 1) / untimed.size;
    if (untimed.delete(modelOf(gpu)))
      messages.push(...(await supervise(program, { ...gpu, job: 'benchmark' }, share)));
    console.log(`${reportOn(gpu, messages).join('\n')}\n`);
    passed &&= faultsIn(messages).length === 0;
  }
  return passed;
}

async function main(): Promise<void> {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const { values } = parseArgs({
    options: {
      backend: text,
      seconds: { ...text, default: '450' },
      task: text,
      everything: flag,
      help: flag,
    },
  });
  if (values.help) return console.log(USAGE);
  if (values.task) return runJob(JSON.parse(values.task) as Task, (message) => process.send!(message));
  if (![undefined, 'cuda', 'webgpu'].includes(values.backend) || !/^[1-9]\d{0,5}$/.test(values.seconds))
    throw new Error(USAGE);

  const cudaCards = values.backend === 'webgpu' ? 0 : await countCudaDevices().catch(() => 0);
  const gpus = await findGpus(values.backend, cudaCards, values.everything ?? false);
  const gap = gapIn(gpus, { cudaCards, ...cardsShownIn('/') }, values.backend);
  const kinds = gpus.map(({ hardware }) => hardware.kind);
  // Minutes on a software adapter could not change the verdict.
  if (gap && kinds.every((kind) => kind === 'software adapter')) throw new Error(gap);
  const passed = (await check(gpus, Number(values.seconds))) && !gap;
  const caveat = gap ?? (kinds.includes('real GPU') ? '' : 'No real GPU was checked.');
  console.log(
    `The check ${passed ? 'passed' : 'FAILED'} in ${process.uptime().toFixed(0)} s. ${caveat}`.trim(),
  );
  if (!passed) process.exitCode = 1;
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
