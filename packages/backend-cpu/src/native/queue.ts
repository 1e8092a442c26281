import type { Batch, BatchResult } from '@lanewise/runtime';
import { gridTooLarge } from '../limits.js';
import { TimeSlicer } from '../time-slicer.js';
import type { Address, Machine, Outcome } from './addon.js';
import { BatchEncoder, isEncodable, type NativeCommand } from './batch-encoder.js';
import type { NativeKernel } from './kernel-loader.js';

const SUCCESS: BatchResult = {};

function resultOf(outcome: Outcome | undefined, commands: readonly NativeCommand[]): BatchResult {
  if (!outcome) return SUCCESS;
  const { commandsRun: index, refusedGrid, times } = outcome;
  if (!refusedGrid) return { times };
  const command = commands[index]!;
  return {
    times,
    failure: { index, error: gridTooLarge('program' in command ? command.program.name : '', refusedGrid) },
  };
}

/** One of the addon's queues. Reads and large writes run here, between the stretches that run there. */
export class NativeQueue {
  readonly #machine: Machine;
  readonly #index: number;
  readonly #now: () => number;
  readonly #encoder = new BatchEncoder();
  readonly #slicer = new TimeSlicer();
  #last: Promise<unknown> | undefined;
  /** The batches that still have commands to begin. Later ones must not overtake them. */
  #held = 0;

  constructor(machine: Machine, index: number, now: () => number) {
    this.#machine = machine;
    this.#index = index;
    this.#now = now;
  }

  submit({ commands, timed }: Batch<Address, NativeKernel>): Promise<BatchResult> {
    const result =
      this.#held === 0 && commands.every(isEncodable)
        ? this.#runOnWorkers(commands, timed)
        : this.#runInSteps(commands, timed, this.#last);
    this.#last = result.catch(() => {});
    return result;
  }

  async #runOnWorkers(commands: readonly NativeCommand[], timed: boolean): Promise<BatchResult> {
    const words = this.#encoder.encode(commands);
    return resultOf(await this.#machine.submit(this.#index, this.#encoder.encoded, words, timed), commands);
  }

  async #runInSteps(
    commands: readonly NativeCommand[],
    timed: boolean,
    earlier: Promise<unknown> | undefined,
  ): Promise<BatchResult> {
    const times = new Float64Array(timed ? 2 * commands.length : 0);
    const timing = timed ? { times } : SUCCESS;
    let holding = 1;
    this.#held++;
    try {
      await earlier;
      for (let start = 0, end = 0; start < commands.length; start = end) {
        while (end < commands.length && isEncodable(commands[end]!)) end++;
        const step =
          end > start
            ? this.#runOnWorkers(commands.slice(start, end), timed)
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

  async #transfer(command: NativeCommand): Promise<BatchResult> {
    const began = this.#now();
    if (command.kind === 'read') {
      const { source, target } = command;
      await this.#slicer.inPieces(source.bytes, (start, end) =>
        this.#machine.read(source.memory, source.offset + start, target.subarray(start, end)),
      );
    } else if (command.kind === 'write') {
      const { source, target } = command;
      await this.#slicer.inPieces(target.bytes, (start, end) =>
        this.#machine.write(target.memory, target.offset + start, source.subarray(start, end)),
      );
    }
    return { times: [began, this.#now()] };
  }
}
