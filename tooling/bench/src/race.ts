import { findFault } from './checks.js';
import type { Entrant, Peer, PeerName } from './peer.js';
import { median } from './statistics.js';
import type { Job, Size } from './workload.js';

export interface RaceResult {
  readonly name: string;
  readonly milliseconds: Partial<Record<PeerName, number>>;
  /** A peer that failed or gave a wrong answer has no time. One that cannot express the job has neither. */
  readonly faults: Partial<Record<PeerName, string>>;
  readonly launches: number;
  readonly bytesMoved?: number;
}

/** The peers take turns, round by round, so that a machine whose speed drifts slows them all alike. */
export async function race<Work extends Job>(
  workload: Work,
  size: Size,
  peers: readonly Peer<Work>[],
  rounds: number,
): Promise<RaceResult> {
  const problem = workload.problem(size) as ReturnType<Work['problem']>;
  const entries = peers
    .filter((peer) => peer.covers?.(workload) ?? true)
    .map((peer): { peer: Peer<Work>; times: number[]; entrant?: Entrant } => ({
      peer,
      times: [],
    }));
  const faults: RaceResult['faults'] = {};
  for (let round = 0; round < rounds; round++) {
    for (const entry of entries.filter(({ peer }) => !faults[peer.name])) {
      try {
        entry.entrant ??= entry.peer.enter(workload, problem);
        const { outputs, milliseconds } = await entry.entrant.round();
        const fault = findFault(problem, outputs);
        if (fault) faults[entry.peer.name] = `wrong result in ${fault}`;
        entry.times.push(...milliseconds);
      } catch (error) {
        faults[entry.peer.name] = String(error);
      }
    }
  }
  const milliseconds: RaceResult['milliseconds'] = {};
  for (const { peer, times, entrant } of entries) {
    entrant?.[Symbol.dispose]?.();
    if (!faults[peer.name]) milliseconds[peer.name] = median(times);
  }
  const { launches = 1, bytesMoved } = problem;
  return { name: workload.kernel.name, milliseconds, faults, launches, bytesMoved };
}
