/**
 * What an engine tells each call of a kernel that has atomics on buffers. Orders are i32 cells in the first cache line
 * of the scratch memory. `Orders` in `addon/kernel.h` is the same.
 */
export const ORDERS = {
  /** Two cells: the distance in bytes from the scratch memory to the worker's room for private totals. */
  totals: 8,
  /** The bytes of that room which are worth using. It is the same for all the calls of one launch. */
  room: 10,
  duty: 11,
  part: 12,
  parts: 13,
} as const;

/** A worker's share of a launch is a `first` call, any `later` ones, and a `merge` of each part if it keeps totals. */
export const DUTIES = {
  first: 0,
  later: 1,
  /** No other worker is running the launch, so plain updates will do. */
  alone: 2,
  /** Runs no items, and adds `part` of the totals' `parts` to the buffers. Only one worker at a time may merge a part. */
  merge: 3,
} as const;

/** What an engine has to know of a kernel's atomics. */
export interface Atomics {
  /** Whether it has any on buffers. It then needs orders, and sharing it may cost more than it gains. */
  readonly contends: boolean;
  readonly keepsTotals: boolean;
}
