import type { Allocation, View } from '@lanewise/runtime/internal';

/** Past this many parts of one allocation, the next command waits for them all. That keeps the work linear. */
const MAX_PARTS = 32;
const MAX_READERS = 32;
const NOBODY = -1;

/** Some bytes, the node that last wrote just those, and the nodes that have read just those since. */
interface Part {
  readonly start: number;
  readonly end: number;
  writer: number;
  readers: number[] | undefined;
}

/** Finds the earlier nodes of one body whose memory a node's conflicts with. */
export class Hazards {
  readonly #parts = new Map<Allocation, Part[]>();

  /** Adds to `found`, which may then hold repeats and `node` itself. */
  use(node: number, { allocation, start, end }: View, writes: boolean, found: number[]): void {
    if (start === end) return;
    const parts = this.#parts.get(allocation);
    if (!parts) {
      this.#parts.set(allocation, [
        { start, end, writer: writes ? node : NOBODY, readers: writes ? undefined : [node] },
      ]);
    } else if (parts.length > MAX_PARTS) write(parts, node, 0, Infinity, found);
    else if (writes) write(parts, node, start, end, found);
    else read(parts, node, start, end, found);
  }
}

function read(parts: Part[], node: number, start: number, end: number, found: number[]): void {
  let same: Part | undefined;
  for (const part of parts) {
    if (part.start >= end || part.end <= start) continue;
    if (part.writer !== NOBODY) found.push(part.writer);
    if (part.start === start && part.end === end) same = part;
  }
  if (same) (same.readers ??= []).push(node);
  else parts.push({ start, end, writer: NOBODY, readers: [node] });
}

function write(parts: Part[], node: number, start: number, end: number, found: number[]): void {
  let kept = 0;
  for (const part of parts) {
    if (part.start < end && part.end > start) {
      // The readers have waited for the writer.
      if (part.readers) for (const reader of part.readers) found.push(reader);
      else found.push(part.writer);
      // If the part outlasts this write, later ones can wait for this node in their place.
      if (part.readers && part.readers.length > MAX_READERS) part.readers = [node];
    }
    if (part.start < start || part.end > end) parts[kept++] = part;
  }
  parts[kept++] = { start, end, writer: node, readers: undefined };
  if (kept < parts.length) parts.length = kept;
}
