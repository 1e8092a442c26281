/** Lanewise beside itself, with one setting changed. */
import { availableParallelism } from 'node:os';
import type { Peer } from '../peer.js';
import { isGpu, lanewisePeer, type LanewiseSettings } from '../peers/lanewise.js';
import { race } from '../race.js';
import { geometricMean } from '../statistics.js';
import type { Figure } from '../targets.js';
import type { Size, LanewiseWorkload } from '../workload.js';
import { fastMathPairs } from './fast-math.js';

/** These do hundreds of operations for each byte that they move. */
const COMPUTE_BOUND = ['mandelbrot', 'n-body', 'k-means', 'ray-marcher'];

type Side = readonly [LanewiseWorkload, Peer<LanewiseWorkload>];

/** The time of the first side over that of the second, in rounds that they take in turn. */
async function timeRatio(sides: readonly [Side, Side], size: Size, rounds: number): Promise<number> {
  // A race tells its peers apart by name.
  const names = ['lanewise', 'js'] as const;
  const peers = sides.map(([workload, peer], index): Peer<LanewiseWorkload> => ({
    ...peer,
    name: names[index]!,
    enter: (_, problem) => peer.enter(workload, problem),
  }));
  const { name, milliseconds, faults } = await race(sides[0][0], size, peers, rounds);
  for (const fault of Object.values(faults)) throw new Error(`${name}: ${fault}`);
  return milliseconds.lanewise! / milliseconds.js!;
}

export async function measureSettings(
  settings: LanewiseSettings,
  workloads: readonly LanewiseWorkload[],
  size: Size,
  rounds: number,
): Promise<Figure[]> {
  const figures: Figure[] = [];

  async function contrast(
    title: string,
    chosen: readonly LanewiseWorkload[],
    changes: readonly [Partial<LanewiseSettings>, Partial<LanewiseSettings>],
    target: Pick<Figure, 'atLeast' | 'atMost'>,
  ): Promise<void> {
    if (chosen.length === 0) return;
    const [slow, fast] = await Promise.all(changes.map((change) => lanewisePeer({ ...settings, ...change })));
    const ratios: number[] = [];
    for (const workload of chosen) {
      const value = await timeRatio(
        [
          [workload, slow!],
          [workload, fast!],
        ],
        size,
        rounds,
      );
      ratios.push(value);
      figures.push({ label: `${title}, ${workload.kernel.name}`, value, unit: '×' });
    }
    figures.push({ label: `${title}, geometric mean`, value: geometricMean(ratios), unit: '×', ...target });
  }

  await contrast('checked over unchecked time', workloads, [{ mode: 'checked' }, { mode: 'unchecked' }], {
    atMost: 1.1,
  });
  if (!isGpu(settings.engine) && availableParallelism() > 1) {
    const busy = workloads.filter(({ kernel }) => COMPUTE_BOUND.includes(kernel.name));
    await contrast('two workers beside one', busy, [{ threads: 1 }, { threads: 2 }], { atLeast: 1.8 });
  }
  const peer = await lanewisePeer(settings);
  for (const [exact, fast] of fastMathPairs()) {
    const value = await timeRatio(
      [
        [exact, peer],
        [fast, peer],
      ],
      size,
      rounds,
    );
    figures.push({ label: `fastMath beside the default, ${exact.kernel.name}`, value, unit: '×' });
  }
  return figures;
}
