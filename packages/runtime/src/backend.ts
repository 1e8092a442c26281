import type { LanewiseError } from '@lanewise/core';
import type { KernelIR, Triple } from '@lanewise/core/compiler';
import type { DeviceInfo } from './device-info.js';
import type { GraphRunner } from './graph/graph.js';
import type { Logger } from './logger.js';

export type Mode = 'checked' | 'unchecked';

/**
 * Bytes within one block. `offset` is a multiple of the element's size and of nothing larger. Only a launch's
 * buffers can be empty, and an empty one still starts at readable bytes of a live block.
 */
export interface Region<Memory = unknown> {
  readonly memory: Memory;
  readonly offset: number;
  readonly bytes: number;
}

/**
 * A region that a kernel sees as `length` elements, or as that many words if it holds 64-bit integers. One buffer
 * keeps one such object, so it can key a cache.
 */
export interface Binding<Memory = unknown> extends Region<Memory> {
  readonly length: number;
}

interface Invocation<Memory, Program> {
  readonly program: Program;
  /** One for each buffer in the IR's `arrays`. */
  readonly buffers: readonly Binding<Memory>[];
  /** One for each of the IR's `scalars`. An integer is in its type's range; an f32 is already rounded. */
  readonly scalars: readonly number[];
}

/** Runs exactly `threads`: from 1 to 2³¹ − 1 on each axis, and whole groups if the kernel's threads meet. */
export interface LaunchCommand<Memory = unknown, Program = unknown> extends Invocation<Memory, Program> {
  readonly kind: 'launch';
  readonly threads: Triple;
}

/**
 * Reads three u32 from `counts` before any thread starts. A zero launches nothing, and more than 2³¹ − 1
 * threads on an axis fails the command with `limit-exceeded`.
 */
export interface IndirectLaunchCommand<Memory = unknown, Program = unknown> extends Invocation<
  Memory,
  Program
> {
  readonly kind: 'launch-indirect';
  readonly counts: Region<Memory>;
  readonly unit: 'threads' | 'groups';
}

/** The regions have one size and do not overlap, though they may lie in one block. */
export interface CopyCommand<Memory = unknown> {
  readonly kind: 'copy';
  readonly source: Region<Memory>;
  readonly target: Region<Memory>;
  /** The owner of `source`, when that is another backend that `canCopyFrom` accepted. */
  readonly peer?: Backend;
}

/** Repeats a pattern of 1, 2, 4 or 8 bytes, whose length divides the target's offset and size. */
export interface FillCommand<Memory = unknown> {
  readonly kind: 'fill';
  readonly target: Region<Memory>;
  readonly pattern: Uint8Array;
}

export interface WriteCommand<Memory = unknown> {
  readonly kind: 'write';
  readonly source: Uint8Array;
  readonly target: Region<Memory>;
}

export interface ReadCommand<Memory = unknown> {
  readonly kind: 'read';
  readonly source: Region<Memory>;
  /** A new array of zeros, or part of a staging buffer. */
  readonly target: Uint8Array;
}

/**
 * Plain data, which nothing changes or frees until its batch is over. Host arrays match their region's size.
 * A launch that is repeated may be the same object each time.
 */
export type Command<Memory = unknown, Program = unknown> =
  | LaunchCommand<Memory, Program>
  | IndirectLaunchCommand<Memory, Program>
  | CopyCommand<Memory>
  | FillCommand<Memory>
  | WriteCommand<Memory>
  | ReadCommand<Memory>;

export interface Batch<Memory = unknown, Program = unknown> {
  /** From 0 to `maxStreams - 1`. */
  readonly queue: number;
  /** At least one. */
  readonly commands: readonly Command<Memory, Program>[];
  /** Asks for `times`. Set only where `info.features.timestamps` is. */
  readonly timed: boolean;
}

export interface CommandFailure {
  readonly index: number;
  readonly error: LanewiseError;
}

export interface BatchResult {
  /** The commands before `index` ran, and those after it did not. The code `device-lost` ends the device. */
  readonly failure?: CommandFailure;
  /**
   * Commands that failed where those after them still ran, in order: a GPU finds that an indirect launch has too
   * many threads, or that a thread has reached a `fail`, when later work is already queued. All come before `failure`.
   */
  readonly refusals?: readonly CommandFailure[];
  /** Each command's start and then its end, in milliseconds on any one clock that all queues share. */
  readonly times?: ArrayLike<number>;
}

export interface CompileOptions {
  readonly mode: Mode;
  /** Takes a line for each stage, and for a cache hit. */
  readonly log: Logger;
}

/** A region that the host can read and write in place. */
export interface Mapping {
  /** A `DataView` can span more than a host's longest `Uint8Array`. */
  readonly bytes: Uint8Array | DataView;
  /** Detaches `bytes`, so that a reference kept by mistake sees nothing. */
  unmap(): void;
}

/**
 * One device, as the runtime drives it. Arguments, sizes, lifetimes and order are checked before they get here.
 * `Memory` and `Program` are the backend's own handles: any value but `undefined` or a promise.
 *
 * Order:
 * - A backend has `maxStreams` queues. Within one, each command sees all that earlier ones wrote.
 * - Queues need no order between them, and should overlap. Work that depends on another queue is submitted
 *   only after that queue's batch has settled, and must then see its writes.
 * - Everything submitted can run at once: what must wait for a dependency or a compiler waits in the runtime.
 * - A block or a program is given back only when no unsettled batch names it.
 *
 * No method may block the event loop for long. Only an unsettled batch or compilation keeps the process alive.
 */
export interface Backend<Memory = unknown, Program = unknown> {
  readonly info: DeviceInfo;
  readonly maxStreams: number;
  /**
   * How many unsettled batches one queue takes; 1 if absent. Above 1, the next batch is handed over while the
   * last still runs. A `failure` then fails the rest of its batch too, unless the backend has `resume`. So one
   * without it puts a launch that reaches a `fail` in `refusals`. Nothing is ever put behind a batch that has an
   * indirect launch.
   */
  readonly pipelineDepth?: number;
  /** `sliced` lets many buffers share a block, at multiples of 256 bytes. `whole` gives each its own. */
  readonly pooling: 'sliced' | 'whole';
  /** Whether a new block holds zeros. If not, the runtime fills what needs it. */
  readonly allocatesZeros: boolean;

  /** `bytes` is a positive multiple of 256. Gives `undefined` when there is no room. Align blocks to 64 or more. */
  allocate(bytes: number): Memory | undefined;
  free(memory: Memory): void;

  /**
   * The IR has its aliases applied, and is within `info`'s limits and features. It is not yet optimised.
   * A rejection or a throw fails the launches that need this program. A launch that reaches a `fail` fails with
   * `failureOf(ir, site)`, for this very `ir`: cached code may have come from a kernel with other lines.
   */
  compile(ir: KernelIR, options: CompileOptions): Program | Promise<Program>;
  release(program: Program): void;

  /**
   * Runs the commands in order, and stops at the first that fails. One queue's batches settle in order.
   * A backend that cannot tell which command failed rejects, and all of the batch counts as failed.
   */
  submit(batch: Batch<Memory, Program>): BatchResult | Promise<BatchResult>;

  /**
   * Whether a batch that is not timed has run to its end, though its promise may not have said so yet. After
   * `true` it counts as settled. With this, a loop that never yields keeps the device busy and its queue short.
   */
  hasSucceeded?(batch: Batch<Memory, Program>): boolean;

  /**
   * With this, a `failure` halts its queue: later batches and runs of graphs settle without doing anything. Once
   * they all have, the runtime calls this, and submits again what the failure has not poisoned.
   */
  resume?(queue: number): void;

  /**
   * For a backend that can run a whole command buffer by itself. Without a runner, the runtime replays it as
   * batches, and reads a flag back at each branch.
   */
  createGraphRunner?():
    | GraphRunner<Memory, Program>
    | undefined
    | Promise<GraphRunner<Memory, Program> | undefined>;

  /**
   * Stops all work for good, even a kernel that never ends. The runtime then ignores the unsettled batches and
   * submits no more, but it still gives back the blocks and programs that they name, and calls `dispose`.
   */
  interrupt?(): void;

  /** Whether `compile` is waiting for another device's work. That time counts towards `disposeTimeout`. */
  isHeldUp?(): boolean;

  /** Called once, last, when every batch has settled and every block and program has been given back. */
  dispose(): void | Promise<void>;

  /**
   * These three are for memory that the host can address. The region is not empty, and no running command
   * conflicts with it. `map` serves `buffer.peek`; the others save large transfers a copy.
   */
  map?(region: Region<Memory>): Mapping;
  writeNow?(target: Region<Memory>, source: Uint8Array): void;
  readNow?(source: Region<Memory>, target: Uint8Array): void;
  /** The largest region that `map` takes; 2 GiB if absent. `peek` copies a larger one. */
  readonly maxMappedBytes?: number;
  /** Zeroed host memory that transfers faster, such as pinned pages. The garbage collector frees it. */
  allocateStaging?(bytes: number): Uint8Array | undefined;
  /** What `buffer.native()` gives, such as a device pointer. If absent, it gives the region. */
  native?(region: Region<Memory>): unknown;
  /**
   * Serves `device.wrap`, and throws `invalid-argument` for what it cannot take. The same resource must give the
   * same `memory` until `free` is called with that, which must leave the resource as it is.
   */
  wrap?(resource: unknown): Region<Memory>;
  /** Whether a `copy` may name `peer`'s memory as its source. If not, the bytes go through the host. */
  canCopyFrom?(peer: Backend): boolean;
}
