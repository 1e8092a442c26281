import { chain } from '../graphs/chain.js';
import { trainingStep } from '../graphs/training-step.js';
import type { Peer, PeerName } from '../peer.js';
import type { Engine } from '../peers/lanewise.js';
import { race, type RaceResult } from '../race.js';
import { geometricMean } from '../statistics.js';
import { speedup, type Figure } from '../targets.js';
import type { Size } from '../workload.js';
import { convolutions } from './convolution.js';
import { doubleMatmul, matmuls } from './matmul.js';
import type { Routine } from './routine.js';
import { sorts } from './sort.js';

export interface RoutineResult extends RaceResult {
  readonly routine: string;
  readonly flops?: number | undefined;
}

/** The least geometric mean of Lanewise's speed over a peer's. CuPy and PyTorch multiply with cuBLAS. */
const TARGETS: Readonly<Record<Engine, Readonly<Record<string, Partial<Record<PeerName, number>>>>>> = {
  native: {
    matmul: { openblas: 0.9 },
    sort: { js: 5 },
    chain: { openblas: 3 },
    'training-step': { tfjs: 3 },
  },
  wasm: { matmul: { jax: 1, tfjs: 1 } },
  webgpu: {},
  cuda: { matmul: { cupy: 0.7, torch: 0.7 } },
};

export function routinesAt(size: Size, engine: Engine): Routine[] {
  const doubles = engine === 'webgpu' ? [] : [doubleMatmul(size)];
  return [...matmuls(size), ...doubles, ...sorts(size), ...convolutions(size)];
}

export function graphsAt(size: Size): Routine[] {
  return [chain(size), trainingStep(size)];
}

export async function raceRoutine(
  routine: Routine,
  size: Size,
  peers: readonly Peer<Routine>[],
  rounds: number,
): Promise<RoutineResult> {
  const { title, kernel, flops } = routine;
  return { ...(await race(routine, size, peers, rounds)), name: title, routine: kernel.name, flops };
}

export function routineFigures(results: readonly RoutineResult[], engine: Engine): Figure[] {
  return [...new Set(results.map(({ routine }) => routine))].flatMap((routine) => {
    const own = results.filter((result) => result.routine === routine);
    const peers = new Set(own.flatMap(({ milliseconds }) => Object.keys(milliseconds) as PeerName[]));
    return [...peers].flatMap((peer): Figure[] => {
      const isRate = peer === 'lanewise';
      const values = own.flatMap(
        (result) =>
          (isRate
            ? result.flops && result.flops / result.milliseconds.lanewise! / 1e6
            : speedup(result, peer)) || [],
      );
      if (values.length === 0) return [];
      const label = `${routine}, geometric mean of ${values.length}${isRate ? '' : ` against ${peer}`}`;
      return [
        {
          label,
          value: geometricMean(values),
          unit: isRate ? 'GFLOP/s' : '×',
          atLeast: TARGETS[engine][routine]?.[peer],
        },
      ];
    });
  });
}
