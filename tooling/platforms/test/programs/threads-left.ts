/** Opens and disposes of devices, and prints how many more threads Linux then lists for the process. */
import { readdirSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { openDevice } from 'lanewise';
import type { Engine } from './suite.js';

const { engine, allowed } = JSON.parse(process.argv[2]!) as { engine: Engine; allowed: number };
const countThreads = () => readdirSync('/proc/self/task').length;

async function useDevice() {
  const device = await openDevice({ engine, threads: 4 });
  // Long enough for its workers to fall asleep.
  await setTimeout(100);
  await device.dispose();
}

await useDevice();
const before = countThreads();
for (let count = 0; count < 3; count++) await useDevice();
// A thread ends some time after it is told to.
for (let look = 0; look < 300 && countThreads() - before > allowed; look++) await setTimeout(100);
console.log(`result ${countThreads() - before}`);
