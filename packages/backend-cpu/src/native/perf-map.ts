/** Tells Linux's `perf` the names of our kernels, through the file that it reads for generated code. */
import { closeSync, constants, fstatSync, openSync, readdirSync, readlinkSync, writeSync } from 'node:fs';
import type { Logger } from '@lanewise/runtime';

const MAX_NAME_LENGTH = 200;

function isWanted(): boolean {
  if (process.platform !== 'linux') return false;
  const { LANEWISE_PERF: setting, NODE_OPTIONS: flags } = process.env;
  return setting === '1' || /--perf[-_]basic[-_]prof/.test([...process.execArgv, flags].join(' '));
}

/** V8 does not append, so it would write over any line that came through another descriptor. */
function descriptorOfV8(path: string): number | undefined {
  return readdirSync('/proc/self/fd')
    .map(Number)
    .find((descriptor) => {
      try {
        return readlinkSync(`/proc/self/fd/${descriptor}`) === path;
      } catch {
        return false;
      }
    });
}

/** Anyone can put a link or a file of their own under a name in /tmp. */
function append(path: string, line: string): void {
  const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = constants;
  const descriptor = openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    const { uid, nlink } = fstatSync(descriptor);
    if (uid !== process.geteuid!() || nlink !== 1) throw new Error('it is not a file of our own');
    writeSync(descriptor, line);
  } finally {
    closeSync(descriptor);
  }
}

export function nameForPerf(address: number, bytes: number, name: string, log: Logger): void {
  if (!isWanted()) return;
  const path = `/tmp/perf-${process.pid}.map`;
  const text = name.slice(0, MAX_NAME_LENGTH).replaceAll(/[\p{C}\p{Zl}\p{Zp}]/gu, '?');
  const line = `${address.toString(16)} ${bytes.toString(16)} lanewise:${text}\n`;
  try {
    const shared = descriptorOfV8(path);
    if (shared === undefined) append(path, line);
    else writeSync(shared, line);
  } catch (error) {
    log('error', `could not name kernel ${JSON.stringify(name)} in ${path}: ${(error as Error).message}`);
  }
}
