import { LanewiseError } from '@lanewise/core';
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
import { inSlices, LogWarning } from '@lanewise/runtime/kit';
import { Block, checkWrappable } from './block.js';
import type { DeviceParts } from './device-parts.js';
import { FailureSites } from './failure-sites.js';
import { GpuQueue } from './gpu-queue.js';
import { GpuGraphRunner } from './graph/runner.js';
import { infoOf, isSoftware } from './info.js';
import { Program } from './program.js';
import type { GpuRegion } from './public-types.js';
import { Ring } from './ring.js';
import { GRID_PLACES, GRID_STRIDE } from './steps.js';
import { lower } from './wgsl/lower.js';

export class GpuBackend implements Backend<Block, Program> {
  readonly info: DeviceInfo;
  readonly gpuDevice: GPUDevice;
  readonly isSoftware: boolean;
  readonly maxStreams = 1;
  /** The host encodes one batch while the device runs others. */
  readonly pipelineDepth = 4;
  /** WebGPU tracks whole buffers, so slices of one could not be read and written in one dispatch. */
  readonly pooling = 'whole';
  readonly allocatesZeros = true;
  readonly #ownsDevice: boolean;
  readonly #parts: DeviceParts;
  readonly #queue: GpuQueue;
  /** The buffers that were handed out or wrapped. */
  readonly #shared = new WeakMap<GPUBuffer, Block>();
  #blocks = 0;
  /** After an interruption, the end of what the device had been given. */
  #stopped: Promise<unknown> | undefined;
  readonly #logWarning = new LogWarning('webgpu', (message) => console.warn(message));

  constructor(device: GPUDevice, ownsDevice: boolean) {
    this.info = infoOf(device);
    this.gpuDevice = device;
    this.isSoftware = isSoftware(device);
    this.#ownsDevice = ownsDevice;
    this.#parts = {
      device,
      subgroupSize: this.info.subgroupSize,
      maxGroups: this.info.limits.maxGroupCount[0],
      ring: new Ring(device),
      grids: this.allocate(GRID_PLACES * GRID_STRIDE),
      sites: new FailureSites(device),
      allocate: (bytes) => this.allocate(bytes),
    };
    this.#queue = new GpuQueue(this.#parts);
  }

  get lost(): LanewiseError | undefined {
    return this.#queue.lost;
  }

  /** Running out of memory shows later, and fails the commands that name the block. */
  allocate(bytes: number): Block {
    return new Block(this.gpuDevice, this.#blocks++, bytes);
  }

  free(block: Block): void {
    block.destroy();
  }

  wrap(resource: unknown): Region<Block> {
    checkWrappable(resource);
    const block = this.#shared.get(resource) ?? new Block(this.gpuDevice, this.#blocks++, resource);
    if (!block.isWrapped) {
      throw new LanewiseError(
        'invalid-argument',
        'wrap() got a GPUBuffer that came from native(). Use the buffer that it came from, or a view of that.',
      );
    }
    this.#shared.set(resource, block);
    return { memory: block, offset: 0, bytes: block.size };
  }

  native({ memory, offset, bytes }: Region<Block>): GpuRegion {
    if (memory.failure) throw memory.failure;
    this.#shared.set(memory.buffer, memory);
    return { device: this.gpuDevice, buffer: memory.buffer, offset, size: bytes };
  }

  async compile(ir: KernelIR, { mode, log }: CompileOptions): Promise<Program> {
    const label = `kernel ${JSON.stringify(ir.name)}`;
    this.#logWarning.check(ir);
    const program = new Program(this.#parts, await inSlices(lower(ir, mode, this.#parts.subgroupSize)));
    try {
      const pipeline = program.usualPipeline();
      log('compile', `${label}: optimised, and on its way to the driver as WGSL`);
      await pipeline.verdict;
      const failure = this.lost ?? pipeline.failure;
      if (failure) throw failure;
      return program;
    } catch (error) {
      program.destroy();
      throw error;
    }
  }

  release(program: Program): void {
    program.destroy();
  }

  submit(batch: Batch<Block, Program>): Promise<BatchResult> {
    return this.#queue.submit(batch);
  }

  createGraphRunner(): GraphRunner<Block, Program> {
    return new GpuGraphRunner(this.#queue, this.#parts);
  }

  interrupt(): void {
    this.#stopped = this.#queue.stop();
  }

  dispose(): void {
    // Dawn blocks the thread that destroys a busy device.
    if (this.#stopped) void this.#stopped.then(() => this.#destroy());
    else this.#destroy();
  }

  #destroy(): void {
    this.#queue.destroy();
    this.#parts.ring.buffer.destroy();
    this.#parts.grids.destroy();
    this.#parts.sites.destroy();
    if (this.#ownsDevice) this.gpuDevice.destroy();
  }
}
