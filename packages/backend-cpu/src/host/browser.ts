import { LanewiseError } from '@lanewise/core';
import { WORKER_TEXT } from '../wasm/worker-text.js';
import type { Reply } from '../wasm/worker/messages.js';
import type { Host, WorkerThread } from './host.js';

// The DOM's types clash with Node's, so this file declares the little that it uses.
interface WebWorker {
  onmessage: (event: { data: Reply }) => void;
  onerror: (event: { message?: string; preventDefault(): void }) => void;
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
  terminate(): void;
}
declare const Worker: new (url: string | URL, options: { type?: 'module'; name: string }) => WebWorker;
declare const navigator: { readonly hardwareConcurrency?: number };

function threadOf(worker: WebWorker): WorkerThread {
  return {
    listen({ onReply, onError }) {
      worker.onmessage = ({ data }) => onReply(data);
      worker.onerror = (event) => {
        event.preventDefault();
        onError(event.message ?? 'its script was refused or not found');
      };
    },
    post: (request, transfer = []) => worker.postMessage(request, transfer),
    hold: () => {},
    terminate: () => worker.terminate(),
  };
}

/** Needs nothing of the bundler. */
function startFromText(): WorkerThread {
  const url = URL.createObjectURL(new Blob([WORKER_TEXT], { type: 'text/javascript' }));
  try {
    return threadOf(new Worker(url, { name: 'lanewise' }));
  } finally {
    URL.revokeObjectURL(url);
  }
}

/** For a Content Security Policy that forbids `blob:`. Vite and webpack know this expression by its shape. */
function startFromFile(): WorkerThread {
  const worker = new Worker(new URL('../wasm/worker/main.js', import.meta.url), {
    type: 'module',
    name: 'lanewise',
  });
  return threadOf(worker);
}

export const host: Host = {
  processorName: () => "The browser's processor",
  cores: () => navigator.hardwareConcurrency ?? 1,
  memoryBytes: () => 2 ** 32,
  maxArrayBytes: 2 ** 31 - 2 ** 21,
  reordersWasm: false,

  startNative() {
    throw new LanewiseError(
      'backend-unavailable',
      "The native engine needs Node, and this is a browser. The engine 'wasm' runs here.",
    );
  },
  workerStarters: [startFromText, startFromFile],
  whyNoSharedMemory: () =>
    typeof SharedArrayBuffer === 'function' && Reflect.get(globalThis, 'crossOriginIsolated') !== false
      ? undefined
      : 'The page is not cross-origin isolated, so workers cannot share memory and there is only one. Serve it with Cross-Origin-Opener-Policy: same-origin and Cross-Origin-Embedder-Policy: require-corp.',
  workerAdvice: 'If the page has a Content Security Policy (CSP), add blob: to its worker-src.',
};
