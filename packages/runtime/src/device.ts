import { LanewiseError, type ElementType, type Kernel, type NumberType } from '@lanewise/core';
import { ELEMENTS } from '@lanewise/core/compiler';
import type { Backend, Mode } from './backend.js';
import { checkLength, checkType, wrapBuffer } from './buffer-handle.js';
import type { DeviceBuffer, HostArray, StagingBuffer } from './buffer.js';
import { DeviceContext } from './context.js';
import type { DeviceInfo } from './device-info.js';
import { settingsFor, type DeviceOptions } from './device-options.js';
import { asLanewiseError, callBackend, checkOptions, formatBytes, invalid } from './failures.js';
import { drainOrInterrupt } from './interruption.js';
import { checkedMode } from './launch/size.js';
import type { MemoryUsage } from './memory/allocator.js';
import { promptCollector } from './memory/pressure.js';
import { started } from './outcome.js';
import type { Device, Stream } from './queue.js';
import { reportFirst } from './scheduling/waiting.js';
import { StreamHandle } from './stream.js';
import { isConverted, newRawArray, rawArrayOver } from './transfer/host-data.js';
import { MAX_PIECE_BYTES } from './transfer/layout.js';
import { Staging } from './transfer/staging.js';

/** A device holds threads and files that the collector cannot see. It is prompted as this many are left open. */
const DEVICES_PER_PROMPT = 8;
let devicesLeftOpen = 0;

class DeviceHandle extends StreamHandle implements Device {
  readonly info: DeviceInfo;
  readonly #context: DeviceContext;
  #disposal: Promise<void> | undefined;

  constructor(context: DeviceContext) {
    super(context, context.defaultTimeline);
    this.info = context.backend.info;
    this.#context = context;
    context.device = this;
    devicesLeftOpen = (devicesLeftOpen + 1) % DEVICES_PER_PROMPT;
    if (devicesLeftOpen === 0) promptCollector();
  }

  get liveGraphs(): number {
    return this.#context.liveGraphs;
  }

  createStream(): Stream {
    this.#context.checkUsable();
    return new StreamHandle(this.#context, this.#context.createTimeline());
  }

  createStaging<Element extends ElementType>(
    type: NumberType<Element>,
    length: number,
  ): StagingBuffer<Element> {
    this.#context.checkUsable();
    checkType(this.#context, 'createStaging()', type);
    checkLength('createStaging()', length);
    if (isConverted(type.name)) {
      throw invalid(
        `${type.name} is converted as it travels, so it cannot be staged. Stage u16, and transfer buffer.view(u16).`,
      );
    }
    const bytes = length * ELEMENTS[type.name].bytes;
    if (bytes > MAX_PIECE_BYTES) {
      throw new LanewiseError(
        'limit-exceeded',
        `A staging buffer holds at most ${formatBytes(MAX_PIECE_BYTES)}, but ${formatBytes(bytes)} were asked for. Transfer in parts.`,
      );
    }
    const pinned =
      bytes > 0 &&
      callBackend('allocate staging memory', () => this.#context.backend.allocateStaging?.(bytes));
    const data = pinned ? rawArrayOver(type.name, pinned) : newRawArray(type.name, length);
    return new Staging(type, data as HostArray<Element>);
  }

  wrap<Element extends ElementType>(resource: unknown, type: NumberType<Element>): DeviceBuffer<Element> {
    this.#context.checkUsable();
    checkType(this.#context, 'wrap()', type);
    return wrapBuffer(this.#context, resource, type);
  }

  prepare(kernel: Kernel, options: { readonly mode?: Mode | undefined } = {}): Promise<void> {
    const { kernels } = this.#context;
    return started(() => {
      this.#context.checkUsable();
      checkOptions('prepare()', options, ['mode']);
      return kernels.prepare(kernel, checkedMode(options.mode));
    });
  }

  release(kernel: Kernel): void {
    this.#context.kernels.release(kernel);
  }

  memoryUsage(): MemoryUsage {
    const { allocator } = this.#context;
    allocator.collector.reclaim('views');
    return allocator.usage;
  }

  async trimMemory(): Promise<void> {
    this.#context.checkUsable();
    const { hostCalls } = this.#context;
    // The other streams may be waiting for the host function that calls.
    const own = hostCalls.mayBeCalling ? [hostCalls.freeTimeline()] : undefined;
    await this.#context.drain(own);
    this.#context.allocator.collector.reclaim('views');
    this.#context.allocator.trim();
  }

  dispose(): Promise<void> {
    const { unseen } = this.#context.scheduler;
    return reportFirst(async () => {
      await (this.#disposal ??= this.#close());
      // A read that has just failed gets to its own caller first.
      if (!unseen.isEmpty) await new Promise((resolve) => setTimeout(resolve));
      return unseen.all;
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  async #close(): Promise<void> {
    const context = this.#context;
    context.isDisposed = true;
    devicesLeftOpen = Math.max(0, devicesLeftOpen - 1);
    await drainOrInterrupt(context);
    for (const holder of context.holders) holder.release();
    context.kernels.close();
    try {
      context.allocator.close();
      await context.backend.dispose();
    } catch (error) {
      throw asLanewiseError(error, 'internal', 'The backend failed to shut down');
    }
  }
}

/** Puts streams, pools and checks over a backend. The device owns it from now on, and disposes it. */
export function createDevice(backend: Backend, options: DeviceOptions = {}): Device {
  const settings = settingsFor(backend, options);
  const { backend: name, engine, name: hardware, notes } = backend.info;
  settings.log('backend', `opened ${name} (${engine}) on ${hardware}`);
  for (const note of notes) settings.log('backend', note);
  return new DeviceHandle(new DeviceContext(backend, settings));
}
