import type { ElementType, Kernel, KernelArgs, NumberType, WideType } from '@lanewise/core';
import type { CodedType } from '@lanewise/core/compiler';
import type { Mode } from './backend.js';
import type { DeviceBuffer, ElementOf, HostArray, HostData, Layout, StagingBuffer } from './buffer.js';
import type { DeviceInfo } from './device-info.js';
import type { MemoryUsage } from './memory/allocator.js';
import type { Profile } from './profile.js';

/** A buffer of the declared type for each buffer argument, and a number or a bigint for each scalar. */
export type LaunchArguments<Args extends KernelArgs> = {
  readonly [Name in keyof Args]: string extends keyof Args
    ? DeviceBuffer | number | bigint
    : Args[Name] extends { readonly type: NumberType<infer Element> }
      ? DeviceBuffer<Element>
      : Args[Name] extends WideType
        ? bigint
        : number;
};

/** One to three counts, or a buffer whose first three are read on the device when the launch runs. */
export type Counts = readonly number[] | DeviceBuffer<'u32'>;

export type LaunchSize = { readonly mode?: Mode | undefined } & (
  | { readonly threads: Counts; readonly groups?: undefined }
  | { readonly groups: Counts; readonly threads?: undefined }
);

export interface AllocOptions {
  /** For data that lives long: it gets a block of its exact size, and so pins no page that others share. */
  readonly persistent?: boolean | undefined;
  /** With `false`, a buffer that will be wholly written starts with whatever its memory held. */
  readonly zeroed?: boolean | undefined;
}

/**
 * Where work goes: a device, a stream or a recorder. A call checks its arguments, takes them as they are, and
 * returns at once. Work runs as if in the order of the calls, across streams too.
 */
export interface Queue {
  readonly device: Device;
  /** A buffer of zeros. */
  alloc<Element extends ElementType>(
    type: NumberType<Element>,
    length: number,
    options?: AllocOptions,
  ): DeviceBuffer<Element>;
  launch<Args extends KernelArgs>(
    kernel: Kernel<Args>,
    args: NoInfer<LaunchArguments<Args>>,
    size: LaunchSize,
  ): void;
  /** The buffers have one type and length. One of them may be on another device. */
  copy<Element extends ElementType>(
    source: DeviceBuffer<Element>,
    target: DeviceBuffer<NoInfer<Element>>,
  ): void;
  /** A buffer of 64-bit integers takes a `bigint`. */
  fill(buffer: DeviceBuffer, value: number | bigint): void;
}

/** A place in a stream. */
export interface StreamEvent {
  readonly done: boolean;
  /** Resolves when the work before the event is over, whether or not it failed. */
  sync(): Promise<void>;
}

/** Stands for a profile that has been started. */
export interface ProfileToken {
  readonly stream: Stream;
}

export interface Stream extends Queue {
  /** False from a failure until `sync` has reported it, or another call has and the stream has new work. */
  readonly healthy: boolean;

  /**
   * A new buffer that holds `data`. Its type is the array's unless one is given. A kernel's stores to one that
   * was made from a `Uint8ClampedArray` clamp and round as that array's do.
   */
  upload<Data extends HostArray | Uint8ClampedArray>(data: Data): DeviceBuffer<ElementOf<Data>>;
  upload<Element extends ElementType>(
    data: HostData<NoInfer<Element>>,
    type: NumberType<Element>,
    options?: AllocOptions,
  ): DeviceBuffer<Element>;
  /** Replaces all of the buffer, or the elements that `layout` picks. */
  write<Element extends ElementType>(
    buffer: DeviceBuffer<Element>,
    data: HostData<NoInfer<Element>> | StagingBuffer<NoInfer<Element>>,
    layout?: Layout,
  ): void;
  /** Gives all of the buffer, or the elements that `layout` picks. */
  read<Element extends ElementType>(
    buffer: DeviceBuffer<Element>,
    options?: {
      readonly into?: HostArray<NoInfer<Element>> | StagingBuffer<NoInfer<Element>> | undefined;
      readonly layout?: Layout | undefined;
    },
  ): Promise<HostArray<Element>>;
  /** Reads several buffers in one wait. */
  readAll<const Buffers extends readonly DeviceBuffer[]>(
    buffers: Buffers,
  ): Promise<{ -readonly [Index in keyof Buffers]: HostArray<Buffers[Index]['type']['name'], ArrayBuffer> }>;

  /** Starts queued work now. Without this, it starts when the current JavaScript yields or a batch is full. */
  flush(): void;
  /** Waits for this stream's work so far, and rejects with its first failure if it is not `healthy`. */
  sync(): Promise<void>;
  recordEvent(): StreamEvent;
  /** Later work on this stream waits for the event, which may be another device's. */
  waitEvent(event: StreamEvent): void;

  /** Times what this stream is given while `work` runs. */
  profile(work: () => unknown): Promise<Profile>;
  startProfile(): ProfileToken;
  endProfile(token: ProfileToken): Promise<Profile>;
}

/** A device is also its own default stream. */
export interface Device extends Stream, AsyncDisposable {
  readonly info: DeviceInfo;
  /** The command buffers that can be submitted, and the disposed ones that are still queued or running. */
  readonly liveGraphs: number;
  createStream(): Stream;
  createStaging<Element extends Exclude<ElementType, CodedType>>(
    type: NumberType<Element>,
    length: number,
  ): StagingBuffer<Element>;
  /**
   * A buffer over a resource of the backend's own kind, such as a `GPUBuffer`, with what it holds. The resource
   * stays yours: keep it until the buffer is disposed and its work is over.
   */
  wrap<Element extends ElementType>(resource: unknown, type: NumberType<Element>): DeviceBuffer<Element>;

  /** Compiles ahead of the first launch, for arguments that do not alias. */
  prepare(kernel: Kernel, options?: { readonly mode?: Mode | undefined }): Promise<void>;
  /** Frees a kernel's compiled code once its queued launches are over. A later launch compiles it again. */
  release(kernel: Kernel): void;

  memoryUsage(): MemoryUsage;
  /** Waits for queued work, then gives back the blocks that hold no live buffer. */
  trimMemory(): Promise<void>;
  /**
   * Waits for queued work, frees everything, and then rejects if a failure has not been reported. Work that outlasts
   * the option `disposeTimeout` is stopped. A program may also just end.
   */
  dispose(): Promise<void>;
}
