/** The sizes that suit a processor's caches, in bytes. */

/** What a band of a launch touches. It takes microseconds, which hides a call's fixed cost. */
export const BAND_BYTES: number = 2 ** 18;

/** How far a launch may trail the first of its wavefront. It is about a core's share of a small last-level cache. */
export const LIVE_BYTES: number = 2 ** 21;

/** A launch that touches less than this may find its data in the last-level cache anyway. */
export const LARGE_BYTES: number = 48 * 2 ** 20;

/** Streaming these takes about ten times as long as tracing one statement. */
export const BYTES_PER_STATEMENT: number = 2 ** 14;
