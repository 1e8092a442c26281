import { LanewiseError } from '@lanewise/core';
import { failureOf, type Triple } from '@lanewise/core/compiler';
import type { Batch, BatchResult, GraphCommand, ReadCommand } from '@lanewise/runtime';
import { gridTooLarge } from '@lanewise/runtime/kit';
import { TimeSlicer } from '../time-slicer.js';
import {
  BatchEncoder,
  isEncodable,
  type Address,
  type CpuCommand,
  type LoadedKernel,
} from './batch-encoder.js';
import { isSmall } from './small-batch.js';
import { Stretch, Vigil } from './vigil.js';

export interface Outcome {
  readonly commandsRun: number;
  /** The start and the end of each command that ran, if the batch was timed. */
  readonly times: Float64Array;
  /** The thread counts of the launch that ended the batch early. */
  readonly refusedGrid?: Triple;
  /** Whether a launch ended the batch by leaving the engine's memory. */
  readonly trapped?: boolean;
  /** Of the `fail` at which a launch ended the batch. */
  readonly site?: number;
  /** The address of that launch's kernel. */
  readonly kernel?: Address;
}

/** Workers, and the memory that they work on. */
export interface Executor {
  write(block: Address, offset: number, source: Uint8Array): void | Promise<void>;
  read(block: Address, offset: number, target: Uint8Array): void | Promise<void>;
  /** Copies the first `words` 64-bit words. Gives no outcome for a batch that ran whole and was not timed. */
  submit(queue: number, encoded: Uint32Array, words: number, timed: boolean): Promise<Outcome | undefined>;
  /** Runs a batch that `isSmall` on this thread, and gives whether it could. */
  runHere?(encoded: Uint32Array, words: number): boolean;
  /** After a batch that ends early, a queue's submissions settle without running until this is called. */
  resume(queue: number): void;
  /** Whether a submission has run whole. Each queue counts its submissions from 1. */
  hasSucceeded?(queue: number, submission: number): boolean;
}

const SUCCESS: BatchResult = {};

export type Commands = readonly (CpuCommand | GraphCommand<Address, LoadedKernel> | undefined)[];

export function programsIn(commands: Commands): LoadedKernel[] {
  return commands.flatMap((command) => (command && 'program' in command ? command.program : []));
}

function resultOf(outcome: Outcome | undefined, commands: Commands): BatchResult {
  if (!outcome) return SUCCESS;
  const { commandsRun: index, refusedGrid, trapped, site, times, kernel } = outcome;
  if (!refusedGrid && !trapped && !site) return { times };
  const ir = programsIn(commands).find(({ address }) => address === kernel)?.ir;
  if (site) return { times, failure: { index, error: failureOf(ir!, site) } };
  const name = ir?.name ?? '';
  const error = refusedGrid
    ? gridTooLarge(name, refusedGrid)
    : new LanewiseError(
        'out-of-bounds',
        `Kernel ${JSON.stringify(name)} reached outside the device's memory. Launch it in checked mode, or find the line with the engine 'check'.`,
      );
  return { times, failure: { index, error } };
}

/** One of an executor's queues. Reads and large writes run here, between the stretches that run there. */
export class CommandQueue {
  readonly #executor: Executor;
  readonly #index: number;
  readonly #now: () => number;
  readonly #encoder = new BatchEncoder();
  readonly #slicer = new TimeSlicer();
  readonly #stretch = new Stretch();
  readonly #vigil = new Vigil(this.#stretch);
  #last: Promise<unknown> | undefined;
  /** The batches that still have commands to begin. Later ones must not overtake them. */
  #held = 0;
  #submissions = 0;
  #isHalted = false;
  /** What the workers have, until it is known to be over. A promise alone would hold it until the next turn. */
  readonly #running = new Map<number, Commands>();
  /** The last batch that ran on this thread. */
  #ranHere: Commands | undefined;

  constructor(executor: Executor, index: number, now: () => number) {
    this.#executor = executor;
    this.#index = index;
    this.#now = now;
  }

  submit({ commands, timed }: Batch<Address, LoadedKernel>): Promise<BatchResult> {
    const result =
      this.#held === 0 && commands.every(isEncodable)
        ? this.#runEncoded(commands, timed)
        : this.#runInSteps(commands, timed, this.#last);
    this.#last = result.catch(() => {});
    return result;
  }

  /** `encode` is called when the graph's turn has come, and any `planning` is over. */
  submitGraph(
    commands: Commands,
    timed: boolean,
    encode: () => BatchEncoder,
    planning?: Promise<void>,
  ): Promise<BatchResult> {
    const start = (): Promise<BatchResult> => this.#hand(encode(), commands, timed);
    const startLate = async (awaited: Promise<void>): Promise<BatchResult> => {
      this.#held++;
      try {
        await awaited;
      } finally {
        this.#held--;
      }
      return start();
    };
    const awaited = this.#held > 0 ? this.#last!.then(() => planning) : planning;
    const result = awaited ? startLate(awaited) : start();
    this.#last = result.catch(() => {});
    return result;
  }

  resume(): void {
    this.#isHalted = false;
    this.#executor.resume(this.#index);
  }

  /** Reads at once, even while a failure has halted the queue. */
  read({ source, target }: ReadCommand<Address>): Promise<void> {
    return this.#slicer.inPieces(source.bytes, (start, end) =>
      this.#executor.read(source.memory, source.offset + start, target.subarray(start, end)),
    );
  }

  hasSucceeded({ commands }: Batch<Address, LoadedKernel>): boolean {
    if (commands === this.#ranHere) return true;
    for (const [submission, running] of this.#running) {
      if (running === commands && this.#executor.hasSucceeded?.(this.#index, submission)) {
        return this.#running.delete(submission);
      }
    }
    return false;
  }

  #runEncoded(commands: readonly CpuCommand[], timed: boolean): Promise<BatchResult> {
    const encoder = this.#encoder;
    encoder.clear();
    for (let i = 0; i < commands.length; i++) encoder.append(commands[i]!);
    const isIdle = this.#running.size === 0 && !this.#isHalted;
    const suits = isIdle && !timed && isSmall(commands) && this.#stretch.mayGoOn();
    if (!suits || !this.#executor.runHere?.(encoder.encoded, encoder.words))
      return this.#hand(encoder, commands, timed);
    this.#ranHere = commands;
    return Promise.resolve(SUCCESS);
  }

  #hand({ encoded, words }: BatchEncoder, commands: Commands, timed: boolean): Promise<BatchResult> {
    const outcome = this.#executor.submit(this.#index, encoded, words, timed);
    this.#running.set(++this.#submissions, commands);
    return this.#awaitOutcome(this.#submissions, outcome, timed);
  }

  async #awaitOutcome(
    submission: number,
    pending: Promise<Outcome | undefined>,
    timed: boolean,
  ): Promise<BatchResult> {
    try {
      if (!timed && this.#running.size === 1 && (await this.#endsAtOnce(submission, pending))) return SUCCESS;
      const result = resultOf(await pending, this.#running.get(submission)!);
      if (result.failure) this.#isHalted = true;
      return result;
    } finally {
      this.#running.delete(submission);
    }
  }

  async #endsAtOnce(submission: number, pending: Promise<unknown>): Promise<boolean> {
    const executor = this.#executor;
    if (!executor.hasSucceeded) return false;
    pending.catch(() => {});
    // The program first hands over all that it has.
    await Promise.resolve();
    const isLast = submission === this.#submissions && this.#running.has(submission);
    return isLast && this.#vigil.sees(() => executor.hasSucceeded!(this.#index, submission));
  }

  async #runInSteps(
    commands: readonly CpuCommand[],
    timed: boolean,
    earlier: Promise<unknown> | undefined,
  ): Promise<BatchResult> {
    const times = new Float64Array(timed ? 2 * commands.length : 0);
    const timing = timed ? { times } : SUCCESS;
    let holding = 1;
    this.#held++;
    try {
      await earlier;
      if (this.#isHalted) return SUCCESS;
      for (let start = 0, end = 0; start < commands.length; start = end) {
        while (end < commands.length && isEncodable(commands[end]!)) end++;
        const step =
          end > start
            ? this.#runEncoded(commands.slice(start, end), timed)
            : this.#transfer(commands[end++]!);
        if (end === commands.length && isEncodable(commands[start]!)) this.#held -= holding--;
        const { failure, times: stepTimes } = await step;
        if (timed && stepTimes) times.set(stepTimes, 2 * start);
        if (failure) return { ...timing, failure: { ...failure, index: start + failure.index } };
      }
      return timing;
    } finally {
      this.#held -= holding;
    }
  }

  async #transfer(command: CpuCommand): Promise<BatchResult> {
    const began = this.#now();
    if (command.kind === 'read') await this.read(command);
    else if (command.kind === 'write') {
      const { source, target } = command;
      await this.#slicer.inPieces(target.bytes, (start, end) =>
        this.#executor.write(target.memory, target.offset + start, source.subarray(start, end)),
      );
    }
    return { times: [began, this.#now()] };
  }
}
