import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A process that answers what it is told. It neither keeps this one alive nor outlives it. */
export class Child {
  readonly folder: string = mkdtempSync(join(tmpdir(), 'lanewise-runner-'));
  readonly #process: ChildProcessWithoutNullStreams;
  #failure: Error | undefined;
  #onEnd: (failure: Error) => void = () => {};
  #onOutput: (chunk: Buffer) => void = () => {};

  /** It starts in a folder of its own, which has the `files`. A number is the size of one that takes no room yet. */
  constructor(commandLine: string, files: Readonly<Record<string, string | Uint8Array | number>>) {
    for (const [name, contents] of Object.entries(files)) {
      const path = join(this.folder, name);
      writeFileSync(path, typeof contents === 'number' ? '' : contents, { mode: 0o700 });
      if (typeof contents === 'number') truncateSync(path, contents);
    }
    const [command = '', ...args] = commandLine.split(' ');
    // Bochs wants a terminal's name.
    const env = { ...process.env, TERM: 'dumb' };
    const child = (this.#process = spawn(command, args, { cwd: this.folder, env }));
    let complaints = '';
    child.stdout.on('data', (chunk: Buffer) => this.#onOutput(chunk));
    child.stderr.on('data', (chunk: Buffer) => (complaints = `${complaints}${String(chunk)}`.slice(-1000)));
    // The end of the process says more than a broken pipe.
    child.stdin.on('error', () => {});
    child.on('error', (error) => (complaints += error.message));
    child.on('close', (code, signal) => {
      this.#failure = new Error(`${command} ended with ${signal ?? code}. ${complaints}`);
      this.#onEnd(this.#failure);
    });
    for (const handle of [child, ...(child.stdio as unknown as Socket[])]) handle.unref();
    process.on('exit', this.kill);
  }

  /** Gives all that it writes until `isWhole` says so, which sees each chunk once. */
  ask(question: string | Uint8Array, isWhole: (chunk: Buffer) => boolean): Promise<Buffer[]> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const chunks: Buffer[] = [];
      this.#onEnd = reject;
      this.#onOutput = (chunk) => {
        chunks.push(chunk);
        if (isWhole(chunk)) resolve(chunks);
      };
      this.#process.stdin.write(question);
    });
  }

  readonly kill = (): void => {
    process.off('exit', this.kill);
    this.#process.kill('SIGKILL');
    rmSync(this.folder, { recursive: true, force: true });
  };
}
