import type { Batch, BatchResult } from '@lanewise/runtime';
import type { Address, Gpu, Handle, MappedMemory, Outcome } from './addon.js';
import { REFUSAL_RECORD_BYTES } from './code/kernel-abi.js';
import {
  launchMayFail,
  writeCommand,
  writeIndirectLaunch,
  type CudaCommand,
  type Surroundings,
} from './commands.js';
import { driverFailure } from './failures.js';
import type { GraphDescription } from './graph/description.js';
import type { CudaKernel } from './kernel-loader.js';
import { REFUSAL_RECORD_WORDS, refusalsIn } from './refusals.js';
import { StepWriter } from './step-writer.js';

type CudaBatch = Batch<Address, CudaKernel>;

/** A batch that the addon has. */
interface Flight {
  readonly number: number;
  /** Its first `words` hold a refusal record for each command that needs one. */
  table: MappedMemory | undefined;
  words: number;
  /** What the table held at the end, unless that was nothing. */
  records?: Uint32Array | undefined;
}

const SUCCESS: BatchResult = {};
/** The driver pins no less. */
const PAGE_WORDS = 1024;

function needsReport(command: CudaCommand): boolean {
  return command.kind === 'launch-indirect' || launchMayFail(command);
}

function describeFailed(command: CudaCommand): string {
  return 'program' in command
    ? `Kernel ${JSON.stringify(command.program.ir.name)} did not launch`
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
  /** Tables of refusal records that no batch is using. They hold zeros. */
  readonly #tables: MappedMemory[] = [];
  readonly #flights = new WeakMap<CudaBatch, Flight>();
  #submitted = 0;

  constructor(gpu: Gpu, index: number, threadsRecord: Address, around: Surroundings) {
    this.#gpu = gpu;
    this.#index = index;
    this.#threadsRecord = threadsRecord;
    this.#around = around;
  }

  async submit(batch: CudaBatch): Promise<BatchResult> {
    const { commands, timed } = batch;
    const flight: Flight = { number: this.#submitted + 1, table: undefined, words: 0 };
    for (const command of commands) if (needsReport(command)) flight.words += REFUSAL_RECORD_WORDS;
    try {
      if (flight.words > 0) flight.table = this.#takeTable(flight.words);
      this.#write(commands, flight.table?.address ?? 0);
      const outcome = this.#send(timed);
      this.#flights.set(batch, flight);
      const result = resultOf(await outcome, commands);
      const records = this.#releaseTable(flight);
      const refusals = records ? refusalsIn(records, commands) : [];
      return refusals.length > 0 ? { ...result, refusals } : result;
    } catch (error) {
      throw driverFailure('The GPU failed', error);
    } finally {
      this.#flights.delete(batch);
      this.#releaseTable(flight);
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

  /** Gives a refusal record in the card's memory, as the work so far leaves it, unless it is empty. */
  async fetchRecord(address: Address): Promise<Uint32Array | undefined> {
    const words = REFUSAL_RECORD_WORDS;
    const flight = { number: this.#submitted + 1, table: this.#takeTable(words), words };
    try {
      this.#steps.clear();
      this.#steps.transfer('pinnedRead', address, { address: flight.table.address, words });
      const outcome = await this.#send(false);
      if (outcome?.error) throw outcome.error;
      return this.#releaseTable(flight);
    } finally {
      this.#releaseTable(flight);
    }
  }

  hasSucceeded(batch: CudaBatch): boolean {
    const flight = this.#flights.get(batch);
    // A loop that never yields would pin a new table for each batch, if they came back only as promises settle.
    return !!flight && this.#gpu.hasSucceeded(this.#index, flight.number) && !this.#releaseTable(flight);
  }

  #send(timed: boolean): Promise<Outcome | undefined> {
    const outcome = this.#steps.submit(this.#gpu, this.#index, timed);
    this.#submitted++;
    return outcome;
  }

  #write(commands: readonly CudaCommand[], firstRefusal: Address): void {
    const steps = this.#steps;
    let refusal = firstRefusal;
    steps.clear();
    for (const command of commands) {
      const report = needsReport(command) ? { refusal, index: steps.command } : undefined;
      if (command.kind === 'launch-indirect')
        writeIndirectLaunch(steps, command, this.#threadsRecord, report!);
      else writeCommand(steps, command, report, this.#around);
      if (report) refusal += REFUSAL_RECORD_BYTES;
      steps.command++;
    }
  }

  /** Gives the flight's records, however often it is called. */
  #releaseTable(flight: Flight): Uint32Array | undefined {
    const { table, words } = flight;
    if (table) {
      flight.table = undefined;
      flight.records = this.#gpu.takeMapped(table.address, words);
      this.#tables.push(table);
    }
    return flight.records;
  }

  #takeTable(needed: number): MappedMemory {
    const spare = this.#tables.findIndex(({ words }) => words >= needed);
    if (spare >= 0) return this.#tables.splice(spare, 1)[0]!;
    const words = Math.max(PAGE_WORDS, 2 ** Math.ceil(Math.log2(needed)));
    return { address: this.#gpu.allocateMapped(4 * words), words };
  }
}
