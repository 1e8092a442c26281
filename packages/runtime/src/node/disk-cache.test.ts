import {
  chmod,
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  rm,
  stat,
  truncate,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DiskCache, type DiskCacheOptions } from './disk-cache.js';

const faults = vi.hoisted(() => ({ fullUnder: '', readOnly: '', foreign: '' }));

vi.mock('node:fs/promises', async (original) => {
  const fs = await original<typeof import('node:fs/promises')>();
  return {
    ...fs,
    mkdtemp: (prefix: string) =>
      faults.readOnly && prefix.startsWith(faults.readOnly)
        ? Promise.reject(new Error('EROFS'))
        : fs.mkdtemp(prefix),
    writeFile: (...args: Parameters<typeof fs.writeFile>) =>
      faults.fullUnder && (args[0] as string).startsWith(faults.fullUnder)
        ? Promise.reject(new Error('ENOSPC'))
        : fs.writeFile(...args),
  };
});

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return {
    ...fs,
    utimesSync: (...args: Parameters<typeof fs.utimesSync>) => {
      if (faults.readOnly) throw new Error('EROFS');
      fs.utimesSync(...args);
    },
    statSync: (path: string) => {
      const status = fs.statSync(path);
      if (path === faults.foreign) status.uid += 1;
      return status;
    },
  };
});

let root: string;
let directory: string;
let builds: number;
let lines: string[];

beforeEach(async () => {
  root = await mkdtemp(join(tmpdir(), 'lanewise-test-'));
  directory = join(root, 'deep', 'cache');
  [builds, lines] = [0, []];
});

afterEach(async () => {
  Object.assign(faults, { fullUnder: '', readOnly: '', foreign: '' });
  vi.unstubAllEnvs();
  await rm(root, { recursive: true });
});

function use(key = ['a'], options: DiskCacheOptions = { directory }, text = `code for ${key.join()}`) {
  return new DiskCache({ log: (_, line) => lines.push(line), ...options }).use({
    key,
    extension: '.so',
    build: async (path) => {
      builds++;
      await writeFile(path, text);
      return { length: text.length };
    },
    load: async (path, { length }) => `${await readFile(path, 'utf8')} (${length})`,
  });
}

const pathEndingIn = async (end: string) =>
  join(
    directory,
    (await readdir(directory)).find((name) => name.endsWith(end))!,
  );

async function bytesOnDisk() {
  const files = await Promise.all((await readdir(directory)).map((name) => stat(join(directory, name))));
  return files.reduce((sum, { size }) => sum + size, 0);
}

test('an entry is built once, and kept private with its metadata', async () => {
  expect([await use(), await use(), builds]).toEqual(['code for a (10)', 'code for a (10)', 1]);
  expect(lines.at(-1)).toContain('hit on disk');
  expect(await readdir(directory)).toHaveLength(2);
  for (const path of [directory, await pathEndingIn('.so'), await pathEndingIn('.entry')]) {
    expect((await stat(path)).mode & 0o077).toBe(0);
  }
});

test('keys differ by every part, and by where the parts divide', async () => {
  for (const key of [['ab', 'c'], ['a', 'bc'], ['abc'], ['abc', '']]) await use(key);
  expect(builds).toBe(4);
});

test('LANEWISE_CACHE_DIR chooses the folder', async () => {
  vi.stubEnv('LANEWISE_CACHE_DIR', directory);
  await use(['a'], {});
  expect(await readdir(directory)).toHaveLength(2);
});

test.each([
  ['a file cut short', async () => truncate(await pathEndingIn('.so'), 4)],
  ['a changed file', async () => writeFile(await pathEndingIn('.so'), 'code for b')],
  ['a missing file', async () => rm(await pathEndingIn('.so'))],
  ['an empty record', async () => truncate(await pathEndingIn('.entry'), 0)],
  ['a record cut short', async () => truncate(await pathEndingIn('.entry'), 50)],
  [
    'changed metadata',
    async () => {
      const path = await pathEndingIn('.entry');
      await writeFile(path, (await readFile(path, 'utf8')).replace(':10}', ':11}'));
    },
  ],
])('%s is rebuilt and never loaded', async (_, damage) => {
  await use();
  await damage();
  expect([await use(), await use(), builds]).toEqual(['code for a (10)', 'code for a (10)', 2]);
});

test('racing builders with different output each load a whole entry', async () => {
  const texts = Array.from({ length: 12 }, (_, i) => String(i % 10).repeat(50_000 + i));
  const results = await Promise.all(texts.map((text) => use(['a'], { directory }, text)));
  const whole = texts.map((text) => `${text} (${text.length})`);
  expect([...results, await use()].every((result) => whole.includes(result))).toBe(true);
});

test.each([
  ['others can write to', () => chmod(directory, 0o777), 'other users can write'],
  ['its group can write to', () => chmod(directory, 0o770), 'other users can write'],
  ['others can replace', () => chmod(join(root, 'deep'), 0o777), 'other users can change'],
  ['another user owns', () => (faults.foreign = directory), 'another user'],
])('a folder that %s is not used', async (_, expose, reason) => {
  await use();
  await expose();
  expect([await use(), await use(['b']), builds]).toEqual(['code for a (10)', 'code for b (10)', 3]);
  expect(lines.join('\n')).toContain(reason);
  expect(await readdir(directory)).toHaveLength(2);
});

test('a full disk or an impossible folder still gives the result', async () => {
  await writeFile(join(root, 'file'), '');
  expect(await use(['a'], { directory: join(root, 'file', 'cache') })).toBe('code for a (10)');
  faults.fullUnder = directory;
  expect(await use()).toBe('code for a (10)');
  expect(await readdir(directory)).toEqual([]);
});

test('a read-only folder serves what it has, and with no folder to build in the error says so', async () => {
  await use();
  faults.readOnly = directory;
  expect([await use(), await use(['b']), builds]).toEqual(['code for a (10)', 'code for b (10)', 2]);
  expect(lines.join('\n')).toMatch(/could not store.*EROFS/);
  faults.readOnly = tmpdir();
  expect(await use()).toBe('code for a (10)');
  await expect(use(['b'])).rejects.toMatchObject({
    code: 'compile-failed',
    message: expect.stringContaining('no folder to build a kernel in (EROFS)'),
  });
});

test('a failed build stores nothing and leaves nothing', async () => {
  vi.stubEnv('TMPDIR', root);
  const request = {
    key: ['a'],
    extension: '.so',
    build: () => Promise.reject(new Error('cc failed')),
    load: () => 0,
  };
  await expect(new DiskCache({ directory }).use(request)).rejects.toThrow('cc failed');
  expect([await readdir(root), await readdir(directory)]).toEqual([['deep'], []]);
});

test("the cache stays near its size, and removes nothing of the user's", async () => {
  await mkdir(join(directory, 'lanewise-build-abc123'), { recursive: true, mode: 0o700 });
  await utimes(join(directory, 'lanewise-build-abc123'), 0, 0);
  await writeFile(join(directory, 'notes.txt'), 'x'.repeat(5000));
  for (let i = 0; i < 200; i++) await use([String(i)], { directory, maxBytes: 1000 });
  const names = await readdir(directory);
  expect(await bytesOnDisk()).toSatisfy((bytes: number) => bytes > 5900 && bytes <= 6000);
  expect(names.filter((name) => !/^[0-9a-f]{40}/.test(name))).toEqual(['notes.txt']);
});

test('the entries that were used longest ago go first, each with both of its files', async () => {
  const store = (key: string) => use([key], { directory, maxBytes: 3500 }, key.repeat(1000));
  let clock = 0;
  for (const key of ['a', 'b', 'c']) {
    await store(key);
    for (const name of await readdir(directory)) {
      if ((await stat(join(directory, name))).mtimeMs > 1e6)
        await utimes(join(directory, name), clock, clock);
    }
    clock++;
  }
  for (const key of ['a', 'd', 'a', 'c', 'd']) await store(key);
  expect([builds, (await readdir(directory)).length]).toEqual([4, 6]);
  await store('b');
  expect(builds).toBe(5);
});

test('LANEWISE_CACHE_MAX_MIB holds the size to a few percent over, with entries far smaller', async () => {
  vi.stubEnv('LANEWISE_CACHE_MAX_MIB', '1');
  for (let i = 0; i < 250; i++) await use([String(i)], { directory }, 'x'.repeat(8000));
  expect((await bytesOnDisk()) / 2 ** 20).toSatisfy((share: number) => share > 0.98 && share < 1.05);
});

test('an entry over the limit is used and not kept, and evicts nothing', async () => {
  await use();
  expect(await use(['b'], { directory, maxBytes: 500 }, 'x'.repeat(600))).toMatch(/x \(600\)$/);
  expect(await readdir(directory)).toHaveLength(2);
  vi.stubEnv('LANEWISE_CACHE_MAX_MIB', '0');
  expect([await use(['c']), await readdir(directory)]).toEqual(['code for c (10)', []]);
});

test.each(['1GB', '-1', '0.5', ' ', '1e99'])('the limit %j is refused', (setting) => {
  vi.stubEnv('LANEWISE_CACHE_MAX_MIB', setting);
  expect(() => new DiskCache()).toThrow(/LANEWISE_CACHE_MAX_MIB must be a whole number/);
});

test("usage counts the entries, and clear removes them and nothing of the user's", async () => {
  const cache = new DiskCache({ directory, maxBytes: 7000 });
  await cache.clear();
  expect(await cache.usage()).toEqual({ directory, entries: 0, bytes: 0, maxBytes: 7000 });
  expect(await readdir(root)).toEqual([]);
  for (const key of ['a', 'b', 'c']) await use([key]);
  const bytes = await bytesOnDisk();
  await writeFile(join(directory, 'notes.txt'), 'mine');
  await chmod(directory, 0o777);
  expect(await cache.usage()).toMatchObject({ entries: 3, bytes, unusable: 'other users can write to it' });
  await cache.clear();
  expect(await readdir(directory)).toEqual(['notes.txt']);
});

test('equal requests at one time share one build, and its failure', async () => {
  const cache = new DiskCache({ directory });
  const request = (text: string) =>
    cache.use({
      key: [text],
      extension: '.so',
      build: (path) => (builds++, text ? writeFile(path, text) : Promise.reject(new Error('no code'))),
      load: (path) => readFile(path, 'utf8'),
    });
  const results = await Promise.allSettled(['a', 'a', 'a', '', ''].map(request));
  expect(results).toMatchObject([
    { value: 'a' },
    { value: 'a' },
    { value: 'a' },
    { reason: {} },
    { reason: {} },
  ]);
  expect(builds).toBe(2);
  await expect(request('')).rejects.toThrow('no code');
  expect(builds).toBe(3);
});

test('bytes that were written are read by another cache, unless they have changed on disk', async () => {
  const contents = { bytes: Buffer.from('code'), metadata: { span: 8 } };
  await new DiskCache({ directory }).write(['key'], contents);
  const other = new DiskCache({ directory });
  expect([other.read(['key']), other.read(['another'])]).toMatchObject([contents, undefined]);
  const file = (await readdir(directory)).find((name) => !name.endsWith('.entry'))!;
  await writeFile(join(directory, file), 'cods');
  expect(other.read(['key'])).toBeUndefined();
});

test('a write to a read-only folder is dropped', async () => {
  faults.readOnly = directory;
  const cache = new DiskCache({ directory });
  await cache.write(['key'], { bytes: Buffer.from('code'), metadata: undefined });
  expect(cache.read(['key'])).toBeUndefined();
});
