import { DiskCache, type CacheUsage } from '@lanewise/runtime/node';
import { failWith, oneOf, parse, type Command } from './command.js';
import { formatBytes, table } from './layout.js';

function describe({ entries, bytes }: Pick<CacheUsage, 'entries' | 'bytes'>): string {
  return `${formatBytes(bytes)} in ${entries} ${entries === 1 ? 'entry' : 'entries'}`;
}

export const cacheCommand: Command = {
  summary: 'shows the size of the kernel cache, or clears it',
  help: `Usage: lanewise cache [size | clear] [--json]

  size   shows the cache's folder, size and limit (the default)
  clear  removes every compiled kernel, tuning result and test's pass, and no other file

LANEWISE_CACHE_DIR names the folder, and LANEWISE_CACHE_MAX_MIB sets the limit.`,

  async run(args) {
    const action = oneOf('action', parse(args, {}).operand, ['size', 'clear']);
    const cache = new DiskCache();
    const usage = await cache.usage().catch(failWith('Cannot read the cache'));
    const { directory, maxBytes, unusable } = usage;
    if (action === 'clear') {
      await cache.clear().catch(failWith('Cannot clear the cache'));
      const removed = { entries: usage.entries, bytes: usage.bytes };
      return { data: { directory, removed }, text: `Removed ${describe(removed)} from ${directory}` };
    }
    const text = table([
      ['Folder', unusable ? `${directory}\nIt is not used, because ${unusable}.` : directory],
      ['Size', describe(usage)],
      ['Limit', formatBytes(maxBytes)],
    ]);
    return { data: usage, text };
  },
};
