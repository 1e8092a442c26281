import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A way to run a JavaScript file. */
export interface Runtime {
  readonly command: readonly [string, ...string[]];
  readonly env?: NodeJS.ProcessEnv;
  /** About how many times longer than Node it takes. */
  readonly slowness?: number;
}

export const THIS_NODE: Runtime = { command: [process.execPath] };

const LIMIT_MS = 900_000;

export function limitFor({ slowness = 1 }: Runtime): number {
  return slowness * LIMIT_MS;
}

/**
 * Gives what a program of the project printed, if it ends by itself with code 0. It has an empty home, so no kernel
 * is cached, and nothing on its path, so no compiler can be found.
 */
export async function runOn(runtime: Runtime, project: string, args: readonly string[]): Promise<string> {
  const home = mkdtempSync(join(project, 'home-'));
  // Under Wine, Node cannot write to a pipe.
  const log = join(home, 'printed');
  const file = openSync(log, 'w');
  const [program, ...flags] = runtime.command;
  const child = spawn(program, [...flags, ...args], {
    cwd: project,
    env: { HOME: home, PATH: home, LANG: 'C.UTF-8', ...runtime.env },
    stdio: ['ignore', file, file],
    timeout: limitFor(runtime),
    killSignal: 'SIGKILL',
  });
  closeSync(file);
  const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
  const printed = readFileSync(log, 'utf8');
  if (code === 0) return printed;
  const ending = child.killed ? 'ran out of time' : `ended with ${signal ?? code}`;
  throw new Error(`${args[0]} ${ending}. It last printed:\n${printed.slice(-2000)}`);
}

/** Runs one of `test/programs`, which takes JSON and prints JSON after `result `. */
export async function resultOn<Result>(
  runtime: Runtime,
  project: string,
  program: string,
  input: unknown,
): Promise<Result> {
  const printed = await runOn(runtime, project, [`${program}.js`, JSON.stringify(input)]);
  return JSON.parse(/^result (.*)/m.exec(printed)![1]!) as Result;
}
