/** Ends in the way that its argument names. Prints `done` if it got that far with the right values. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { i32, kernel, openDevice, output, u8, type DeviceBuffer } from 'lanewise';

const churn = kernel(
  { name: 'churn', args: { rounds: i32, data: output(i32) } },
  ({ rounds, data }, { globalId }) => {
    for (let round = 0; round !== rounds; round = (round + 1) & 0xfffffff) {
      data[globalId.x] = (data[globalId.x]! * 3 + 1) & 0xffff;
    }
  },
);

const [scenario, options] = (isMainThread ? process.argv.slice(2) : workerData) as [string, string];
const ENDLESS = -1;

/** Leaves a device that is known to work. */
async function started() {
  const device = await openDevice(JSON.parse(options));
  const data = device.alloc(i32, 256);
  const launch = (rounds: number) => device.launch(churn, { rounds, data }, { threads: [256] });
  launch(3);
  if ((await data.read())[255] !== 13) throw new Error('wrong result');
  return { device, data, launch };
}

async function collectGarbage() {
  for (let pass = 0; pass < 3; pass++) {
    globalThis.gc!();
    await setTimeout(5);
  }
}

function inWorker(name: string) {
  return new Worker(new URL(import.meta.url), { workerData: [name, options] });
}

async function allSucceed(names: string[]) {
  const codes = await Promise.all(names.map((name) => once(inWorker(name), 'exit')));
  if (codes.some(([code]) => code !== 0)) throw new Error('a worker failed');
}

async function terminate(name: string) {
  const worker = inWorker(name);
  await once(worker, 'message');
  await worker.terminate();
}

async function startEndless() {
  (await started()).launch(ENDLESS);
  await setTimeout(20);
}

const SCENARIOS: Record<string, () => Promise<unknown>> = {
  'with an unused device': () => openDevice(JSON.parse(options)),
  'without dispose': started,
  'after dispose': async () => (await started()).device.dispose(),
  'with work in flight': async () => (await started()).launch(2000),
  'after dispose with work in flight': async () => {
    const { device, launch } = await started();
    launch(2000);
    await device.dispose();
  },
  'after a device is collected': async () => {
    await started();
    await collectGarbage();
  },
  'after dropped devices have given back their threads and files': async () => {
    const counts = () => ['task', 'fd'].map((folder) => readdirSync(`/proc/self/${folder}`).length);
    await (await started()).device.dispose();
    const before = counts();
    for (let i = 0; i < 10; i++) await started();
    // Node's own pools may have grown a little.
    while (counts().some((count, i) => count > before[i]! + 6)) await collectGarbage();
  },
  'after a collection with work in flight': async () => {
    const reading = await started().then(({ data, launch }) => (launch(2000), { result: data.read() }));
    await collectGarbage();
    await reading.result;
  },
  'by process.exit during an endless kernel': async () => {
    await startEndless();
    console.log('done');
    process.exit();
  },
  'after worker threads end': () => allSucceed(['without dispose', 'after dispose', 'with work in flight']),
  'after busy worker threads are terminated': async () => {
    await terminate('busy');
    await terminate('endless');
    await setTimeout(50);
  },
  "by process.exit during a worker thread's endless kernel": async () => {
    await once(inWorker('endless'), 'message');
    console.log('done');
    process.exit();
  },
  'after dispose during an endless kernel': async () => {
    const { device, launch } = await started();
    launch(ENDLESS);
    await device.dispose();
  },
  'after eight worker threads have worked at once': () => allSucceed(Array(8).fill('with work in flight')),
  'after its memory has run out': async () => {
    const { device, data, launch } = await started();
    await assert.rejects(openDevice({ engine: 'wasm', threads: 1 }), /ulimit -v/);
    const held: DeviceBuffer[] = [];
    for (const bytes of [2 ** 28, 2 ** 22, 2 ** 16]) {
      assert.throws(
        () => {
          for (;;) held.push(device.alloc(u8, bytes));
        },
        { code: 'out-of-memory' },
      );
    }
    await assert.rejects(held[0]!.read(), { code: 'out-of-memory' });
    launch(1);
    assert.equal((await data.read())[255], 40);
  },
  endless: startEndless,
  busy: async () => {
    const { launch, device } = await started();
    void (async () => {
      for (;;) {
        for (let count = 0; count < 50; count++) launch(10);
        await device.sync();
      }
    })();
  },
};

await SCENARIOS[scenario]!();
if (parentPort) parentPort.postMessage('done');
else console.log('done');
