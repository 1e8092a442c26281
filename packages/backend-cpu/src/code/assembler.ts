/** Collects bytes, and settles what depends on where things end up: jumps, references to data, and padding. */
import { isDue, type Steps } from '@lanewise/core/stepwise';

export class Label {
  readonly kind = 'label';
  /** The bytes of a label that names data. */
  readonly data: Uint8Array | undefined;
  position = 0;

  constructor(data?: Uint8Array) {
    this.data = data;
  }
}

/** Bytes that depend on a distance: from their own start to their label, or without one to the start of the code. */
export interface Gap {
  sizeFor(distance: number): number;
  /** Writes exactly `size` bytes. With a label, that may be more than `sizeFor` now asks for. */
  write(out: Assembler, distance: number, size: number): void;
}

interface Mark {
  /** Among the bytes outside the gaps. */
  readonly at: number;
  readonly label: Label | undefined;
  readonly gap: Gap | undefined;
  position: number;
  size: number;
}

const DATA_ALIGNMENT = 64;
const [LINE_BYTES, MAX_ALIGNED_LINES] = [64, 4];
const WORDS_PER_LINE = 8;

function alignmentOf({ data }: Label): number {
  return Math.min(DATA_ALIGNMENT, 2 ** Math.ceil(Math.log2(Math.max(4, data!.length))));
}

export class Assembler {
  /** The assembly text, a line for each instruction and label, if it is wanted. */
  readonly lines: string[] | undefined;
  /** How far the stack pointer is below the frame. */
  frameDistance = 0;
  #bytes = new Uint8Array(4096);
  #length = 0;
  readonly #marks: Mark[] = [];
  readonly #data = new Set<Label>();
  readonly #names = new Map<Label, string>();

  constructor(isListed: boolean) {
    this.lines = isListed ? [] : undefined;
  }

  byte(value: number): void {
    if (this.#length === this.#bytes.length) {
      const larger = new Uint8Array(2 * this.#length);
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    this.#bytes[this.#length++] = value;
  }

  /** Four bytes, the lowest first. */
  word(value: number): void {
    for (let shift = 0; shift < 32; shift += 8) this.byte(value >> shift);
  }

  nameOf(label: Label): string {
    if (!this.#names.has(label)) this.#names.set(label, `.${label.data ? 'D' : 'L'}${this.#names.size}`);
    return this.#names.get(label)!;
  }

  place(label: Label): void {
    this.#marks.push({ at: this.#length, label, gap: undefined, position: 0, size: 0 });
    this.lines?.push(`${this.nameOf(label)}:`);
  }

  leave(gap: Gap, label?: Label): void {
    if (label?.data) this.#data.add(label);
    this.#marks.push({ at: this.#length, label, gap, position: 0, size: 0 });
  }

  /** Pads to the start of a cache line, if the loop from here to `end` then lies in fewer. A long one gains too little. */
  alignLoop(end: Label, pad: (out: Assembler, size: number) => void): void {
    const top = new Label();
    const sizeFor = (distance: number): number => {
      const [padding, length] = [distance & (LINE_BYTES - 1), end.position - top.position];
      const isFewer =
        Math.ceil(length / LINE_BYTES) < Math.ceil((LINE_BYTES - padding + length) / LINE_BYTES);
      return isFewer && length <= MAX_ALIGNED_LINES * LINE_BYTES ? padding : 0;
    };
    this.leave({ sizeFor, write: (out, _, size) => pad(out, size) });
    this.#marks.push({ at: this.#length, label: top, gap: undefined, position: 0, size: 0 });
  }

  /** The data follows the instructions. */
  *finish(): Steps<{ bytes: Uint8Array; codeBytes: number }> {
    const plain = this.#bytes.subarray(0, this.#length);
    let [codeBytes, total] = [0, 0];
    do {
      codeBytes = this.#arrangeCode();
      total = this.#arrangeData(codeBytes);
      yield;
    } while (this.#growGaps());

    [this.#bytes, this.#length] = [new Uint8Array(total), 0];
    let copied = 0;
    const copyUpTo = (end: number): void => {
      while (copied < end) this.#bytes[this.#length++] = plain[copied++]!;
    };
    for (const { at, label, gap, position, size } of this.#marks) {
      if (isDue()) yield;
      copyUpTo(at);
      gap?.write(this, (label?.position ?? 0) - position, size);
    }
    copyUpTo(plain.length);
    for (const { data, position } of this.#data) this.#bytes.set(data!, position);
    return { bytes: this.#bytes, codeBytes };
  }

  /** The lines for the data that the code refers to. */
  *listData(): Steps<string[]> {
    const lines = [`  .p2align ${Math.log2(DATA_ALIGNMENT)}`];
    for (const label of this.#dataInOrder()) {
      const words = new Uint32Array(Math.ceil(label.data!.length / 4));
      new Uint8Array(words.buffer).set(label.data!);
      lines.push(`  .p2align ${Math.log2(alignmentOf(label))}`, `${this.nameOf(label)}:`);
      for (let at = 0; at < words.length; at += WORDS_PER_LINE) {
        if (isDue()) yield;
        const some = Array.from(words.subarray(at, at + WORDS_PER_LINE), (word) => `0x${word.toString(16)}`);
        lines.push(`  .long ${some.join(', ')}`);
      }
    }
    return lines;
  }

  /** The short ones come first, and so stay within reach. */
  #dataInOrder(): Label[] {
    return [...this.#data].toSorted((a, b) => a.data!.length - b.data!.length);
  }

  #arrangeCode(): number {
    let inGaps = 0;
    for (const mark of this.#marks) {
      mark.position = mark.at + inGaps;
      if (!mark.gap) mark.label!.position = mark.position;
      else if (!mark.label) mark.size = mark.gap.sizeFor(-mark.position);
      inGaps += mark.size;
    }
    return this.#length + inGaps;
  }

  #arrangeData(start: number): number {
    let end = Math.ceil(start / DATA_ALIGNMENT) * DATA_ALIGNMENT;
    for (const label of this.#dataInOrder()) {
      label.position = Math.ceil(end / alignmentOf(label)) * alignmentOf(label);
      end = label.position + label.data!.length;
    }
    return end;
  }

  /** They never shrink, so this ends. */
  #growGaps(): boolean {
    let hasGrown = false;
    for (const mark of this.#marks) {
      const size = mark.gap && mark.label ? mark.gap.sizeFor(mark.label.position - mark.position) : 0;
      if (size > mark.size) [mark.size, hasGrown] = [size, true];
    }
    return hasGrown;
  }
}
