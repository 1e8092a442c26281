import { Worker } from 'node:worker_threads';
import { forEachStatement, OPS, type KernelIR } from '@lanewise/core/compiler';
import { generateC, type GenerateOptions } from '../c/generate.js';
import type { KernelSource } from '../c/kernel-abi.js';
import { builtModule, generatorVersion } from './installation.js';
import type { CodeGenerator } from './kernel-loader.js';

export interface Request {
  readonly ir: KernelIR;
  readonly options: GenerateOptions;
}

/** A smaller kernel is done sooner than a thread has started. */
const MIN_STATEMENTS = 200;
/** About what a function of the maths library becomes when it is inlined. */
const LIBRARY_STATEMENTS = 60;
/** A program's kernels come in bursts, and the thread holds tens of megabytes. */
const IDLE_MILLISECONDS = 5000;

function isLarge({ body }: KernelIR): boolean {
  let statements = 0;
  forEachStatement(body.statements, (statement) => {
    statements += statement.kind === 'op' && OPS[statement.op].library ? LIBRARY_STATEMENTS : 1;
  });
  return statements >= MIN_STATEMENTS;
}

/**
 * Writes the C of large kernels on a thread of its own, as that can take seconds. Whatever that thread cannot
 * do is done here, which also gives any error its proper class. A bundle has no file to start a thread from.
 */
export class BackgroundGenerator implements CodeGenerator {
  readonly version = generatorVersion();
  #worker: Worker | undefined;
  /** The thread answers in order. */
  readonly #waiting: ((source: KernelSource | undefined) => void)[] = [];
  #idleTimer: NodeJS.Timeout | undefined;

  async generate(ir: KernelIR, options: GenerateOptions): Promise<KernelSource> {
    const file = this.version && isLarge(ir) && builtModule('native/generator-worker');
    const source = file ? await this.#ask(file, { ir, options }).catch(() => undefined) : undefined;
    return source ?? generateC(ir, options);
  }

  async #ask(file: string, request: Request): Promise<KernelSource | undefined> {
    const worker = (this.#worker ??= this.#start(file));
    worker.postMessage(request);
    clearTimeout(this.#idleTimer);
    worker.ref();
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #start(file: string): Worker {
    // The program's own flags and NODE_OPTIONS would run its loaders there too.
    const worker = new Worker(file, { workerData: this.version, execArgv: [], env: {}, name: 'lanewise' });
    const drop = (): void => {
      if (this.#worker !== worker) return;
      this.#worker = undefined;
      for (const resolve of this.#waiting.splice(0)) resolve(undefined);
      void worker.terminate();
    };
    worker.on('error', drop).on('messageerror', drop).on('exit', drop);
    worker.on('message', (source: KernelSource) => {
      if (this.#worker !== worker) return;
      this.#waiting.shift()!(source);
      if (this.#waiting.length > 0) return;
      worker.unref();
      this.#idleTimer = setTimeout(drop, IDLE_MILLISECONDS).unref();
    });
    worker.unref();
    return worker;
  }
}
