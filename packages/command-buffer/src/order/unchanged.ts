import { WRITES, type Allocation, type Operation, type View } from '@lanewise/runtime/internal';
import type { Step } from '../step.js';

function isWhole({ start, end, allocation }: View): boolean {
  return start === 0 && end > 0 && end === allocation.bytes;
}

/** Pairs the memory of a recording with that of its update. */
class Pairing {
  readonly #views = new Map<View, View>();
  readonly #allocations = new Map<Allocation, { partner: Allocation; resized: boolean; inParts: boolean }>();
  readonly #partners = new Set<Allocation>();

  /** Whether the pairs so far still overlap in just the same way on both sides. */
  add(before: View, after: View): boolean {
    if (this.#views.get(before) === after) return true;
    this.#views.set(before, after);
    let pair = this.#allocations.get(before.allocation);
    if (!pair) {
      if (this.#partners.has(after.allocation)) return false;
      this.#partners.add(after.allocation);
      this.#allocations.set(
        before.allocation,
        (pair = { partner: after.allocation, resized: false, inParts: false }),
      );
    }
    const isSame = before.start === after.start && before.end === after.end;
    const areWhole = isWhole(before) && isWhole(after);
    pair.resized ||= !isSame;
    pair.inParts ||= !areWhole;
    return pair.partner === after.allocation && !(pair.resized && pair.inParts);
  }
}

/** For steps of one structure: true if they are sure to have the same edges, which is quicker to see than the edges. */
export function hasSameOrder(before: readonly Step[], after: readonly Step[]): boolean {
  const pairing = new Pairing();
  let lastOld: Operation | undefined;
  let lastNew: Operation | undefined;
  for (let id = 0; id < before.length; id++) {
    const old = before[id]!.operation;
    const fresh = after[id]!.operation;
    const isRepeat =
      old.views === lastOld?.views &&
      old.access === lastOld.access &&
      fresh.views === lastNew!.views &&
      fresh.access === lastNew!.access;
    if (isRepeat) continue;
    lastOld = old;
    lastNew = fresh;
    if (old.views.length !== fresh.views.length) return false;
    for (let i = 0; i < old.views.length; i++) {
      const writesAlike = !(old.access[i]! & WRITES) === !(fresh.access[i]! & WRITES);
      if (!writesAlike || !pairing.add(old.views[i]!, fresh.views[i]!)) return false;
    }
  }
  return true;
}
