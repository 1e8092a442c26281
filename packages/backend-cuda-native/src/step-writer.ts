/** Writes steps in the form that `addon/batch.h` describes. */
import type { ScalarArgument, Triple } from '@lanewise/core/compiler';
import type { Address, Context, Gpu, Handle, HostMemory, Outcome } from './addon.js';

const STEPS = {
  launch: 0,
  copy: 1,
  peerCopy: 2,
  set1: 3,
  set2: 4,
  set4: 5,
  write: 6,
  read: 7,
  pinnedWrite: 8,
  pinnedRead: 9,
  if: 10,
  while: 11,
  join: 12,
} as const;

export type StepKind = keyof typeof STEPS;
export type TransferKind = 'write' | 'read' | 'pinnedWrite' | 'pinnedRead';

const LAUNCH_WORDS = 5;
const FIRST_CAPACITY_BYTES = 4096;

export class StepWriter {
  /** The command that the next steps belong to. */
  command = 0;
  #halves = new Uint32Array(FIRST_CAPACITY_BYTES / 4);
  #floats = new Float32Array(this.#halves.buffer);
  #doubles = new Float64Array(this.#halves.buffer);
  #words = 0;
  /** The byte at which the last launch's parameters start. */
  #parameters = 0;
  #arrays: HostMemory[] = [];
  readonly #onStep: ((kind: StepKind) => void) | undefined;

  constructor(onStep?: (kind: StepKind) => void) {
    this.#onStep = onStep;
  }

  /** The steps so far, as halves of words, and the number of words. */
  get encoded(): [Uint32Array, number] {
    return [this.#halves, this.#words];
  }

  /** Hands the steps to the addon, and starts afresh. */
  submit(gpu: Gpu, queue: number, timed: boolean): Promise<Outcome | undefined> {
    try {
      return gpu.submit(queue, this.#halves, this.#words, this.#arrays, timed);
    } finally {
      this.clear();
    }
  }

  clear(): void {
    this.command = this.#words = 0;
    this.#arrays = [];
  }

  /** `pointer` and `scalar` then fill in its parameters. */
  launch(kernel: Handle, grid: Triple, block: Triple, sharedBytes: number, parameterBytes: number): void {
    const word = this.#begin('launch', LAUNCH_WORDS + Math.ceil(parameterBytes / 8));
    const halves = this.#halves;
    this.#integer(word, kernel);
    for (let axis = 0; axis < 3; axis++) {
      halves[2 * word + 2 + axis] = grid[axis]!;
      halves[2 * word + 5 + axis] = block[axis]!;
    }
    halves[2 * word + 8] = sharedBytes;
    halves[2 * word + 9] = parameterBytes;
    this.#parameters = 8 * (word + LAUNCH_WORDS);
  }

  pointer(offset: number, address: Address): void {
    this.#integer((this.#parameters + offset) >>> 3, address);
  }

  scalar(offset: number, element: ScalarArgument['element'], value: number): void {
    const byte = this.#parameters + offset;
    if (element === 'f64') this.#doubles[byte >>> 3] = value;
    else if (element === 'f32') this.#floats[byte >>> 2] = value;
    else this.#halves[byte >>> 2] = value;
  }

  /** `peer` owns the source, if that is on another card. */
  copy(target: Address, source: Address, bytes: number, peer?: Context): void {
    if (peer) this.#step('peerCopy', [target, source, bytes, peer.context, peer.device]);
    else this.#step('copy', [target, source, bytes]);
  }

  set(width: 1 | 2 | 4, target: Address, count: number, value: number): void {
    this.#step(`set${width}`, [target, count, value]);
  }

  transfer(kind: TransferKind, device: Address, array: HostMemory): void {
    this.#step(kind, [device, this.#arrays.push(array) - 1]);
  }

  graphNode(kind: 'if' | 'while' | 'join', condition: number): void {
    this.#step(kind, [condition]);
  }

  #step(kind: StepKind, values: readonly number[]): void {
    let word = this.#begin(kind, values.length);
    for (const value of values) this.#integer(word++, value);
  }

  /** Writes a header, and gives the first of the `words` that follow it. */
  #begin(kind: StepKind, words: number): number {
    this.#onStep?.(kind);
    const header = this.#words;
    this.#words += 1 + words;
    if (this.#words > this.#doubles.length) this.#grow(2 * this.#words);
    this.#halves[2 * header] = STEPS[kind] | ((1 + words) << 16);
    this.#halves[2 * header + 1] = this.command;
    return header + 1;
  }

  #grow(words: number): void {
    const larger = new Uint32Array(2 * words);
    larger.set(this.#halves);
    this.#halves = larger;
    this.#floats = new Float32Array(larger.buffer);
    this.#doubles = new Float64Array(larger.buffer);
  }

  /** Each store truncates, and keeps the low 32 bits. */
  #integer(word: number, value: number): void {
    this.#halves[2 * word] = value;
    this.#halves[2 * word + 1] = value / 2 ** 32;
  }
}
