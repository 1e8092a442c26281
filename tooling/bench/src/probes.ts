/** Measurements that need a new process each. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { LanewiseSettings } from './peers/lanewise.js';
import { median } from './statistics.js';
import type { Figure } from './targets.js';

export interface FirstLaunch {
  readonly openMs: number;
  readonly launchMs: number;
}

export interface Startup {
  readonly cold: FirstLaunch;
  readonly cached: FirstLaunch;
  /** The cache is filled, but not with this kernel. */
  readonly fresh: FirstLaunch;
}

export interface Readiness {
  readonly kernels: number;
  readonly readyMs: number;
}

export interface MemoryFigures {
  readonly allocationNsFew: number;
  readonly allocationNsMany: number;
  readonly residentFirstMillion: number;
  readonly residentSecondMillion: number;
}

function probe(name: string, settings: LanewiseSettings, cache: string, ...more: string[]): unknown {
  const script = fileURLToPath(new URL(`probes/${name}${extname(import.meta.url)}`, import.meta.url));
  const args = [...process.execArgv, '--expose-gc', script, JSON.stringify(settings), ...more];
  const env = { ...process.env, LANEWISE_CACHE_DIR: cache };
  return JSON.parse(execFileSync(process.execPath, args, { env, encoding: 'utf8' }));
}

export function measureStartup(settings: LanewiseSettings, scratch: string, rounds: number): Startup {
  const caches = Array.from({ length: rounds }, () => mkdtempSync(join(scratch, 'cache-')));
  const launchInEach = (factor: number): FirstLaunch => {
    const runs = caches.map((cache) => probe('first-launch', settings, cache, String(factor)) as FirstLaunch);
    return {
      openMs: median(runs.map((run) => run.openMs)),
      launchMs: median(runs.map((run) => run.launchMs)),
    };
  };
  return { cold: launchInEach(1), cached: launchInEach(1), fresh: launchInEach(2) };
}

/** The kernels of these workloads are prepared at once: with an empty cache, and then with the one that this leaves. */
export function measureReadiness(
  settings: LanewiseSettings,
  scratch: string,
  workloads: readonly string[],
): Record<'cold' | 'cached', Readiness> {
  const cache = mkdtempSync(join(scratch, 'cache-'));
  const prepare = (): Readiness => probe('all-kernels', settings, cache, ...workloads) as Readiness;
  return { cold: prepare(), cached: prepare() };
}

export function measureRecording(settings: LanewiseSettings, scratch: string): Figure[] {
  return probe('recording', settings, mkdtempSync(join(scratch, 'cache-'))) as Figure[];
}

export function measureMemory(settings: LanewiseSettings, scratch: string): MemoryFigures {
  return probe('memory', settings, mkdtempSync(join(scratch, 'cache-'))) as MemoryFigures;
}
