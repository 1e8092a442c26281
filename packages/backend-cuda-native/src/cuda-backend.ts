import type { KernelIR } from '@lanewise/core/compiler';
import type {
  Backend,
  Batch,
  BatchResult,
  CompileOptions,
  DeviceInfo,
  GraphRunner,
  Region,
} from '@lanewise/runtime';
import { LogWarning } from '@lanewise/runtime/kit';
import { loadAddon, type Address, type Context } from './addon.js';
import { openCard, tooOldForGraphs, type Card } from './card.js';
import { THREADS_RECORD_BYTES } from './code/kernel-abi.js';
import type { Surroundings } from './commands.js';
import { startDriver } from './driver.js';
import { driverFailure, unavailable } from './failures.js';
import { CudaGraphRunner } from './graph/runner.js';
import { infoOf } from './info.js';
import { Interruption } from './interruption.js';
import { KernelLoader, type CudaKernel } from './kernel-loader.js';
import { checkCudaOptions, type CudaOptions } from './options.js';
import { CudaQueue } from './queue.js';

/** The driver opens this many channels to a card by default, and further streams would share them. */
const MAX_STREAMS = 8;
/** A record may be loaded as one vector. */
const THREADS_RECORD_STRIDE = Math.ceil(THREADS_RECORD_BYTES / 16) * 16;

class CudaBackend implements Backend<Address, CudaKernel> {
  readonly info: DeviceInfo;
  readonly maxStreams = MAX_STREAMS;
  /** The card goes straight on to the next batch while JavaScript hears of the last. */
  readonly pipelineDepth = 3;
  readonly pooling = 'sliced';
  readonly allocatesZeros = false;

  readonly #card: Card;
  readonly #loader: KernelLoader;
  readonly #queues: readonly CudaQueue[];
  readonly #blockBytes = new Map<Address, number>();
  readonly #pinned = new WeakSet<ArrayBufferLike>();
  readonly #interruption = new Interruption();
  readonly #logWarning = new LogWarning('cuda', (message) => process.emitWarning(message, 'LanewiseWarning'));

  constructor(card: Card) {
    const records = card.gpu.allocate(MAX_STREAMS * THREADS_RECORD_STRIDE);
    if (records === undefined)
      throw unavailable(
        `The ${card.description.name} has no free memory. nvidia-smi shows which processes hold it.`,
      );
    const around: Surroundings = {
      isPinned: (array) => this.#pinned.has(array.buffer),
      contextOf: (peer) => this.#contextOf(peer as CudaBackend),
    };
    this.info = infoOf(card);
    this.#card = card;
    this.#loader = new KernelLoader(card);
    this.#queues = Array.from(
      { length: MAX_STREAMS },
      (_, index) => new CudaQueue(card.gpu, index, records + index * THREADS_RECORD_STRIDE, around),
    );
  }

  allocate(bytes: number): Address | undefined {
    const { gpu } = this.#card;
    try {
      const block = gpu.allocate(bytes);
      if (block === undefined) return undefined;
      this.#blockBytes.set(block, bytes);
      gpu.reportMemory(bytes);
      return block;
    } catch (error) {
      throw driverFailure(`The GPU did not allocate ${bytes} bytes`, error);
    }
  }

  free(memory: Address): void {
    this.#card.gpu.free(memory);
    this.#card.gpu.reportMemory(-this.#blockBytes.get(memory)!);
    this.#blockBytes.delete(memory);
  }

  allocateStaging(bytes: number): Uint8Array | undefined {
    try {
      const buffer = this.#card.gpu.allocatePinned(bytes);
      if (buffer) this.#pinned.add(buffer);
      return buffer && new Uint8Array(buffer);
    } catch (error) {
      throw driverFailure(`The driver did not pin ${bytes} bytes`, error);
    }
  }

  compile(ir: KernelIR, options: CompileOptions): Promise<CudaKernel> {
    this.#logWarning.check(ir);
    return this.#interruption.guard(this.#loader.load(ir, options));
  }

  release(program: CudaKernel): void {
    this.#card.gpu.unload(program.module);
  }

  submit(batch: Batch<Address, CudaKernel>): Promise<BatchResult> {
    return this.#queues[batch.queue]!.submit(batch);
  }

  hasSucceeded(batch: Batch<Address, CudaKernel>): boolean {
    return this.#queues[batch.queue]!.hasSucceeded(batch);
  }

  async createGraphRunner(): Promise<GraphRunner<Address, CudaKernel> | undefined> {
    if (tooOldForGraphs(this.#card)) return undefined;
    const control = await this.#interruption.guard(this.#loader.loadControl());
    return new CudaGraphRunner(this.#card, this.#queues, control);
  }

  isHeldUp(): boolean {
    return this.#loader.isHeldUp;
  }

  /** The driver cannot take back a launch. So those that it has run on, and the card is given back after them. */
  interrupt(): void {
    this.#card.gpu.interrupt();
    this.#interruption.happen();
  }

  async dispose(): Promise<void> {
    const closed = this.#card.gpu.close();
    if (!this.#interruption.hasHappened) await closed;
  }

  /** The `CUdeviceptr` of the first byte, in the card's primary context. */
  native({ memory, offset }: Region<Address>): bigint {
    return BigInt(memory + offset);
  }

  canCopyFrom(peer: Backend): boolean {
    return #card in peer && peer.#card.driver.identity === this.#card.driver.identity;
  }

  #contextOf(peer: CudaBackend): Context | undefined {
    const { context } = peer.#card;
    return context.device === this.#card.context.device ? undefined : context;
  }
}

/** An NVIDIA GPU as a backend for `createDevice`. Rejects with `backend-unavailable`, saying what is missing. */
export async function cudaBackend(options: CudaOptions = {}): Promise<Backend> {
  checkCudaOptions(options);
  const card = await openCard(options);
  try {
    return new CudaBackend(card);
  } catch (error) {
    await card.gpu.close();
    throw driverFailure(`The ${card.description.name} did not open`, error, 'backend-unavailable');
  }
}

/** How many GPUs the driver shows. It opens none. Rejects with `backend-unavailable` if there is no driver or no GPU. */
export async function countCudaDevices(options: CudaOptions = {}): Promise<number> {
  checkCudaOptions(options);
  const gpu = new (loadAddon().Gpu)();
  return (await startDriver(gpu, options.driver)).cards;
}
