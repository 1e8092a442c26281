import { constants } from 'node:buffer';
import { Worker } from 'node:worker_threads';
import { usableCores } from '../native/cpu-quota.js';
import { startNative } from '../native/start.js';
import { WORKER_TEXT } from '../wasm/worker-text.js';
import type { Reply } from '../wasm/worker/messages.js';
import type { Host, WorkerListener, WorkerThread } from './host.js';
import { describeProcessor, memoryBytes } from './processor.js';

/** A port has the methods that a browser's worker finds on `self`. */
const PREFACE = `const self = require('node:worker_threads').parentPort;`;

function startWorker(): WorkerThread {
  // The program's own flags and NODE_OPTIONS would run its loaders in every worker.
  const worker = new Worker(PREFACE + WORKER_TEXT, { eval: true, execArgv: [], env: {}, name: 'lanewise' });
  let listener: WorkerListener | undefined;
  worker.on('message', (reply: Reply) => listener?.onReply(reply));
  worker.on('error', (error: Error) => listener?.onError(error.message));
  worker.on('exit', (code) => listener?.onError(`its thread ended with code ${code}`));
  return {
    listen: (next) => (listener = next),
    post: (request, transfer) => worker.postMessage(request, transfer),
    hold: (isHeld) => (isHeld ? worker.ref() : worker.unref()),
    terminate: () => {
      listener = undefined;
      void worker.terminate();
    },
  };
}

export const host: Host = {
  processorName: () => describeProcessor().name,
  cores: usableCores,
  memoryBytes,
  maxArrayBytes: constants.MAX_LENGTH,
  reordersWasm: Number.parseInt(process.versions.v8) < 13,

  startNative,
  workerStarters: [startWorker],
  whyNoSharedMemory: () => undefined,
  workerAdvice: "Ask for fewer in the option threads, and under Node's permission model pass --allow-worker.",
};
