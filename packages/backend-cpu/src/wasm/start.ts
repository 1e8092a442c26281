import { host } from '#host';
import { LanewiseError } from '@lanewise/core';
import type { Backend } from '@lanewise/runtime';
import type { StartWorker, WorkerThread } from '../host/host.js';
import { MAX_THREADS, type CpuOptions } from '../options.js';
import { WasmCompiler } from './compiler.js';
import { WasmEngine } from './engine.js';
import { KernelLoader } from './kernel-loader.js';
import { OwnThread } from './own-thread.js';
import { Solo } from './solo.js';
import { Team } from './team.js';

/** Gives all of them, or leaves none running. */
async function startThreads(start: StartWorker, count: number): Promise<WorkerThread[]> {
  const threads: WorkerThread[] = [];
  const startOne = (): Promise<unknown> =>
    new Promise((onReply, reject) => {
      const thread = start();
      threads.push(thread);
      thread.listen({ onReply, onError: (reason) => reject(new Error(reason)) });
    });
  try {
    await Promise.all(Array.from({ length: count }, startOne));
    return threads;
  } catch (error) {
    for (const thread of threads) thread.terminate();
    throw error;
  }
}

/** Takes the best that the host allows, and notes what it would not. */
async function startWorkers(wanted: number, notes: string[]): Promise<Team | Solo> {
  const whyAlone = host.whyNoSharedMemory();
  if (whyAlone) notes.push(whyAlone);
  let refusal = '';
  for (const start of host.workerStarters) {
    const threads = await startThreads(start, whyAlone ? 1 : wanted).catch((error: Error) => {
      refusal ||= error.message;
    });
    if (!threads) continue;
    try {
      return whyAlone ? new Solo(threads) : new Team(threads);
    } catch (error) {
      for (const thread of threads) thread.terminate();
      throw error;
    }
  }
  notes.push(
    `Workers could not start (${refusal}), so kernels take turns with the program on its own thread. ${host.workerAdvice}`,
  );
  return new Solo([new OwnThread()]);
}

export async function startWasm(options: CpuOptions, earlierNotes: readonly string[]): Promise<Backend> {
  const notes = [...earlierNotes];
  const cores = Math.min(host.cores(), MAX_THREADS);
  let workers: Team | Solo | undefined;
  try {
    workers = await startWorkers(options.threads ?? cores, notes);
    if (workers.size > cores) notes.push(`${workers.size} workers share ${cores} of the processor's cores.`);
    const compiler = await WasmCompiler.open(workers.memoryKind);
    if (!compiler.host.isRelaxed)
      notes.push('The host has no relaxed SIMD, so a multiply and an add do not fuse.');
    const loader = new KernelLoader(workers, compiler);
    await loader.loadTransfers();
    return new WasmEngine(workers, loader, notes);
  } catch (cause) {
    workers?.stop();
    const advice =
      cause instanceof RangeError
        ? 'The host sets gigabytes of address space aside for each device. Dispose of other devices, or raise the limit (ulimit -v).'
        : "It needs WebAssembly with SIMD, which a Content Security Policy allows by 'wasm-unsafe-eval' in its script-src.";
    const reason = `The engine 'wasm' could not start: ${(cause as Error).message}. ${advice}`;
    throw new LanewiseError('backend-unavailable', [...earlierNotes, reason].join(' '), { cause });
  }
}
