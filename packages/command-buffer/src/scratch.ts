import type { Allocation, Holdings } from '@lanewise/runtime/internal';

/** A request looks among this many of a body's latest allocations. */
const MAX_CANDIDATES = 256;
/** A larger allocation is left for a request that needs more of it. */
const MAX_SLACK = 4;

/**
 * The memory that a recording's `alloc` calls have taken. A body reuses only its own: what was disposed inside a
 * loop but made before it is needed again on the next pass.
 */
export class Scratch {
  /** Each once, in the order of first use. */
  readonly taken: Allocation[] = [];
  /** This recording's, and then that of the one before. */
  readonly #holders: readonly Holdings[];
  /** By size, what the recording before an update took, last first. With the same memory, fewer commands change. */
  readonly #inherited = new Map<number, Allocation[]>();

  constructor(
    holdings: Holdings,
    before?: { readonly holdings: Holdings; readonly scratch: readonly Allocation[] },
  ) {
    this.#holders = before ? [holdings, before.holdings] : [holdings];
    for (const allocation of before?.scratch.toReversed() ?? []) {
      const alike = this.#inherited.get(allocation.bytes);
      if (alike) alike.push(allocation);
      else this.#inherited.set(allocation.bytes, [allocation]);
    }
  }

  /** `own` is what the current body has taken so far, and gains what this gives. */
  take(bytes: number, own: Allocation[], allocate: () => Allocation): Allocation {
    let best: Allocation | undefined;
    for (const candidate of own) {
      const fits = candidate.bytes >= bytes && candidate.bytes <= MAX_SLACK * bytes;
      // Most are in use, which this sees with no look into a holder.
      if (!fits || candidate.handles > this.#holders.length) continue;
      if (candidate.bytes < (best?.bytes ?? Infinity) && this.#isFree(candidate)) best = candidate;
    }
    if (best) own.splice(own.indexOf(best), 1);
    else {
      const inherited = this.#inherited.get(bytes)?.pop();
      this.taken.push(
        (best =
          inherited && !this.#holders[0]!.keeps(inherited) && this.#isFree(inherited)
            ? inherited
            : allocate()),
      );
    }
    if (own.push(best) > MAX_CANDIDATES) own.shift();
    return best;
  }

  /** No buffer and no other command buffer names it. */
  #isFree(allocation: Allocation): boolean {
    let { handles } = allocation;
    for (const holder of this.#holders) if (holder.keeps(allocation)) handles--;
    return handles === 0;
  }
}
