import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { forEachStatement, type KernelIR } from '@lanewise/core/compiler';
import type { Steps } from '@lanewise/core/stepwise';
import { inSlices } from '@lanewise/runtime/kit';
import { generateCode, type CodeOptions, type KernelCode } from '../code/generate.js';
import { usableCores } from './cpu-quota.js';
import type { Reply, Request } from './generator-worker.js';
import { generatorVersion, ownInstallation } from './installation.js';

/** Sizes are in statements of IR. Any kernel costs as much as this many more. */
const SIZE_OF_NOTHING = 100;
/** A worker must load the compiler and warm it up. One is started for each such amount that is waiting, about a second of work. */
const SIZE_FOR_A_WORKER = 2000;
/** Copying a larger kernel for a worker would hold the event loop for more than a slice. */
const MAX_SIZE_TO_SEND = 4000;
const TABLE_VALUES_PER_STATEMENT = 100;
/** Each has a heap of its own, with the compiler in it. */
const MAX_WORKERS = 7;
/** While a thread compiles, V8 optimises our compiler and collects its garbage on most of another core. */
const CORES_PER_THREAD = 2;
/** A worker has its next job at hand, since this thread may be slow to hear that it has done the last. */
const JOBS_AT_ONCE = 2;
const IDLE_MILLISECONDS = 5000;

export interface Generated {
  readonly code: KernelCode;
  readonly isFromWorker: boolean;
}

interface Job {
  readonly request: Request;
  readonly size: number;
  readonly resolve: (generated: Generated) => void;
  readonly reject: (error: unknown) => void;
}

interface Helper {
  readonly worker: Worker;
  /** In the order of its answers. */
  readonly jobs: Job[];
  isReady: boolean;
  idleTimer?: ReturnType<typeof setTimeout>;
}

function sizeOf({ body, arrays }: KernelIR): number {
  let size = SIZE_OF_NOTHING;
  forEachStatement(body.statements, () => {
    size++;
  });
  for (const array of arrays)
    if (array.space === 'table') size += array.values.length / TABLE_VALUES_PER_STATEMENT;
  return size;
}

/** A bundle has no such file, and a worker cannot load the sources. After an update it would load another compiler than ours. */
function workerScript(): string | undefined {
  const own = ownInstallation();
  if (!own || own.code === 'src' || !generatorVersion()) return undefined;
  return join(own.folder, own.code, 'generator-worker.js');
}

/**
 * Generates code on this thread in slices, and on worker threads too while enough kernels are waiting. A job goes to
 * whichever is free first. What a worker cannot do is done again here, which also gives each error its proper form.
 */
export class Generators {
  /** The jobs that a worker may take, and that nobody has begun. */
  readonly #waiting = new Set<Job>();
  #waitingSize = 0;
  readonly #helpers = new Set<Helper>();
  readonly #cores: number | undefined;
  #maxWorkers: number | undefined;

  /** The default is all the cores that the process may use. */
  constructor(cores: number | undefined) {
    this.#cores = cores;
  }

  generate(ir: KernelIR, options: CodeOptions): Promise<Generated> {
    return new Promise((resolve, reject) => {
      const job: Job = { request: { ir, options }, size: sizeOf(ir), resolve, reject };
      if (job.size > MAX_SIZE_TO_SEND) return this.#doHere(job);
      this.#waiting.add(job);
      this.#waitingSize += job.size;
      this.#handOut();
      this.#doHere(job, () => this.#take(job));
      this.#recruit();
    });
  }

  close(): void {
    this.#maxWorkers = 0;
    for (const helper of this.#helpers) this.#dismiss(helper);
  }

  #take(job: Job): boolean {
    if (!this.#waiting.delete(job)) return false;
    this.#waitingSize -= job.size;
    return true;
  }

  /** `isOurs` is asked when the job's turn has come. */
  #doHere(job: Job, isOurs = (): boolean => true): void {
    inSlices(stepsOf(job, isOurs)).catch(job.reject);
  }

  #handOut(): void {
    for (let held = 0; held < JOBS_AT_ONCE; held++) {
      for (const helper of this.#helpers) {
        const [job] = this.#waiting;
        // The last few are not promised to a busy worker, as another thread may be free sooner.
        if (!job || this.#waiting.size <= held * this.#helpers.size) return;
        if (helper.isReady && helper.jobs.length === held) this.#send(helper, job);
      }
    }
  }

  #send(helper: Helper, job: Job): void {
    this.#take(job);
    try {
      helper.worker.postMessage(job.request);
    } catch {
      return this.#doHere(job);
    }
    helper.jobs.push(job);
    helper.worker.ref();
    clearTimeout(helper.idleTimer);
  }

  #recruit(): void {
    const worthwhile = Math.floor(this.#waitingSize / SIZE_FOR_A_WORKER);
    if (worthwhile <= this.#helpers.size) return;
    this.#maxWorkers ??= Math.min(
      Math.ceil((this.#cores ?? usableCores()) / CORES_PER_THREAD) - 1,
      MAX_WORKERS,
    );
    const wanted = Math.min(worthwhile, this.#maxWorkers);
    if (wanted <= this.#helpers.size) return;
    const script = workerScript();
    if (!script) this.#maxWorkers = 0;
    try {
      while (script && this.#helpers.size < wanted) this.#start(script);
    } catch {
      // Node's permission model, for one, forbids workers.
      this.#maxWorkers = 0;
    }
  }

  #start(script: string): void {
    // The program's own flags and NODE_OPTIONS would run its loaders in every worker.
    const worker = new Worker(script, { execArgv: [], env: {}, name: 'lanewise compiler' });
    const helper: Helper = { worker, jobs: [], isReady: false };
    const giveUp = (): void => {
      if (!this.#helpers.has(helper)) return;
      this.#maxWorkers = 0;
      this.#dismiss(helper);
    };
    worker.on('message', (reply: Reply) => this.#hear(helper, reply));
    worker.on('error', giveUp).on('exit', giveUp).unref();
    this.#helpers.add(helper);
  }

  #hear(helper: Helper, reply: Reply): void {
    if (!this.#helpers.has(helper)) return;
    if (reply === 'ready') helper.isReady = true;
    else if (reply) helper.jobs.shift()!.resolve({ code: reply, isFromWorker: true });
    else this.#doHere(helper.jobs.shift()!);
    this.#handOut();
    if (helper.jobs.length > 0) return;
    helper.worker.unref();
    helper.idleTimer = setTimeout(() => this.#dismiss(helper), IDLE_MILLISECONDS).unref();
  }

  #dismiss(helper: Helper): void {
    this.#helpers.delete(helper);
    clearTimeout(helper.idleTimer);
    void helper.worker.terminate();
    for (const job of helper.jobs.splice(0)) this.#doHere(job);
  }
}

function* stepsOf({ request: { ir, options }, resolve }: Job, isOurs: () => boolean): Steps {
  if (isOurs()) resolve({ code: yield* generateCode(ir, options), isFromWorker: false });
}
