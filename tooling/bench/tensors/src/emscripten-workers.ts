import { createRequire } from 'node:module';
import os from 'node:os';
import threads from 'node:worker_threads';

/** TensorFlow.js's threaded build knows Node's workers, but is handed its scripts as blobs. They get the files. */
export function provideEmscriptenWorkers(count: number): void {
  // It starts at most one thread for every two processors.
  const [processor] = os.cpus();
  os.cpus = () => Array.from({ length: 2 * count }, () => processor!);
  const require = createRequire(import.meta.url);
  const build = '@tensorflow/tfjs-backend-wasm/wasm-out/tfjs-backend-wasm-threaded-simd';
  const { wasmWorkerContents } = require(`${build}.worker.js`) as { wasmWorkerContents: string };
  threads.Worker = class extends threads.Worker {
    constructor() {
      super(wasmWorkerContents.replaceAll('\n', '\\n'), { eval: true, execArgv: [] });
    }

    override postMessage(message: object, transfers?: readonly threads.Transferable[]): void {
      const script = 'urlOrBlob' in message ? { urlOrBlob: require.resolve(`${build}.js`) } : {};
      super.postMessage({ ...message, ...script }, transfers);
    }
  };
}
