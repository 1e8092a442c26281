/** Turns measurements into the figures that the project has targets for. */
import type { PeerName } from './peer.js';
import type { MemoryFigures, Startup } from './probes.js';
import type { RaceResult } from './race.js';
import { geometricMean } from './statistics.js';

export interface Figure {
  readonly label: string;
  readonly value: number;
  readonly unit: string;
  readonly atLeast?: number;
  readonly atMost?: number;
}

/** How many times faster than a peer Lanewise was, if both gave the right answer. */
export function speedup({ milliseconds }: RaceResult, peer: PeerName): number | undefined {
  const [theirs, ours] = [milliseconds[peer], milliseconds.lanewise];
  return theirs && ours ? theirs / ours : undefined;
}

function bandwidthFigures(result: RaceResult): Figure[] {
  const { name, bytesMoved, milliseconds } = result;
  if (!bytesMoved) return [];
  const figures = Object.entries(milliseconds).map(([peer, time]): Figure => ({
    label: `${name} on ${peer}`,
    value: bytesMoved / time / 1e6,
    unit: 'GB/s',
  }));
  const share = speedup(result, 'c');
  if (share)
    figures.push({ label: `${name}, share of C's bandwidth`, value: 100 * share, unit: '%', atLeast: 85 });
  return figures;
}

export function kernelFigures(results: readonly RaceResult[]): Figure[] {
  const figures: Figure[] = [];
  for (const [peer, atLeast] of [
    ['pocl', 2.5],
    ['c', 0.6],
    ['js', undefined],
  ] as const) {
    const ratios = results.flatMap((result) => speedup(result, peer) ?? []);
    if (ratios.length === 0) continue;
    const label = `geometric mean of ${ratios.length} against ${peer}`;
    figures.push({ label, value: geometricMean(ratios), unit: '×', atLeast });
    if (peer === 'pocl')
      figures.push({ label: 'worst against pocl', value: Math.min(...ratios), unit: '×', atLeast: 1 });
  }
  return [...figures, ...results.flatMap(bandwidthFigures)];
}

export function launchFigures(result: RaceResult): Figure[] {
  const figures = Object.entries(result.milliseconds).map(([peer, time]): Figure => ({
    label: `${result.launches} dependent launches on ${peer}`,
    value: result.launches / time,
    unit: 'per ms',
  }));
  const value = speedup(result, 'pocl');
  return value ? [...figures, { label: 'launch rate against pocl', value, unit: '×', atLeast: 3 }] : figures;
}

export function startupFigures({ cold, cached }: Startup): Figure[] {
  return [
    { label: 'openDevice, empty cache', value: cold.openMs, unit: 'ms' },
    { label: 'first launch, empty cache', value: cold.launchMs, unit: 'ms', atMost: 500 },
    { label: 'openDevice, filled cache', value: cached.openMs, unit: 'ms' },
    { label: 'first launch from the disk cache', value: cached.launchMs, unit: 'ms', atMost: 30 },
  ];
}

export function memoryFigures(memory: MemoryFigures): Figure[] {
  const {
    allocationNsFew: few,
    allocationNsMany: many,
    residentFirstMillion,
    residentSecondMillion,
  } = memory;
  return [
    { label: 'alloc and dispose, 100 live buffers', value: few, unit: 'ns' },
    { label: 'alloc and dispose, 100,000 live buffers', value: many, unit: 'ns' },
    { label: 'cost with 100,000 over cost with 100', value: many / few, unit: '×', atMost: 1.5 },
    {
      label: 'resident over a million launches and allocations',
      value: residentFirstMillion / 2 ** 20,
      unit: 'MiB',
    },
    {
      label: 'growth in a second million',
      value: (residentSecondMillion - residentFirstMillion) / 2 ** 20,
      unit: 'MiB',
      atMost: 8,
    },
  ];
}
