import { expect, test } from 'vitest';
import { cpuQuota } from './cpu-quota.js';

const V2 = '30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n';
const v1 = (root: string, point = '/sys/fs/cgroup/cpu,cpuacct') =>
  '33 25 0:28 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n' +
  `34 25 0:29 ${root} ${point} rw,relatime - cgroup cgroup rw,cpu,cpuacct\n`;

function quota(groups: string, mounts: string, files: Record<string, string>) {
  const all: Record<string, string> = {
    '/proc/self/cgroup': groups,
    '/proc/self/mountinfo': mounts,
    ...files,
  };
  return cpuQuota((path) => all[path]);
}

const v1Limit = (folder: string, time: number) => ({
  [`${folder}/cpu.cfs_quota_us`]: `${time}\n`,
  [`${folder}/cpu.cfs_period_us`]: '100000\n',
});

test('a version 2 container has its limit at the root', () => {
  expect(quota('0::/\n', V2, { '/sys/fs/cgroup/cpu.max': '150000 100000\n' })).toBe(1.5);
});

test('the tightest limit among a group and its parents applies', () => {
  const files = {
    '/sys/fs/cgroup/pods/cpu.max': '800000 100000\n',
    '/sys/fs/cgroup/pods/a/cpu.max': '100000 50000\n',
    '/sys/fs/cgroup/pods/a/b:c/cpu.max': 'max 100000\n',
    '/sys/fs/cgroup/pods/other/cpu.max': '1000 100000\n',
  };
  expect(quota('0::/pods/a/b:c\n', V2, files)).toBe(2);
});

test('version 1 follows the cpu controller, and not cpuset', () => {
  const files = v1Limit('/sys/fs/cgroup/cpu,cpuacct/job', 300000);
  expect(quota('5:cpuset:/\n4:cpu,cpuacct:/job\n0::/\n', v1('/'), files)).toBe(3);
});

test('a version 1 container mounts its own group', () => {
  const files = v1Limit('/my groups', 50000);
  expect(quota('4:cpu,cpuacct:/docker/f00\n', v1('/docker/f00', String.raw`/my\040groups`), files)).toBe(0.5);
});

test('no limit, no files and nonsense all mean no quota', () => {
  expect(quota('4:cpu:/\n', v1('/'), v1Limit('/sys/fs/cgroup/cpu,cpuacct', -1))).toBe(Infinity);
  expect(quota('0::/\n', V2, { '/sys/fs/cgroup/cpu.max': 'max 100000\n' })).toBe(Infinity);
  expect(quota('0::/\n', V2, { '/sys/fs/cgroup/cpu.max': '' })).toBe(Infinity);
  expect(cpuQuota(() => undefined)).toBe(Infinity);
  expect(cpuQuota(() => 'nonsense')).toBe(Infinity);
});
