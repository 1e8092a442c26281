/** Runs one job. The page then ends this worker, and with it all that the program started. */
import type { Job, Timing } from '../protocol.js';
import { redirectConsole } from './console.js';
import { PageLink } from './page-link.js';
import { problemOf } from './problem.js';
import { Run } from './run.js';
import { Script } from './script.js';
import { seedRandom } from './seeded-random.js';

/** The sandbox passes it in. */
declare const port: MessagePort;

/** A first run is cold, so a comparison takes the best of a few, where they are short. */
const MAX_ROUNDS = 3;
const ROUNDS_MS = 1000;

const page = new PageLink(port);
let script: Script | undefined;
let run: Run | undefined;

async function show(job: Job): Promise<Timing> {
  run = new Run(script!, job, page);
  let timing: Timing;
  try {
    timing = await run.start();
    run.checkKernels();
  } finally {
    page.tell({ type: 'inspected', inspection: run.inspect() });
  }
  if (!run.drawFrame) return timing;
  page.tell({ type: 'animating', timing });
  for (let frame = 1; ; frame++) {
    await page.ask({ type: 'frame' });
    await run.drawFrame(frame);
    await run.settle();
  }
}

async function compare(job: Job): Promise<Timing> {
  const timings: Timing[] = [];
  const deadline = performance.now() + ROUNDS_MS;
  do {
    await run?.close();
    seedRandom();
    run = new Run(script!, job, page);
    timings.push(await run.start());
  } while (timings.length < MAX_ROUNDS && performance.now() < deadline);
  return { ...timings[0]!, kernelMs: Math.min(...timings.map(({ kernelMs }) => kernelMs)) };
}

async function work(job: Job): Promise<void> {
  const fail = (error: unknown): void =>
    page.tell({ type: 'failed', problem: problemOf(error, job.code, script, run?.definitions) });
  addEventListener('error', (event) => {
    event.preventDefault();
    fail(event.error);
  });
  addEventListener('unhandledrejection', (event) => {
    event.preventDefault();
    fail(event.reason);
  });
  redirectConsole((text) => page.tell({ type: 'log', text }));
  // V8 keeps ten frames, and the program's own may lie under more of Lanewise's.
  Object.assign(Error, { stackTraceLimit: 100 });
  try {
    script = new Script(job.code);
    const timing = await (job.purpose === 'show' ? show(job) : compare(job));
    // A promise that the program rejected and left is reported in a later task.
    setTimeout(() => setTimeout(() => page.tell({ type: 'finished', timing })));
  } catch (error) {
    fail(error);
  }
}

void page.job.then(work);
