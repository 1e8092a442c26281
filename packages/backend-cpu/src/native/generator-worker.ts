/** The script of a thread that generates code. It answers each request in turn, with nothing if it fails. */
import { parentPort } from 'node:worker_threads';
import type { KernelIR } from '@lanewise/core/compiler';
import { finish } from '@lanewise/core/stepwise';
import { generateCode, type CodeOptions, type KernelCode } from '../code/generate.js';

export interface Request {
  readonly ir: KernelIR;
  readonly options: CodeOptions;
}

export type Reply = 'ready' | KernelCode | undefined;

function answer({ ir, options }: Request): Reply {
  try {
    return finish(generateCode(ir, options));
  } catch {
    return undefined;
  }
}

const port = parentPort!;
port.on('message', (request: Request) => port.postMessage(answer(request)));
port.on('messageerror', () => port.postMessage(undefined));
port.postMessage('ready' satisfies Reply);
