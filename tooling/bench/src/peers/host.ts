/** Builds and runs the programs in `host/`. Each round is a process of its own, so its threads end with it. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { TIMED_RUNS, WARM_UPS, type Entrant, type Round } from '../peer.js';
import type { HostArray, Problem, Workload } from '../workload.js';

export interface HostProgram {
  readonly executable: string;
  readonly source: string;
  readonly env: NodeJS.ProcessEnv;
}

export interface HostEntrant extends Entrant {
  [Symbol.dispose](): void;
  round(): Promise<Round & { readonly version: string }>;
}

export type ArgumentKinds = readonly (readonly [name: string, kind: string])[];

export function buildHost(executable: string, peerFile: string, flags: readonly string[]): void {
  const sources = ['host.c', peerFile].map((name) =>
    fileURLToPath(new URL(`../../host/${name}`, import.meta.url)),
  );
  execFileSync(process.env.CC ?? 'cc', ['-o', executable, ...sources, ...flags], { stdio: 'pipe' });
}

/** The kernel's arguments in order, each with `buffer` or its scalar type. */
export function argumentKinds({ kernel }: Workload): ArgumentKinds {
  return Object.entries(kernel.args).map(([name, type]) => [name, 'access' in type ? 'buffer' : type.name]);
}

/** Tells a host where `run` is declared, and how to spell its arguments. */
export function callFlags(source: string, kinds: ArgumentKinds): string[] {
  const values = kinds.map(([, kind], index) => `${kind.toUpperCase()}(${index})`);
  return [`-DSOURCE="${source}"`, `-DARGUMENTS=${values.join()}`];
}

export function openMpEnv(threads: number): NodeJS.ProcessEnv {
  return { OMP_NUM_THREADS: String(threads), OMP_PROC_BIND: 'true' };
}

/** Reads a file as an array of the same type as `like`, and removes it. */
export function readLike(path: string, like: HostArray): HostArray {
  const { buffer } = new Uint8Array(readFileSync(path));
  rmSync(path);
  return new (like.constructor as new (buffer: ArrayBuffer) => HostArray)(buffer);
}

export function enterHost(
  program: HostProgram,
  workload: Workload,
  problem: Problem,
  scratch: string,
): HostEntrant {
  return enterArguments(program, argumentKinds(workload), workload.kernel.workgroup, problem, scratch);
}

/** `kinds` gives the order in which the host hands the problem's arguments on. */
export function enterArguments(
  program: HostProgram,
  kinds: ArgumentKinds,
  workgroup: readonly number[],
  problem: Problem,
  scratch: string,
): HostEntrant {
  const folder = mkdtempSync(join(scratch, 'data-'));
  const resultPath = (name: string): string => join(folder, `${name}.result`);
  const { threads, args, expected, launches = 1 } = problem;
  const counts = [
    launches,
    WARM_UPS,
    TIMED_RUNS,
    ...workgroup.map((_, axis) => threads[axis] ?? 1),
    ...workgroup,
  ];
  const words = kinds.flatMap(([name, kind]) => {
    const value = args[name]!;
    if (typeof value === 'number') return [kind, String(value)];
    const path = join(folder, name);
    writeFileSync(path, value, { flush: true });
    return name in expected ? ['output', path, resultPath(name)] : ['input', path];
  });
  return {
    round() {
      const printed = execFileSync(program.executable, [program.source, ...counts.map(String), ...words], {
        env: { ...program.env, ...process.env },
        encoding: 'utf8',
        stdio: 'pipe',
      });
      const [version = '', ...times] = printed.trim().split('\n');
      const outputs = new Map(
        Object.keys(expected).map((name) => [name, readLike(resultPath(name), args[name] as HostArray)]),
      );
      return Promise.resolve({ version: version.trim(), outputs, milliseconds: times.map(Number) });
    },
    [Symbol.dispose]: () => rmSync(folder, { recursive: true }),
  };
}
