import { readFile, writeFile } from 'node:fs/promises';
import { DiskCache } from '../node/disk-cache.js';
import type { Remember } from './store.js';

export const remember: Remember = async (key, names, measure) => {
  let measuring: Promise<string> | undefined;
  const measured = (): Promise<string> => (measuring ??= measure());
  try {
    return await new DiskCache().use({
      key: ['tuning', ...key, ...names],
      extension: '.txt',
      build: async (path) => writeFile(path, await measured()),
      async load(path) {
        const name = await readFile(path, 'utf8');
        if (!names.includes(name)) throw new Error(`${JSON.stringify(name)} is no candidate`);
        return name;
      },
    });
  } catch {
    // A disk that cannot be used costs only time. A failure of the measuring itself comes again here.
    return measured();
  }
};
