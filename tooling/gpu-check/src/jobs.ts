/** What runs in the process of one task. */
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  DEFAULT_PEERS,
  hostTimeFigure,
  KERNELS,
  measureCopy,
  measureHostTime,
  measureLoop,
  measureReplay,
  MissingPeer,
  openPeer,
  race,
  raceRoutine,
  routineFigures,
  routinePeers,
  routinesAt,
  SIZE_FOR,
  type Peer,
  type RoutineResult,
} from '@lanewise/bench';
import { describeBackend } from '@lanewise/conformance';
import { runTests } from '@lanewise/suite-runner';
import { cudaBackend, webgpuBackend } from 'lanewise';
import type { Message, Task } from './messages.js';

type Tell = (message: Message) => void;

async function runSuite({ settings: { engine, index } }: Task, tell: Tell): Promise<void> {
  describeBackend(engine, () => (engine === 'cuda' ? cudaBackend({ index }) : webgpuBackend()));
  await runTests({
    onStart: (what) => tell({ kind: 'doing', what }),
    onOutcome: (outcome) => tell({ kind: 'test', ...outcome }),
  });
}

async function runBench({ settings, hardware }: Task, tell: Tell): Promise<void> {
  const size = SIZE_FOR[hardware.kind];
  const scratch = mkdtempSync(join(tmpdir(), 'bench-'));
  const peers: Peer[] = [];
  try {
    for (const peer of DEFAULT_PEERS[settings.engine]) {
      tell({ kind: 'doing', what: `starting ${peer}` });
      try {
        peers.push(await openPeer(peer, settings, 1, scratch));
      } catch (error) {
        if (!(error instanceof MissingPeer)) throw error;
        tell({ kind: 'no-peer', peer });
      }
    }
    tell({ kind: 'doing', what: 'timing launches' });
    tell({
      kind: 'figures',
      figures: [hostTimeFigure(await measureHostTime(settings, size), settings.engine)],
    });
    tell({ kind: 'doing', what: 'timing command buffers' });
    const replay = await measureReplay(settings, size, [], 1);
    if (replay.result.faults.lanewise) throw new Error(`The replay failed: ${replay.result.faults.lanewise}`);
    tell({
      kind: 'figures',
      figures: [...replay.figures, ...(await measureLoop(settings, size === 'small' ? 10 : 1000, 1))],
    });
    for (const workload of KERNELS) {
      tell({ kind: 'doing', what: workload.kernel.name });
      const result = await race(workload, size, peers, 1);
      tell({ kind: 'race', result });
      tell({ kind: 'figures', figures: await measureCopy(result, peers) });
    }
    // A stand-in's times mean nothing, so one routine is enough to show that the race runs.
    const routines = routinesAt(size).slice(0, size === 'large' ? undefined : 1);
    const rivals = routinePeers(peers, settings);
    const results: RoutineResult[] = [];
    for (const routine of routines) {
      tell({ kind: 'doing', what: routine.title });
      results.push(await raceRoutine(routine, size, rivals, 1));
      tell({ kind: 'race', result: results.at(-1)! });
    }
    tell({ kind: 'figures', figures: routineFigures(results, settings.engine) });
  } finally {
    for (const peer of peers) await peer.close?.();
  }
}

export function runJob(task: Task, tell: Tell): Promise<void> {
  return task.job === 'suite' ? runSuite(task, tell) : runBench(task, tell);
}
