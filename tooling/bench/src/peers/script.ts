/**
 * A peer in a process of its own, which speaks one line of JSON at a time. It first says
 * `{ description, workloads }`, or `{ missing }`. It answers each request for a round with `{ milliseconds }` or
 * `{ error }`. Arrays travel in files.
 */
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import {
  BATCH_MS,
  MAX_REPEATS,
  MissingPeer,
  TIMED_RUNS,
  WARM_UPS,
  type Entrant,
  type Peer,
  type PeerName,
} from '../peer.js';
import type { HostArray, Problem, Workload } from '../workload.js';
import { readLike } from './host.js';

export interface Script {
  readonly name: PeerName;
  readonly command: string;
  readonly args: readonly string[];
  readonly cwd?: string;
  readonly howToGetIt: string;
}

type Reply = Partial<{
  description: string;
  workloads: string[];
  missing: string;
  milliseconds: number[];
  error: string;
}>;

class Conversation {
  readonly #child;
  readonly #lines: AsyncIterator<string>;
  readonly #ended: Promise<string>;

  constructor({ command, args, cwd }: Script) {
    const child = (this.#child = spawn(command, args, { cwd }));
    let complaints = '';
    child.stderr.on('data', (text) => (complaints = `${complaints}${text}`.slice(-600)));
    // A process that is gone says so by ending its output.
    child.stdin.on('error', () => {});
    this.#lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    this.#ended = new Promise((resolve) => {
      child.on('error', ({ message }) => resolve(message));
      child.on('close', (code, signal) => resolve(`it ended with ${signal ?? code}: ${complaints.trim()}`));
    });
  }

  async hear(): Promise<Reply> {
    for (;;) {
      const line = await this.#lines.next();
      if (line.done) return { error: await this.#ended };
      // Libraries print too.
      if (line.value.startsWith('{"')) return JSON.parse(line.value) as Reply;
    }
  }

  ask(request: object): Promise<Reply> {
    this.#child.stdin.write(`${JSON.stringify(request)}\n`);
    return this.hear();
  }

  async end(): Promise<void> {
    this.#child.stdin.end();
    await this.#ended;
  }
}

function enter(conversation: Conversation, { kernel }: Workload, problem: Problem, scratch: string): Entrant {
  const folder = mkdtempSync(join(scratch, 'data-'));
  const numbers: Record<string, number> = {};
  const arrays: Record<string, { path: string; type: string }> = {};
  for (const [name, value] of Object.entries(problem.args)) {
    if (typeof value === 'number') numbers[name] = value;
    else {
      const isFloat = value instanceof Float32Array || value instanceof Float64Array;
      const type = `${isFloat ? 'float' : 'int'}${8 * value.BYTES_PER_ELEMENT}`;
      arrays[name] = { path: join(folder, name), type };
      writeFileSync(arrays[name].path, value);
    }
  }
  const results = Object.keys(problem.expected).map(
    (name) => [name, join(folder, `${name}.result`)] as const,
  );
  const counts = { warmUps: WARM_UPS, runs: TIMED_RUNS, batchMs: BATCH_MS, maxRepeats: MAX_REPEATS };
  const request = { workload: kernel.name, numbers, arrays, results: Object.fromEntries(results), ...counts };
  return {
    async round() {
      const { milliseconds, error } = await conversation.ask(request);
      if (!milliseconds) throw new Error(error);
      const outputs = results.map(
        ([name, path]) => [name, readLike(path, problem.args[name] as HostArray)] as const,
      );
      return { outputs: new Map(outputs), milliseconds };
    },
    [Symbol.dispose]: () => rmSync(folder, { recursive: true }),
  };
}

export async function scriptPeer(script: Script, scratch: string): Promise<Peer> {
  const conversation = new Conversation(script);
  const { description, workloads, missing, error } = await conversation.hear();
  if (!description || !workloads) {
    await conversation.end();
    throw new MissingPeer(`${script.howToGetIt} (${missing ?? error})`);
  }
  return {
    name: script.name,
    description,
    covers: ({ kernel }) => workloads.includes(kernel.name),
    enter: (workload, problem) => enter(conversation, workload, problem, scratch),
    close: () => conversation.end(),
  };
}
