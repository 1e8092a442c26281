/** What runs in the process of one task. */
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  DEFAULT_PEERS,
  graphsAt,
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
  type Routine,
  type RoutineResult,
  type Size,
} from '@lanewise/bench';
import { runTests } from '@lanewise/suite-runner';
import { cudaBackend, webgpuBackend } from 'lanewise';
import type { Gpu, Message, Task } from './messages.js';
import { SUITES, type SuiteName } from './suites.js';

type Tell = (message: Message) => void;

/** Its target is narrow, so the two take turns while a card's clock rises. */
const REPLAY_ROUNDS = 3;

async function runSuite(
  suite: SuiteName,
  { settings: { engine, index }, isSampled }: Gpu,
  tell: Tell,
): Promise<void> {
  const { define, sample } = SUITES[suite];
  await define(engine, () => (engine === 'cuda' ? cudaBackend({ index }) : webgpuBackend()));
  await runTests({
    only: (name) => !isSampled || sample.test(name),
    onStart: (what) => tell({ kind: 'doing', what }),
    onOutcome: (outcome) => tell({ kind: 'test', suite, ...outcome }),
  });
}

async function timeCommands({ settings, hardware }: Gpu, size: Size, tell: Tell): Promise<void> {
  tell({ kind: 'doing', what: 'timing launches' });
  tell({
    kind: 'figures',
    figures: [hostTimeFigure(await measureHostTime(settings, size), settings.engine)],
  });
  tell({ kind: 'doing', what: 'timing command buffers' });
  const { result, figures } = await measureReplay(
    settings,
    size,
    [],
    hardware.kind === 'real GPU' ? REPLAY_ROUNDS : 1,
  );
  const { lanewise: ours, cuda: byHand } = result.faults;
  if (ours) throw new Error(`The replay failed: ${ours}`);
  if (byHand) tell({ kind: 'note', text: `the graph built by hand failed: ${byHand}` });
  tell({ kind: 'figures', figures });
  tell({ kind: 'figures', figures: await measureLoop(settings, size === 'small' ? 10 : 1000, 1) });
}

async function raceRoutines(
  routines: readonly Routine[],
  { settings }: Gpu,
  size: Size,
  rivals: readonly Peer<Routine>[],
  tell: Tell,
): Promise<void> {
  const results: RoutineResult[] = [];
  for (const routine of routines) {
    tell({ kind: 'doing', what: routine.title });
    results.push(await raceRoutine(routine, size, rivals, 1));
    tell({ kind: 'race', result: results.at(-1)! });
  }
  tell({ kind: 'figures', figures: routineFigures(results, settings.engine) });
}

/** What has a target comes first, and is told at once, in case the time runs out. */
async function runBench(gpu: Gpu, tell: Tell): Promise<void> {
  const { settings, hardware, isSampled } = gpu;
  const size = SIZE_FOR[hardware.kind];
  const scratch = mkdtempSync(join(tmpdir(), 'bench-'));
  const peers: Peer[] = [];
  try {
    await timeCommands(gpu, size, tell);
    for (const peer of DEFAULT_PEERS[settings.engine]) {
      tell({ kind: 'doing', what: `starting ${peer}` });
      try {
        peers.push(await openPeer(peer, settings, 1, scratch));
      } catch (error) {
        if (!(error instanceof MissingPeer)) throw error;
        tell({ kind: 'note', text: `${peer} is left out: ${error.message}` });
      }
    }
    const rivals = routinePeers(peers, settings);
    if (settings.engine === 'cuda' && rivals.length === 1)
      tell({ kind: 'note', text: 'matmul is not compared with cuBLAS, which needs CuPy or PyTorch' });
    const routines = routinesAt(size, settings.engine);
    const products = routines.filter(({ kernel }) => kernel.name === 'matmul');
    await raceRoutines(isSampled ? products.slice(0, 1) : products, gpu, size, rivals, tell);
    for (const workload of KERNELS) {
      tell({ kind: 'doing', what: workload.kernel.name });
      const result = await race(workload, size, peers, 1);
      tell({ kind: 'race', result });
      tell({ kind: 'figures', figures: await measureCopy(result, peers) });
    }
    if (isSampled) return;
    const others = [...routines.filter((routine) => !products.includes(routine)), ...graphsAt(size)];
    await raceRoutines(others, gpu, size, rivals, tell);
  } finally {
    for (const peer of peers) await peer.close?.();
  }
}

export function runJob(task: Task, tell: Tell): Promise<void> {
  return task.job === 'benchmark' ? runBench(task, tell) : runSuite(task.job, task, tell);
}
