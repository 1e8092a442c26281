import type { Slot } from './instructions.js';

/**
 * Gives each slot its offset, from `start` on, and returns where they end. Slots of one size that are never in use at
 * once share a place. The small ones come first, where a short offset reaches them.
 */
export function arrangeSlots(slots: Iterable<Slot>, start: number): number {
  const all = [...slots];
  let end = start;
  for (const bytes of [...new Set(all.map((slot) => slot.bytes))].toSorted((a, b) => a - b)) {
    const alike = all.filter((slot) => slot.bytes === bytes);
    const [byEnd, free]: [Slot[], number[]] = [alike.toSorted((a, b) => a.end - b.end), []];
    let ended = 0;
    end = Math.ceil(end / bytes) * bytes;
    for (const slot of alike.toSorted((a, b) => a.start - b.start)) {
      while (byEnd[ended]!.end < slot.start) free.push(byEnd[ended++]!.offset);
      slot.offset = free.pop() ?? (end += bytes) - bytes;
    }
  }
  return end;
}
