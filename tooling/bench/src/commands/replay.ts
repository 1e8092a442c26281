import type { Peer } from '../peer.js';
import { cudaPeer } from '../peers/cuda.js';
import { lanewisePeer, type LanewiseSettings } from '../peers/lanewise.js';
import { race, type RaceResult } from '../race.js';
import { speedup, type Figure } from '../targets.js';
import type { Size } from '../workload.js';
import { launchChain } from '../workloads/launch-chain.js';

/** The chain of small launches as one command buffer: beside PoCL's launches, or a CUDA graph built by hand. */
export async function measureReplay(
  settings: LanewiseSettings,
  size: Size,
  others: readonly Peer[],
  rounds: number,
): Promise<{ result: RaceResult; figures: Figure[] }> {
  const { engine, index = 0 } = settings;
  const byHand = engine === 'cuda' ? [await cudaPeer(index, 'replayed')] : [];
  try {
    const peers = [
      await lanewisePeer(settings, 'replayed'),
      ...byHand,
      ...others.filter(({ name }) => name === 'pocl'),
    ];
    const result = { ...(await race(launchChain, size, peers, rounds)), name: 'replay' };
    const figures = Object.entries(result.milliseconds).map(([peer, time]): Figure => ({
      label: `${result.launches} launches ${peer === 'pocl' ? 'on' : 'replayed by'} ${peer}`,
      value: result.launches / time,
      unit: 'per ms',
    }));
    const [pocl, cuda] = [speedup(result, 'pocl'), speedup(result, 'cuda')];
    if (pocl)
      figures.push({
        label: 'replay against pocl',
        value: pocl,
        unit: '×',
        atLeast: engine === 'native' ? 20 : undefined,
      });
    if (cuda)
      figures.push({
        label: 'time of replay over a graph built by hand',
        value: 1 / cuda,
        unit: '×',
        atMost: 1.1,
      });
    return { result, figures };
  } finally {
    await byHand[0]?.close?.();
  }
}
