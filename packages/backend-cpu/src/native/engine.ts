import { availableParallelism } from 'node:os';
import { LanewiseError } from '@lanewise/core';
import type { KernelIR } from '@lanewise/core/compiler';
import type {
  Backend,
  Batch,
  BatchResult,
  CompileOptions,
  DeviceInfo,
  GraphRunner,
  Mapping,
  Region,
} from '@lanewise/runtime';
import type { LoadedKernel } from '../commands/batch-encoder.js';
import { CommandQueue } from '../commands/command-queue.js';
import { CpuGraphRunner } from '../commands/graph-runner.js';
import { KernelConsole } from '../console/kernel-console.js';
import { cpuLimits, ELEMENT_SUPPORT, MAX_STREAMS } from '../limits.js';
import { MAX_THREADS, type CpuOptions } from '../options.js';
import { describeProcessor, memoryBytes } from '../host/processor.js';
import { SUBGROUP_SIZE } from '../subgroup-size.js';
import { Planner } from '../tiles/planner.js';
import type { Addon, Address, Machine, WorkerCounters } from './addon.js';
import { cpuQuota, usableCores } from './cpu-quota.js';
import type { Toolchain } from './toolchain.js';

function startMachine(addon: Addon, threads: number, pinned: boolean): Machine {
  try {
    return new addon.Machine(threads, pinned);
  } catch (cause) {
    throw new LanewiseError(
      'backend-unavailable',
      `The native engine could not start ${threads} workers: ${(cause as Error).message}. Ask for fewer in the option threads.`,
      { cause },
    );
  }
}

/** Runs the machine code that a toolchain makes on the addon's thread pool. */
export class NativeEngine implements Backend<Address, LoadedKernel> {
  readonly info: DeviceInfo;
  readonly maxStreams = MAX_STREAMS;
  /** The workers go straight on to the next batch while JavaScript hears of the last. */
  readonly pipelineDepth = 2;
  readonly pooling = 'sliced';
  readonly allocatesZeros = true;
  readonly maxMappedBytes: number;

  readonly #addon: Addon;
  readonly #machine: Machine;
  readonly #toolchain: Toolchain;
  readonly #planner: Planner;
  readonly #queues: CommandQueue[] = [];
  readonly #console = new KernelConsole(this, (index) => this.#queueAt(index));
  #isClosed = false;

  constructor(addon: Addon, toolchain: Toolchain, options: CpuOptions) {
    this.#addon = addon;
    this.#toolchain = toolchain;
    this.maxMappedBytes = addon.maxViewBytes;
    const [allowed, quota] = [availableParallelism(), cpuQuota()];
    const cores = Math.min(usableCores(quota), MAX_THREADS);
    const { threads = cores, affinity = true } = options;
    const { lanes } = toolchain;
    this.#machine = startMachine(addon, threads, affinity);
    this.#planner = new Planner(threads);

    const notes = [...toolchain.notes];
    if (quota < allowed)
      notes.push(`A control group limits the process to ${quota} of its ${allowed} cores.`);
    if (threads > cores) notes.push(`${threads} workers share ${cores} of the processor's cores.`);
    if (lanes !== this.#addon.vectorLanes) {
      notes.push(`Kernels use ${lanes} lanes, and the processor's vectors have ${this.#addon.vectorLanes}.`);
    }
    this.info = {
      backend: 'cpu',
      engine: 'native',
      name: describeProcessor().name,
      limits: cpuLimits(memoryBytes()),
      features: { f64: true, subgroups: true, timestamps: true },
      computeUnits: threads,
      vectorWidths: [lanes],
      vectorLanes: lanes,
      subgroupSize: SUBGROUP_SIZE,
      matrixUnits: [],
      types: ELEMENT_SUPPORT,
      notes,
    };
  }

  allocate(bytes: number): Address | undefined {
    return this.#isClosed ? undefined : this.#machine.allocate(bytes);
  }

  free(memory: Address): void {
    if (!this.#isClosed) this.#machine.free(memory);
  }

  compile(ir: KernelIR, options: CompileOptions): Promise<LoadedKernel> {
    return this.#console.load(ir, (code) => this.#toolchain.load(this.#machine, code, options));
  }

  release(program: LoadedKernel): void {
    this.#console.forget(program);
    if (!this.#isClosed) this.#machine.unload(program.address);
  }

  submit(batch: Batch<Address, LoadedKernel>): Promise<BatchResult> {
    return this.#console.submit(batch);
  }

  resume(queue: number): void {
    this.#queueAt(queue).resume();
  }

  createGraphRunner(): GraphRunner<Address, LoadedKernel> {
    return this.#console.around(
      new CpuGraphRunner((index) => this.#queueAt(index), this.#planner, this.info.computeUnits > 1),
    );
  }

  hasSucceeded(batch: Batch<Address, LoadedKernel>): boolean {
    return this.#queues[batch.queue]!.hasSucceeded(batch);
  }

  /** The machine frees its own memory and kernels, when the last worker has left them. */
  interrupt(): void {
    void this.dispose();
  }

  async dispose(): Promise<void> {
    this.#isClosed = true;
    this.#machine.close();
    await this.#toolchain.close?.();
  }

  writeNow({ memory, offset }: Region<Address>, source: Uint8Array): void {
    this.#machine.write(memory, offset, source);
  }

  readNow({ memory, offset }: Region<Address>, target: Uint8Array): void {
    this.#machine.read(memory, offset, target);
  }

  map({ memory, offset, bytes }: Region<Address>): Mapping {
    const view = this.#machine.view(memory, offset, bytes);
    return { bytes: new DataView(view), unmap: () => this.#addon.detach(view) };
  }

  /** The address of the first byte, for other native code in this process. */
  native({ memory, offset }: Region<Address>): bigint {
    return BigInt(memory + offset);
  }

  workers(): WorkerCounters[] {
    return this.#machine.workers();
  }

  #queueAt(index: number): CommandQueue {
    return (this.#queues[index] ??= new CommandQueue(this.#machine, index, this.#addon.now));
  }
}
