import type { Backend } from '@lanewise/runtime';
import type { CpuOptions } from '../options.js';
import type { Reply, Request } from '../wasm/worker/messages.js';

/** A thread that runs `wasm/worker/main.ts`. */
export interface WorkerThread {
  /** Replaces the earlier listener. */
  listen(listener: WorkerListener): void;
  post(request: Request, transfer?: ArrayBuffer[]): void;
  /** Whether the thread keeps the process alive. It does at first. */
  hold(isHeld: boolean): void;
  terminate(): void;
}

export interface WorkerListener {
  readonly onReply: (reply: Reply) => void;
  readonly onError: (reason: string) => void;
}

export type StartWorker = () => WorkerThread;

/** All that differs between Node and a browser. The import `#host` gives the right one. */
export interface Host {
  readonly processorName: () => string;
  /** The cores that the program may use. */
  readonly cores: () => number;
  readonly memoryBytes: () => number;
  readonly maxArrayBytes: number;
  /** Whether the WebAssembly compiler puts instructions in an order of its own, as V8's did before version 13. */
  readonly reordersWasm: boolean;
  /** Throws or rejects with `backend-unavailable`. An engine that `isNamed` was asked for, and is not just the default. */
  readonly startNative: (options: CpuOptions, isNamed: boolean) => Promise<Backend>;
  /** The ways to start a worker, in the order in which to try them. */
  readonly workerStarters: readonly StartWorker[];
  /** Why workers cannot share memory, if they cannot. */
  readonly whyNoSharedMemory: () => string | undefined;
  /** What usually keeps workers from starting. */
  readonly workerAdvice: string;
}
