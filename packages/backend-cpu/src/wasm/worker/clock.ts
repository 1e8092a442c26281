/** For durations on one thread. */
export function nanoseconds(): number {
  return 1e6 * performance.now();
}

/** Milliseconds on a clock that all threads share. */
export function now(): number {
  return performance.timeOrigin + performance.now();
}
