import type { BatchResult } from '@lanewise/runtime';
import type { Block } from '../block.js';
import { slotOffset, type Slot, type Step } from '../steps.js';
import type { Item, Loop } from './plan.js';

/** The device starts on so many commands while the host encodes the next. */
const CHUNK_COMMANDS = 256;
const MAX_CHUNKS_IN_FLIGHT = 8;
/** The host looks at a loop's flag after this many passes, and then after twice as many each time, up to the most. */
const FIRST_BATCH = 4;
const MAX_BATCH = 256;

export type Send = (plans: Step[][], timed: boolean) => Promise<BatchResult>;

/** Encodes one run of a graph. It unrolls loops, and waits for the device only to hear whether one has ended. */
export class GraphRun {
  /** Ends the run at its next wait. */
  failure: unknown = undefined;
  readonly #send: Send;
  readonly #table: Block;
  readonly #inFlight: Promise<unknown>[] = [];
  #chunk: Step[][] = [];
  #commands = 0;

  constructor(send: Send, table: Block) {
    this.#send = send;
    this.#table = table;
  }

  async follow(items: readonly Item[]): Promise<void> {
    for (const item of items) {
      if (this.failure) return;
      if (!Array.isArray(item)) await this.#loop(item);
      else if (this.#add(item)) await this.#pace();
    }
  }

  /** Sends what is left, and settles when all has run. */
  async drain(): Promise<void> {
    this.#flush();
    await Promise.all(this.#inFlight.splice(0));
  }

  async #loop({
    maxPasses,
    hasFlag,
    alive,
    enter,
    head,
    count,
    test,
    body,
    waitsInside,
  }: Loop): Promise<void> {
    let batch = waitsInside ? 0 : FIRST_BATCH;
    let lastLook = { passes: 0, commands: this.#commands };
    this.#add(enter);
    for (let passes = 0; !this.failure; passes++) {
      if (head.length > 0) await this.follow(head);
      if (count) this.#add([{ ...count, scalars: [0, 4, passes, passes] }]);
      if (passes === maxPasses) return;
      if (this.#add(test)) await this.#pace();
      // Long passes cost more to waste than a look does. That goes too for a `for` in a branch that was not taken.
      const isDue =
        (hasFlag && passes - lastLook.passes >= batch) ||
        this.#commands - lastLook.commands > CHUNK_COMMANDS * MAX_CHUNKS_IN_FLIGHT;
      if (alive && isDue) {
        if (!(await this.#isOpen(alive))) return;
        batch = Math.min(2 * batch, MAX_BATCH);
        lastLook = { passes, commands: this.#commands };
      }
      await this.follow(body);
    }
  }

  async #isOpen(slot: Slot): Promise<boolean> {
    let isOpen = false;
    const deliver = (data: Uint8Array): void => void (isOpen = data[0] !== 0);
    this.#add([{ kind: 'read', source: this.#table, from: slotOffset(slot), bytes: 4, deliver }]);
    await this.drain();
    return isOpen;
  }

  /** Gives whether the chunk is full. */
  #add(steps: Step[]): boolean {
    if (steps.length > 0) {
      this.#chunk.push(steps);
      this.#commands++;
    }
    return this.#chunk.length >= CHUNK_COMMANDS;
  }

  async #pace(): Promise<void> {
    this.#flush();
    if (this.#inFlight.length > MAX_CHUNKS_IN_FLIGHT) await this.#inFlight.shift();
  }

  #flush(): void {
    if (this.#chunk.length === 0) return;
    const sent = this.#send(this.#chunk, false).then(
      ({ refusals }) => refusals?.[0]?.error,
      (error: unknown) => error,
    );
    // In order, as what follows a failure may fail only because of it.
    const heard = Promise.all([sent, this.#inFlight.at(-1)]).then(([error]) => (this.failure ??= error));
    this.#inFlight.push(heard);
    this.#chunk = [];
  }
}
