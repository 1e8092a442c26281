import type { Batch, BatchResult } from '@lanewise/runtime';
import type { Address, Gpu, Handle, MappedMemory, Outcome } from './addon.js';
import { REFUSAL_RECORD_BYTES } from './code/kernel-abi.js';
import { writeCommand, writeIndirectLaunch, type CudaCommand, type Surroundings } from './commands.js';
import { driverFailure } from './failures.js';
import type { GraphDescription } from './graph/description.js';
import type { CudaKernel } from './kernel-loader.js';
import { refusalsIn } from './refusals.js';
import { StepWriter } from './step-writer.js';

type CudaBatch = Batch<Address, CudaKernel>;

const SUCCESS: BatchResult = {};
/** The driver pins no less. */
const PAGE_BYTES = 4096;

function describeFailed(command: CudaCommand): string {
  return 'program' in command
    ? `Kernel ${JSON.stringify(command.program.name)} did not launch`
    : `A ${command.kind} failed`;
}

function resultOf(outcome: Outcome | undefined, commands: readonly CudaCommand[]): BatchResult {
  if (!outcome) return SUCCESS;
  const { times, error: cause, command: index = 0 } = outcome;
  if (!cause) return { times };
  const error = driverFailure(describeFailed(commands[index]!), cause);
  // Any call can bring the news of a lost device, and then the work before it is lost too.
  if (error.code === 'device-lost') throw driverFailure('The GPU failed', cause);
  return { times, failure: { index, error } };
}

/** One stream. */
export class CudaQueue {
  readonly #gpu: Gpu;
  readonly #index: number;
  readonly #threadsRecord: Address;
  readonly #around: Surroundings;
  readonly #steps = new StepWriter();
  /** Tables of refusal records that no batch is using. */
  readonly #tables: MappedMemory[] = [];
  /** The number of each batch whose success the addon can tell alone. */
  readonly #numbers = new WeakMap<CudaBatch, number>();
  #submitted = 0;

  constructor(gpu: Gpu, index: number, threadsRecord: Address, around: Surroundings) {
    this.#gpu = gpu;
    this.#index = index;
    this.#threadsRecord = threadsRecord;
    this.#around = around;
  }

  async submit(batch: CudaBatch): Promise<BatchResult> {
    const { commands, timed } = batch;
    let indirect = 0;
    for (const { kind } of commands) if (kind === 'launch-indirect') indirect++;
    let table: MappedMemory | undefined;
    try {
      table = indirect > 0 ? this.#takeTable(indirect * REFUSAL_RECORD_BYTES) : undefined;
      const records =
        table && new Uint32Array(table.buffer, 0, (indirect * REFUSAL_RECORD_BYTES) / 4).fill(0);
      this.#write(commands, table?.address ?? 0);
      const outcome = this.#steps.submit(this.#gpu, this.#index, timed);
      this.#submitted++;
      if (!records) this.#numbers.set(batch, this.#submitted);
      const result = resultOf(await outcome, commands);
      const refusals = records ? refusalsIn(records, commands) : [];
      return refusals.length > 0 ? { ...result, refusals } : result;
    } catch (error) {
      throw driverFailure('The GPU failed', error);
    } finally {
      if (table) this.#tables.push(table);
    }
  }

  submitGraph(
    graph: Handle,
    description: GraphDescription | undefined,
    timed: boolean,
  ): Promise<Outcome | undefined> {
    const outcome = this.#gpu.submitGraph(this.#index, graph, timed, ...(description?.encoded ?? []));
    this.#submitted++;
    return outcome;
  }

  hasSucceeded(batch: CudaBatch): boolean {
    const number = this.#numbers.get(batch);
    return number !== undefined && this.#gpu.hasSucceeded(this.#index, number);
  }

  #write(commands: readonly CudaCommand[], firstRefusal: Address): void {
    const steps = this.#steps;
    let refusal = firstRefusal;
    steps.clear();
    for (const command of commands) {
      if (command.kind === 'launch-indirect') {
        writeIndirectLaunch(steps, command, { threads: this.#threadsRecord, refusal, index: steps.command });
        refusal += REFUSAL_RECORD_BYTES;
      } else writeCommand(steps, command, this.#around);
      steps.command++;
    }
  }

  #takeTable(bytes: number): MappedMemory {
    const spare = this.#tables.findIndex(({ buffer }) => buffer.byteLength >= bytes);
    if (spare >= 0) return this.#tables.splice(spare, 1)[0]!;
    return this.#gpu.allocateMapped(Math.max(PAGE_BYTES, 2 ** Math.ceil(Math.log2(bytes))));
  }
}
