/**
 * For tests, with glibc: the environment in which a new Node allows addons no external buffers, and aborts on one
 * change in their external memory of 32 GiB.
 */
export function strictHost(): Promise<{ readonly LD_AUDIT: string }>;
