/** Turns measurements into the figures that the project has targets for. */
import { PEER_NAMES, type PeerName } from './peer.js';
import type { Engine } from './peers/lanewise.js';
import type { MemoryFigures, Startup } from './probes.js';
import type { RaceResult } from './race.js';
import { geometricMean, median } from './statistics.js';

export interface Figure {
  readonly label: string;
  readonly value: number;
  readonly unit: string;
  readonly atLeast?: number;
  readonly atMost?: number;
}

/** The least that Lanewise's speed over a peer's should be: in the geometric mean, and on its worst workload. */
const RATIO_TARGETS: Readonly<Record<Engine, Partial<Record<PeerName, { mean?: number; worst?: number }>>>> =
  {
    native: { pocl: { mean: 4, worst: 1 }, c: { mean: 1 }, ispc: { mean: 1 }, opencv: { mean: 1 } },
    wasm: { pocl: { mean: 1.5 } },
    webgpu: { wgsl: { mean: 0.9 } },
    cuda: { cuda: { mean: 0.9 } },
  };

/** The same for whole programs, beside C. */
const PROGRAM_TARGETS: Readonly<Partial<Record<Engine, { mean: number; worst: number }>>> = {
  native: { mean: 1.3, worst: 0.6 },
  wasm: { mean: 0.7, worst: 0.25 },
};

export function meetsTarget({ value, atLeast = -Infinity, atMost = Infinity }: Figure): boolean {
  return value >= atLeast && value <= atMost;
}

/** How many times faster than a peer Lanewise was, if both gave the right answer. */
export function speedup({ milliseconds }: RaceResult, peer: PeerName): number | undefined {
  const [theirs, ours] = [milliseconds[peer], milliseconds.lanewise];
  return theirs && ours ? theirs / ours : undefined;
}

function bandwidthFigures(result: RaceResult, engine: Engine): Figure[] {
  const { name, bytesMoved, milliseconds } = result;
  if (!bytesMoved) return [];
  const figures = Object.entries(milliseconds).map(([peer, time]): Figure => ({
    label: `${name} on ${peer}`,
    value: bytesMoved / time / 1e6,
    unit: 'GB/s',
  }));
  const share = speedup(result, 'c');
  if (share && engine === 'native')
    figures.push({ label: `${name}, share of C's bandwidth`, value: 100 * share, unit: '%', atLeast: 85 });
  return figures;
}

/** The geometric mean of Lanewise's speed over each peer's, and the worst where that has a target. */
export function ratioFigures(results: readonly RaceResult[], engine: Engine): Figure[] {
  return PEER_NAMES.filter((peer) => peer !== 'lanewise').flatMap((peer) => {
    const ratios = results.flatMap((result) => speedup(result, peer) ?? []);
    if (ratios.length === 0) return [];
    const { mean, worst } = RATIO_TARGETS[engine][peer] ?? {};
    const label = `geometric mean of ${ratios.length} against ${peer}`;
    const figures: Figure[] = [{ label, value: geometricMean(ratios), unit: '×', atLeast: mean }];
    if (worst)
      figures.push({ label: `worst against ${peer}`, value: Math.min(...ratios), unit: '×', atLeast: worst });
    return figures;
  });
}

export function programFigures(results: readonly RaceResult[], engine: Engine): Figure[] {
  const ratios = results.flatMap((result) => speedup(result, 'c') ?? []);
  if (ratios.length === 0) return [];
  const { mean, worst } = PROGRAM_TARGETS[engine] ?? {};
  const least = Math.min(...ratios);
  const slowest = results.find((result) => speedup(result, 'c') === least)!;
  const label = `geometric mean of ${ratios.length} programs against c`;
  return [
    { label, value: geometricMean(ratios), unit: '×', atLeast: mean },
    { label: 'median against c', value: median(ratios), unit: '×' },
    { label: `worst against c, ${slowest.name}`, value: least, unit: '×', atLeast: worst },
  ];
}

export function kernelFigures(results: readonly RaceResult[], engine: Engine): Figure[] {
  return [...ratioFigures(results, engine), ...results.flatMap((result) => bandwidthFigures(result, engine))];
}

/** `copyMs` is the time of a copy that moves as many bytes as the workload. */
export function copyFigures(
  { name, bytesMoved, milliseconds }: RaceResult,
  copyMs: number,
  by: PeerName,
): Figure[] {
  const copy: Figure = { label: 'device-to-device copy', value: bytesMoved! / copyMs / 1e6, unit: 'GB/s' };
  if (!milliseconds.lanewise) return [copy];
  const [label, value] = [`${name}, share of a copy's bandwidth`, (100 * copyMs) / milliseconds.lanewise];
  return [copy, { label, value, unit: '%', atLeast: by === 'cuda' ? 90 : undefined }];
}

export function launchFigures(result: RaceResult, engine: Engine): Figure[] {
  const figures = Object.entries(result.milliseconds).map(([peer, time]): Figure => ({
    label: `${result.launches} dependent launches on ${peer}`,
    value: result.launches / time,
    unit: 'per ms',
  }));
  const value = speedup(result, 'pocl');
  const atLeast = engine === 'native' ? 5 : undefined;
  return value ? [...figures, { label: 'launch rate against pocl', value, unit: '×', atLeast }] : figures;
}

export function hostTimeFigure(microseconds: number, engine: Engine): Figure {
  return {
    label: 'host time per launch',
    value: microseconds,
    unit: 'µs',
    atMost: engine === 'cuda' ? 5 : undefined,
  };
}

export function startupFigures({ cold, cached, fresh }: Startup, engine: Engine): Figure[] {
  const [fromCold, fromCache] = engine === 'native' ? [20, 30] : [];
  return [
    { label: 'openDevice, empty cache', value: cold.openMs, unit: 'ms' },
    { label: 'first launch, empty cache', value: cold.launchMs, unit: 'ms', atMost: fromCold },
    { label: 'openDevice, filled cache', value: cached.openMs, unit: 'ms' },
    { label: 'first launch from the disk cache', value: cached.launchMs, unit: 'ms', atMost: fromCache },
    { label: 'first launch of a kernel that a filled cache lacks', value: fresh.launchMs, unit: 'ms' },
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
