import type { HostArray, Problem, Workload } from './workload.js';

export const PEER_NAMES = ['lanewise', 'pocl', 'c', 'js'] as const;
export type PeerName = (typeof PEER_NAMES)[number];

export const WARM_UPS = 2;
export const TIMED_RUNS = 5;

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

export interface Peer {
  readonly name: PeerName;
  readonly description: string;
  enter(workload: Workload, problem: Problem): Entrant;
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
