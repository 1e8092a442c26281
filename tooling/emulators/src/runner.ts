/** Makes calls of machine code in the runner, and checks what they leave behind. `runner.h` has the message's form. */
import type { Convention } from './conventions.js';
import { Layout, pack, PAGE, unpack, type Area } from './layout.js';
import type { Machine } from './machines.js';
import { MAX_MESSAGE_BYTES, type Connection } from './platforms.js';

/** In 64-bit words. */
const HEADER = { words: 10, fault: 7 };
const CALL = { words: 99, vectors: 32, orders: 96 };
const AREA_WORDS = 4;
const AREA_KINDS = { data: 0, stack: 0, code: 1, junk: 2 };

/** Beyond its frame, which may be rounded up to pages, for the return address and alignment. */
const STACK_SLACK = PAGE + 256;
const CALLERS_FRAME_BYTES = 64;
const FRAME_BYTE = 0xc7;

/** What each register holds unless it is an argument. As an address, each would fault. */
const JUNK = BigUint64Array.from({ length: CALL.orders }, (_, at) => BigInt(at + 1) * 0x9e3779b97f4a7c15n);

export interface Call {
  readonly args: readonly number[];
  /** 24 bytes, which are written to `ordersAddress` first. */
  readonly orders: Uint8Array;
}

export interface Job {
  readonly ordersAddress: number;
  /** They run in order, until one gives other than 0. */
  readonly calls: readonly Call[];
}

export interface Code {
  readonly bytes: Uint8Array;
  readonly stackBytes: number;
}

function lostRegister(
  convention: Convention,
  before: BigUint64Array,
  after: BigUint64Array,
): string | undefined {
  const differs = (word: number): boolean => before[word] !== after[word];
  const general = convention.kept.find(differs);
  if (general !== undefined) return convention.names[general];
  const vector = convention.keptVectors.find((number) => {
    const first = CALL.vectors + 2 * number;
    return differs(first) || differs(first + convention.keptVectorWords - 1);
  });
  return vector === undefined ? undefined : `vector register ${vector}`;
}

export class Runner {
  readonly #machine: Machine;
  #connection: Connection | undefined;
  /** An emulator keeps its translation of code that is not sent again. */
  #loaded: Code | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  /**
   * `plan` adds the job's areas, whose contents are then changed in place. Gives the last call's result.
   * After `patience` milliseconds the job counts as endless.
   */
  run(code: Code, patience: number, plan: (layout: Layout) => Job): Promise<number> {
    const result = this.#turn.then(() => this.#run(code, patience, plan));
    this.#turn = result.catch(() => {});
    return result;
  }

  close(): void {
    this.#connection?.close();
    this.#connection = this.#loaded = undefined;
  }

  async #run(code: Code, patience: number, plan: (layout: Layout) => Job): Promise<number> {
    const { convention, platform } = this.#machine;
    const layout = new Layout();
    const entry = layout.add('the code', 'code', code.bytes, 'start');
    const frame = new Uint8Array(CALLERS_FRAME_BYTES).fill(FRAME_BYTE);
    // The stack grows from here, through the rest of the page and on.
    const stack = layout.add("the caller's frame", 'stack', frame, 'end');
    const { calls, ordersAddress } = plan(layout);

    const areas = layout.areas.filter((area) => area !== entry || code !== this.#loaded);
    const firstArea = HEADER.words + calls.length * CALL.words;
    let bytes = 8 * (firstArea + areas.length * AREA_WORDS);
    const offsets = areas.map(({ contents, outerBytes }) =>
      contents ? (bytes += outerBytes) - outerBytes : 0,
    );
    if (bytes > MAX_MESSAGE_BYTES) throw new Error(`The runner has no room for ${bytes} bytes.`);
    const message = new Uint8Array(bytes);
    const words = new BigUint64Array(message.buffer);
    const write = (at: number, values: readonly number[]): void => words.set(values.map(BigInt), at);
    const outer = (whole: Uint8Array, area: Area, index: number): Uint8Array =>
      whole.subarray(offsets[index], offsets[index]! + area.outerBytes);
    const [low, limit] = [
      stack.address - (stack.address % PAGE),
      stack.address - code.stackBytes - STACK_SLACK,
    ];
    write(0, [bytes, calls.length, areas.length, entry.address, ordersAddress, low, limit]);
    for (const [index, { args, orders }] of calls.entries()) {
      const start = HEADER.words + index * CALL.words;
      words.set(JUNK, start);
      for (const [place, value] of args.entries()) write(start + convention.arguments[place]!, [value]);
      write(start + convention.stackPointer, [stack.address]);
      message.set(orders, 8 * (start + CALL.orders));
    }
    for (const [index, area] of areas.entries()) {
      const { kind, outerAddress, outerBytes, contents } = area;
      write(firstArea + index * AREA_WORDS, [AREA_KINDS[kind], outerAddress, outerBytes, offsets[index]!]);
      if (contents) pack(area, outer(message, area, index));
    }

    const reply = new Uint8Array(await this.#exchange(message, patience));
    this.#loaded = code;
    const replied = new BigUint64Array(reply.buffer);
    const [fault, pc, address] = replied.subarray(HEADER.fault) as unknown as [bigint, bigint, bigint];
    if (fault) {
      const reached = address && address !== pc ? `, on ${layout.describe(address)}` : '';
      throw new Error(
        `There was ${platform.nameOfFault(Number(fault))} at ${layout.describe(pc)}${reached}.`,
      );
    }
    for (const [index, area] of areas.entries()) {
      const stray =
        AREA_KINDS[area.kind] === AREA_KINDS.data ? unpack(area, outer(reply, area, index)) : undefined;
      if (stray) throw new Error(`The code wrote to ${layout.describe(BigInt(stray))}.`);
    }
    if (frame.subarray(convention.shadowBytes).some((byte) => byte !== FRAME_BYTE))
      throw new Error("The code wrote to its caller's frame.");
    for (const index of calls.keys()) {
      const start = HEADER.words + index * CALL.words;
      const lost = lostRegister(convention, words.subarray(start), replied.subarray(start));
      if (lost) throw new Error(`The code did not keep ${lost}.`);
      const result = Number(BigInt.asUintN(32, replied[start]!));
      if (result !== 0) return result;
    }
    return 0;
  }

  async #exchange(message: Uint8Array, patience: number): Promise<Uint8Array> {
    const connection = (this.#connection ??= await this.#machine.platform.connect());
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise((resolve, reject) => {
        const endless = (): void => reject(new Error(`The code did not return in ${patience} ms.`));
        timer = setTimeout(endless, patience);
        connection.exchange(message).then(resolve, reject);
      });
    } catch (error) {
      this.close();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}
