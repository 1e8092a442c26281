/** The share of the processor that Linux control groups allow this process. */
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { posix } from 'node:path';

/** Gives `undefined` for a file that cannot be read. */
export type ReadText = (path: string) => string | undefined;

function readSystemFile(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

interface Hierarchy {
  /** Whether a line of `/proc/self/cgroup` with these controllers places us in it. */
  readonly lists: (controllers: string) => boolean;
  readonly isMountedAs: (type: string, options: string) => boolean;
  /** A group's allowed time and its period. The first is `max` or -1 where there is no limit. */
  readonly limit: (folder: string, read: ReadText) => readonly (string | undefined)[];
}

const hasCpu = (list: string): boolean => list.split(',').includes('cpu');

const HIERARCHIES: readonly Hierarchy[] = [
  {
    lists: hasCpu,
    isMountedAs: (type, options) => type === 'cgroup' && hasCpu(options),
    limit: (folder, read) => [read(`${folder}/cpu.cfs_quota_us`), read(`${folder}/cpu.cfs_period_us`)],
  },
  {
    lists: (controllers) => controllers === '',
    isMountedAs: (type) => type === 'cgroup2',
    limit: (folder, read) => read(`${folder}/cpu.max`)?.split(' ') ?? [],
  },
];

function unescapeMountPath(path: string): string {
  return path.replaceAll(/\\([0-7]{3})/g, (_, octal: string) => String.fromCodePoint(parseInt(octal, 8)));
}

/** Our group's folder and its parents, as far as they are mounted: each one's limit applies. */
function groupFolders(hierarchy: Hierarchy, groups: string, mounts: string): string[] {
  const group = [...groups.matchAll(/^\d+:([^:]*):(.*)$/gm)].find((line) => hierarchy.lists(line[1]!))?.[2];
  if (group === undefined) return [];
  return [...mounts.matchAll(/^\S+ \S+ \S+ (\S+) (\S+) .*? - (\S+) \S+ (\S+)$/gm)]
    .filter((mount) => hierarchy.isMountedAs(mount[3]!, mount[4]!))
    .flatMap((mount) => {
      const steps = posix.relative(unescapeMountPath(mount[1]!), group).split('/').filter(Boolean);
      const folders = [unescapeMountPath(mount[2]!)];
      if (steps[0] !== '..') for (const step of steps) folders.push(`${folders.at(-1)}/${step}`);
      return folders;
    });
}

/** How many cores' worth of time the process may use. `Infinity` when nothing limits it. */
export function cpuQuota(read: ReadText = readSystemFile): number {
  const groups = read('/proc/self/cgroup') ?? '';
  const mounts = read('/proc/self/mountinfo') ?? '';
  const limits = HIERARCHIES.flatMap((hierarchy) =>
    groupFolders(hierarchy, groups, mounts).map((folder) => {
      const [time, period] = hierarchy.limit(folder, read);
      return Number(time) / Number(period);
    }),
  );
  return Math.min(...limits.filter((cores) => cores > 0));
}

/** The cores that the affinity mask and the quota leave to the process. */
export function usableCores(quota: number = cpuQuota()): number {
  return Math.min(availableParallelism(), Math.ceil(quota));
}
