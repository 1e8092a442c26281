/** How soon kernels are ready from our own generator, beside the same through a C compiler. */
import type { LanewiseSettings } from './peers/lanewise.js';
import { measureReadiness, measureStartup } from './probes.js';
import type { Figure } from './targets.js';

export function measureCompilation(
  settings: LanewiseSettings,
  scratch: string,
  workloads: readonly string[],
  rounds: number,
): Figure[] {
  const { cold, cached } = measureReadiness(settings, scratch, workloads);
  const label = `${cold.kernels} kernels ready`;
  const figures: Figure[] = [
    { label: `${label}, empty cache`, value: cold.readyMs, unit: 'ms' },
    { label: `${label}, filled cache`, value: cached.readyMs, unit: 'ms' },
  ];
  if (settings.engine !== 'native') return figures;
  const throughC = { ...settings, compiler: process.env.CC ?? 'cc' };
  const { readyMs } = measureReadiness(throughC, scratch, workloads).cold;
  const { launchMs } = measureStartup(throughC, scratch, rounds).cold;
  return [
    ...figures,
    { label: `${label} through C, empty cache`, value: readyMs, unit: 'ms' },
    { label: 'sooner than through C', value: readyMs / cold.readyMs, unit: '×', atLeast: 4 },
    { label: 'first launch through C, empty cache', value: launchMs, unit: 'ms' },
  ];
}
