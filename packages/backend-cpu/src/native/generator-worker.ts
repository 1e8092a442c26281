/** The thread that `BackgroundGenerator` starts. */
import { parentPort, workerData } from 'node:worker_threads';
import { generateC } from '../c/generate.js';
import type { Request } from './background-generator.js';
import { generatorVersion } from './installation.js';

if (generatorVersion() !== workerData) throw new Error('Our code has changed since the program loaded it.');

parentPort!.on('message', ({ ir, options }: Request) => parentPort!.postMessage(generateC(ir, options)));
