import { AsyncLocalStorage } from 'node:async_hooks';
import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Host } from './host.js';

type Collect = (isMinor?: boolean) => unknown;

let collect: Collect | undefined;
let isLimited: boolean | undefined;

/** The flag acts on new contexts alone, so the program's own globals stay as they are. */
function findCollector(): Collect {
  if (globalThis.gc) return globalThis.gc;
  try {
    setFlagsFromString('--expose-gc');
    const found = runInNewContext('gc') as Collect;
    setFlagsFromString('--no-expose-gc');
    return found;
  } catch {
    // Other runtimes have Node's modules without V8's flags. They collect in their own time.
    return () => {};
  }
}

/** Under `ulimit -v`, ballast can take the pages that a collection needs, and V8 then aborts. */
function limitsAddressSpace(): boolean {
  try {
    return /^Max address space +\d/m.test(readFileSync('/proc/self/limits', 'utf8'));
  } catch {
    return false;
  }
}

const contentsOf = (set: WeakSet<object>): string => inspect(set, { showHidden: true, maxArrayLength: 0 });

/** Where `inspect` cannot see into a weak set, a full one reads as an empty one does. */
function isEmpty(set: WeakSet<object>): boolean {
  const empty = contentsOf(new WeakSet());
  return contentsOf(set) === empty && contentsOf(new WeakSet([host])) !== empty;
}

export const host: Host = {
  // A `WeakRef` would keep its object until the program yields, and through every young collection.
  trace: (object) => isEmpty.bind(undefined, new WeakSet().add(object)),
  collectYoung: () => void (collect ??= findCollector())(true),
  collectAll: () => void (collect ??= findCollector())(),
  hasRoomForBallast: () => !(isLimited ??= limitsAddressSpace()),
  scopesLast: true,
  createScope: () => new AsyncLocalStorage(),
  atExit: (listener) => void process.once('exit', listener),
};
