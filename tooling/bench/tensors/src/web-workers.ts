/** jax-js uses threads only where it finds the web's `Worker` as it loads. Importing this first gives it one. */
import { resolveObjectURL } from 'node:buffer';
import { MessageChannel, Worker } from 'node:worker_threads';

/** Runs in the worker. Messages wait in the port until the script has arrived and set its handler. */
const WEB_WORKER_SCOPE = `
  const { parentPort, workerData } = require('node:worker_threads');
  globalThis.self = globalThis;
  globalThis.postMessage = (data) => parentPort.postMessage(data);
  workerData.once('message', (script) => {
    (0, eval)(script);
    parentPort.on('message', (data) => self.onmessage({ data }));
  });`;

class WebWorker extends Worker {
  onmessage?: (event: { data: unknown }) => void;

  constructor(url: string) {
    const { port1, port2 } = new MessageChannel();
    super(WEB_WORKER_SCOPE, { eval: true, execArgv: [], workerData: port2, transferList: [port2] });
    void resolveObjectURL(url)!
      .text()
      .then((script) => port1.postMessage(script));
    this.on('message', (data: unknown) => this.onmessage?.({ data }));
  }
}

Object.defineProperties(globalThis, {
  Worker: { value: WebWorker },
  navigator: { value: { hardwareConcurrency: Number(process.argv[2]) } },
});
