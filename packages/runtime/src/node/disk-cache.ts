import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, utimesSync } from 'node:fs';
import { mkdtemp, readFile, rename, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { LanewiseError } from '@lanewise/core';
import { invalid, reasonOf } from '../failures.js';
import { environmentLogger, type Logger } from '../logger.js';
import { listEntries, remove, removeEntries, shrinkTo, WORK_FOLDER_PREFIX } from './cache-folder.js';

export interface DiskCacheOptions {
  /** The default is `LANEWISE_CACHE_DIR`, or else `lanewise` in the user's cache folder. */
  readonly directory?: string | undefined;
  /** Past this size the entries used longest ago are removed. The default is `LANEWISE_CACHE_MAX_MIB`, or else 1 GiB. */
  readonly maxBytes?: number | undefined;
  readonly log?: Logger | undefined;
}

export interface CacheRequest<Result, Metadata = void> {
  /** Everything that the file depends on. */
  readonly key: readonly string[];
  /** Such as `.so`. */
  readonly extension: string;
  /** Writes the file at `path`, in an empty private folder. What it returns is kept with the file, as JSON. */
  build(path: string): Promise<Metadata>;
  /** The file is whole, and stays at `path` until this settles. A path never holds two different contents. */
  load(path: string, metadata: Metadata): Result | Promise<Result>;
}

export interface CacheUsage {
  readonly directory: string;
  readonly entries: number;
  readonly bytes: number;
  readonly maxBytes: number;
  /** Why the folder is not used, if it is not. */
  readonly unusable?: string;
}

export interface CacheContents<Metadata = void> {
  readonly bytes: Uint8Array;
  /** It is kept as JSON. */
  readonly metadata: Metadata;
}

interface Entry<Metadata> extends CacheContents<Metadata> {
  readonly path: string;
}

const DEFAULT_MAX_MIB = 1024;
/**
 * Looking at every entry is slow, and processes share no count. So a store looks with a chance in proportion to its
 * size, which comes to this many looks while the limit's worth of bytes is stored.
 */
const PRUNES_PER_LIMIT = 64;
const WRITABLE_BY_OTHERS = 0o022;
const WRITABLE_BY_ALL = 0o002;
const STICKY = 0o1000;

function digest(...parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${Buffer.byteLength(part)}:`).update(part);
  return hash.digest('hex').slice(0, 40);
}

function defaultDirectory(): string {
  const { LANEWISE_CACHE_DIR: chosen, XDG_CACHE_HOME: caches } = process.env;
  return chosen || join(caches && isAbsolute(caches) ? caches : join(homedir(), '.cache'), 'lanewise');
}

function defaultMaxBytes(): number {
  const setting = process.env['LANEWISE_CACHE_MAX_MIB'] || String(DEFAULT_MAX_MIB);
  if (!/^\d{1,9}$/.test(setting)) {
    throw invalid(
      `LANEWISE_CACHE_MAX_MIB must be a whole number of MiB, such as 500, but is ${JSON.stringify(setting)}.`,
    );
  }
  return Number(setting) * 2 ** 20;
}

/** Entries are machine code that gets loaded, so nobody else may be able to add or swap one. */
function openPrivateFolder(directory: string): string {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const real = realpathSync.native(directory);
  const user = process.getuid?.();
  if (user === undefined) return real;
  const { uid, mode } = statSync(real);
  if (uid !== user) throw new Error('it belongs to another user');
  if (mode & WRITABLE_BY_OTHERS) throw new Error('other users can write to it');
  for (let parent = dirname(real); parent !== dirname(parent); parent = dirname(parent)) {
    const above = statSync(parent);
    const open = above.mode & WRITABLE_BY_ALL && !(above.mode & STICKY);
    if (open || (above.uid !== user && above.uid !== 0)) throw new Error(`other users can change ${parent}`);
  }
  return real;
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/**
 * Files that are slow to build, shared by one user's processes. An entry is a file named by its key and its
 * checksum, and a record that points to it. Both appear by a rename, so a reader never needs a lock.
 *
 * A hit reads its few small files synchronously: a dozen trips through Node's thread pool take far longer.
 */
export class DiskCache {
  readonly #directory: string | undefined;
  readonly #maxBytes: number;
  readonly #log: Logger;
  /** By entry, the build that this cache has running. */
  readonly #building = new Map<string, Promise<unknown>>();

  constructor({ directory, maxBytes = defaultMaxBytes(), log = environmentLogger() }: DiskCacheOptions = {}) {
    this.#directory = directory;
    this.#maxBytes = maxBytes;
    this.#log = log;
  }

  /** Loads the entry, after building it if need be. A folder that cannot be used costs only time. */
  async use<Result, Metadata = void>(request: CacheRequest<Result, Metadata>): Promise<Result> {
    if (!/^(\.\w+)*$/.test(request.extension)) {
      throw new LanewiseError(
        'invalid-argument',
        `A cache entry's extension must look like ".so", but is ${JSON.stringify(request.extension)}.`,
      );
    }
    const name = digest(request.extension, ...request.key);
    const folder = this.#open();
    // A function that defines its kernel at each call asks for one entry many times at once.
    if (folder && this.#building.has(name)) await this.#building.get(name);
    const found = folder && this.#find<Metadata>(folder, name, request.extension);
    if (found) {
      try {
        const result = await request.load(found.path, found.metadata);
        this.#log('cache', `hit on disk: ${found.path}`);
        return result;
      } catch (error) {
        this.#log('cache', `${found.path} did not load: ${reasonOf(error)}`);
      }
    }
    this.#log('cache', `miss on disk: ${name}`);
    const building = this.#build(request, name, folder);
    if (!this.#building.has(name)) {
      const forget = (): boolean => this.#building.delete(name);
      building.then(forget, forget);
      this.#building.set(name, building);
    }
    return building;
  }

  /** What `write` kept under this key. It gives the very bytes that passed the checksum. */
  read<Metadata = void>(key: readonly string[]): CacheContents<Metadata> | undefined {
    const [name, folder] = [digest('', ...key), this.#open()];
    const found = folder === undefined ? undefined : this.#find<Metadata>(folder, name, '');
    this.#log('cache', found ? `hit on disk: ${found.path}` : `miss on disk: ${name}`);
    return found;
  }

  /** Keeps what was made in memory, if the folder allows. Never rejects. */
  async write<Metadata = void>(key: readonly string[], contents: CacheContents<Metadata>): Promise<void> {
    const folder = this.#open();
    if (folder) await this.#store(folder, digest('', ...key), '', contents);
  }

  /** What the folder holds now. It makes no folder. */
  async usage(): Promise<CacheUsage> {
    const directory = resolve(this.#directory ?? defaultDirectory());
    const entries = await listEntries(directory);
    const bytes = entries.reduce((sum, entry) => sum + entry.bytes, 0);
    const usage = { directory, entries: entries.length, bytes, maxBytes: this.#maxBytes };
    try {
      if (existsSync(directory)) openPrivateFolder(directory);
      return usage;
    } catch (error) {
      return { ...usage, unusable: reasonOf(error) };
    }
  }

  /** Removes every entry and no other file, or rejects. Processes that use the cache meanwhile build again. */
  async clear(): Promise<void> {
    await removeEntries(await listEntries(resolve(this.#directory ?? defaultDirectory())));
  }

  async #build<Result, Metadata>(
    request: CacheRequest<Result, Metadata>,
    name: string,
    folder: string | undefined,
  ): Promise<Result> {
    // The build runs in the temporary folder, so that a cache on a full disk cannot fail it.
    const work = await this.#workFolder(folder);
    try {
      const path = join(work, name + request.extension);
      const metadata = await request.build(path);
      const bytes = folder && (await readFile(path).catch(() => undefined));
      const stored = bytes && (await this.#store(folder, name, request.extension, { bytes, metadata }));
      try {
        return await request.load(path, metadata);
      } catch (error) {
        // Code cannot be loaded from a temporary folder that is mounted `noexec`.
        if (!stored) throw error;
        return await request.load(stored, metadata);
      }
    } finally {
      await remove(work);
    }
  }

  #open(): string | undefined {
    let directory = this.#directory;
    try {
      directory ??= defaultDirectory();
      return openPrivateFolder(resolve(directory));
    } catch (error) {
      this.#log('cache', `not using ${directory ?? 'a cache folder'}: ${reasonOf(error)}`);
      return undefined;
    }
  }

  async #workFolder(folder: string | undefined): Promise<string> {
    let cause: unknown;
    for (const parent of folder ? [tmpdir(), folder] : [tmpdir()]) {
      try {
        return await mkdtemp(join(parent, WORK_FOLDER_PREFIX));
      } catch (error) {
        cause = error;
      }
    }
    throw new LanewiseError(
      'compile-failed',
      `There is no folder to build a kernel in (${reasonOf(cause)}). Set TMPDIR or LANEWISE_CACHE_DIR to one that you can write to.`,
      { cause },
    );
  }

  #find<Metadata>(folder: string, name: string, extension: string): Entry<Metadata> | undefined {
    const recordPath = join(folder, `${name}.entry`);
    const record = attempt(() => readFileSync(recordPath, 'utf8'));
    if (record === undefined) return undefined;
    const [checksum = '', json = ''] = record.split('\n');
    const path = join(folder, `${name}-${checksum}${extension}`);
    const bytes = /^[0-9a-f]+$/.test(checksum) && attempt(() => readFileSync(path));
    if (!bytes || digest(name, json, bytes) !== checksum) {
      this.#log('cache', `entry ${name} is damaged, and will be built again`);
      return undefined;
    }
    const now = new Date();
    for (const used of [recordPath, path]) attempt(() => utimesSync(used, now, now));
    return { path, bytes, metadata: (JSON.parse(json) as { metadata: Metadata }).metadata };
  }

  async #store(
    folder: string,
    name: string,
    extension: string,
    { bytes, metadata }: CacheContents<unknown>,
  ): Promise<string | undefined> {
    let work: string | undefined;
    try {
      const json = JSON.stringify({ metadata });
      const checksum = digest(name, json, bytes);
      const path = join(folder, `${name}-${checksum}${extension}`);
      const record = `${checksum}\n${json}\n`;
      const size = bytes.length + Buffer.byteLength(record);
      const draw = Number.parseInt(name.slice(0, 8), 16) / 2 ** 32;
      if (draw * this.#maxBytes < size * PRUNES_PER_LIMIT) {
        await shrinkTo(folder, size > this.#maxBytes ? this.#maxBytes : this.#maxBytes - size);
      }
      if (size > this.#maxBytes) throw new Error(`its ${size} bytes are more than the cache's limit`);
      work = await mkdtemp(join(folder, WORK_FOLDER_PREFIX));
      await writeFile(join(work, 'file'), bytes, { mode: 0o700 });
      await writeFile(join(work, 'record'), record, { mode: 0o600 });
      await rename(join(work, 'file'), path);
      await rename(join(work, 'record'), join(folder, `${name}.entry`));
      return path;
    } catch (error) {
      this.#log('cache', `could not store ${name}: ${reasonOf(error)}`);
      return undefined;
    } finally {
      if (work) await remove(work);
    }
  }
}
