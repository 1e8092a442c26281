import type { HostArray, Job, Workload } from './workload.js';

export const PEER_NAMES = [
  'lanewise',
  'pocl',
  'c',
  'ispc',
  'js',
  'jax',
  'tfjs',
  'wgsl',
  'cuda',
  'cupy',
  'torch',
  'openblas',
  'opencv',
] as const;
export type PeerName = (typeof PEER_NAMES)[number];

/** Whether a job's launches are made one by one, or recorded once and replayed. */
export type Launching = 'direct' | 'replayed';

export const WARM_UPS = 2;
export const TIMED_RUNS = 5;

/** A GPU takes up to a millisecond to report that it is done, so a run there repeats until it lasts this long. */
export const BATCH_MS = 25;
export const MAX_REPEATS = 200;

export interface Round {
  /** The outputs after the first run, which is not timed. */
  readonly outputs: ReadonlyMap<string, HostArray>;
  /** Wall time from launch to completion of each timed run. */
  readonly milliseconds: readonly number[];
}

export interface Entrant {
  /** Copies the data in, runs once, warms up, then times. It leaves no thread running. */
  round(): Promise<Round>;
  [Symbol.dispose]?(): void;
}

export interface Peer<Work extends Job = Workload> {
  readonly name: PeerName;
  readonly description: string;
  /** Without this, it can run every workload. */
  covers?(workload: Work): boolean;
  enter(workload: Work, problem: ReturnType<Work['problem']>): Entrant;
  /** Times a copy from one buffer of its device to another. */
  timeCopy?(bytes: number): Promise<number[]>;
  close?(): Promise<void> | void;
}

/** The message says what is missing and how to get it. */
export class MissingPeer extends Error {}

export async function timeRuns(run: () => Promise<void> | void): Promise<number[]> {
  const milliseconds: number[] = [];
  for (let i = 0; i < WARM_UPS + TIMED_RUNS; i++) {
    const start = performance.now();
    await run();
    milliseconds.push(performance.now() - start);
  }
  return milliseconds.slice(WARM_UPS);
}

/** Like `timeRuns`, for work that is queued `repeats` times and waited for once. It gives the time of one repeat. */
export async function timeBatches(run: (repeats: number) => Promise<unknown>): Promise<number[]> {
  const time = async (repeats: number): Promise<number> => {
    const start = performance.now();
    await run(repeats);
    return (performance.now() - start) / repeats;
  };
  let repeats = 1;
  for (let i = 0; i < WARM_UPS; i++)
    repeats = Math.min(Math.ceil(BATCH_MS / (await time(repeats))), MAX_REPEATS);
  const milliseconds: number[] = [];
  for (let i = 0; i < TIMED_RUNS; i++) milliseconds.push(await time(repeats));
  return milliseconds;
}
