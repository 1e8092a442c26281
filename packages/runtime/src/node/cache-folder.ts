/** Counts and removes a cache's files. The user may keep other things in the folder, so only our own names count. */
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';

export interface StoredEntry {
  readonly paths: readonly string[];
  readonly bytes: number;
  readonly usedAt: number;
}

export const WORK_FOLDER_PREFIX = 'lanewise-build-';
const WORK_FOLDER = /^lanewise-build-\w{6}$/;
const OWN_FILE = /^([0-9a-f]{40})(\.entry$|-[0-9a-f]{40})/;
/** No build takes this long, so a work folder of this age was left by a process that was killed. */
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/** Never rejects. */
export function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true }).catch(() => {});
}

/** For `catch`: another process may remove anything at any time. */
function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

export async function listEntries(folder: string): Promise<StoredEntry[]> {
  const entries = new Map<string, StoredEntry>();
  const names = ((await readdir(folder).catch(unlessGone)) ?? []).filter((name) => OWN_FILE.test(name));
  const statuses = await Promise.all(names.map((name) => stat(join(folder, name)).catch(unlessGone)));
  for (const [index, name] of names.entries()) {
    const [key, path, status] = [OWN_FILE.exec(name)![1]!, join(folder, name), statuses[index]];
    if (!status?.isFile()) continue;
    const { paths = [], bytes = 0, usedAt = 0 } = entries.get(key) ?? {};
    entries.set(key, {
      paths: [...paths, path],
      bytes: bytes + status.size,
      usedAt: Math.max(usedAt, status.mtimeMs),
    });
  }
  return [...entries.values()];
}

export async function removeEntries(entries: readonly StoredEntry[]): Promise<void> {
  for (const path of entries.flatMap(({ paths }) => paths)) await rm(path, { force: true });
}

/** Keeps the entries that were used last, and drops abandoned work. */
export async function shrinkTo(folder: string, maxBytes: number): Promise<void> {
  for (const name of (await readdir(folder)).filter((other) => WORK_FOLDER.test(other))) {
    const status = await stat(join(folder, name)).catch(unlessGone);
    if (status && Date.now() - status.mtimeMs > ABANDONED_AFTER_MS) await remove(join(folder, name));
  }
  let kept = 0;
  const newestFirst = (await listEntries(folder)).toSorted((a, b) => b.usedAt - a.usedAt);
  await removeEntries(newestFirst.filter(({ bytes }) => (kept += bytes) > maxBytes));
}
