import type { Builtin, KernelIR, Triple } from '../../ir/nodes.js';
import { ANY, between, INT_MAX, INT_MIN, NON_NEGATIVE, range, UINT_MAX, type Range } from './range.js';

/** A set of launches: bounds on all that the host knows of one. */
export interface Launches {
  readonly threads: readonly Range[];
  /** One for each buffer. */
  readonly lengths: readonly Range[];
  /** One for each scalar, by its value, so that of a u32 may pass i32. That of a float is not read. */
  readonly scalars: readonly Range[];
}

export const ANY_THREADS: Range = range(1, INT_MAX);

export function everyLaunch({ arrays, scalars }: KernelIR): Launches {
  return {
    threads: [ANY_THREADS, ANY_THREADS, ANY_THREADS],
    lengths: arrays.flatMap(({ space }) => (space === 'buffer' ? NON_NEGATIVE : [])),
    scalars: scalars.map(({ element }) => (element === 'u32' ? range(0, UINT_MAX) : ANY)),
  };
}

/** The bits of an integer argument, read as signed. */
export function scalarRange({ low, high }: Range): Range {
  return low > INT_MAX ? between(low + 2 * INT_MIN, high + 2 * INT_MIN) : between(low, high);
}

/** `threads` bounds the launch along the id's axis. */
export function builtinRange(
  { name, axis }: Builtin,
  workgroup: Triple,
  threads: Range = ANY_THREADS,
): Range {
  const size = workgroup[axis];
  const groups = Math.ceil(threads.high / size);
  switch (name) {
    case 'localId':
      return between(0, size - 1);
    case 'globalId':
      return between(0, threads.high - 1);
    case 'groupId':
      return between(0, groups - 1);
    case 'groupCount':
      return between(Math.ceil(threads.low / size), groups);
  }
}
