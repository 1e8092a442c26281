import type { ElementType, Kernel, KernelArgs, NumberType } from '@lanewise/core';
import type {
  AllocOptions,
  Device,
  DeviceBuffer,
  LaunchArguments,
  LaunchSize,
  Queue,
  Stream,
} from '@lanewise/runtime';

/** Commands count from 0 in the order of their recording, through all bodies. An update keeps each one's id. */
export type CommandId = number;

export type CommandKind =
  | 'launch'
  | 'copy'
  | 'fill'
  | 'alloc'
  | 'nest'
  | 'if'
  | 'case'
  | 'for'
  | 'while'
  | 'barrier';

/** A flag, an index or a counter. Only its first element is used. */
export type WordBuffer = DeviceBuffer<'i32'> | DeviceBuffer<'u32'>;

/** Records commands, and has recorded them all when it returns. */
export type Builder = (c: Recorder) => unknown;

export interface WhileOptions {
  /** The loop stops after this many passes, and leaves the flag as it is. */
  readonly maxIterations?: number | undefined;
  /** Commands that run before each test of the flag, the first and the last included. */
  readonly condition?: Builder | undefined;
}

/** A queue that keeps its commands for later. They run as if in the order of the calls. */
export interface Recorder extends Queue {
  /** A buffer that is zeroed whenever a run gets here. Once it is disposed, a later `alloc` may reuse its memory. */
  alloc<Element extends ElementType>(
    type: NumberType<Element>,
    length: number,
    options?: AllocOptions,
  ): DeviceBuffer<Element>;
  launch<Args extends KernelArgs>(
    kernel: Kernel<Args>,
    args: NoInfer<LaunchArguments<Args>>,
    size: LaunchSize,
  ): CommandId;
  /** Both buffers are on this device. */
  copy<Element extends ElementType>(
    source: DeviceBuffer<Element>,
    target: DeviceBuffer<NoInfer<Element>>,
  ): CommandId;
  fill(buffer: DeviceBuffer, value: number | bigint): CommandId;

  /** Runs `then` if `flag[0]` is not 0, and `otherwise` if it is. */
  if(flag: WordBuffer, then: Builder, otherwise?: Builder): CommandId;
  /** Runs branch `index[0]`, or the last one if that is out of range. */
  case(index: WordBuffer, branches: readonly Builder[]): CommandId;
  /** Sets `counter[0]` before each pass, and leaves it at `passes`. */
  for(passes: number, counter: WordBuffer, body: Builder): CommandId;
  /** Tests `flag[0]` before each pass. */
  while(flag: WordBuffer, body: Builder, options?: WhileOptions): CommandId;
  /** Takes another buffer's commands as they are now. */
  nest(commands: CommandBuffer): CommandId;

  /** A recorder for the execution scope of this name. Scopes matter only to barriers. The first one is `'main'`. */
  scope(name: string): Recorder;
  /**
   * Makes later commands wait for earlier ones, though they share no memory: within this scope, across the scopes
   * listed, or from one to another. It orders only the body that it is in.
   */
  barrier(scopes?: readonly string[] | { readonly from: string; readonly to: string }): CommandId;
}

export interface CommandNode {
  readonly id: CommandId;
  readonly kind: CommandKind;
  /** A kernel's or a nested buffer's name, or else the same as `kind`. */
  readonly name: string;
  readonly scope: string;
  readonly enabled: boolean;
  /** The nodes of the same body that it waits for. */
  readonly dependencies: readonly CommandId[];
  /** The command whose body it is in, and that body: `then`, `else`, `condition`, `body`, or a branch's number. */
  readonly parent: { readonly id: CommandId; readonly body: string } | undefined;
}

export interface CommandBarrier {
  readonly id: CommandId;
  readonly from: readonly string[];
  readonly to: readonly string[];
  /** What later commands wait for: an earlier node if one will do, or else its own. Absent if nothing came before. */
  readonly node: CommandId | undefined;
}

export interface CommandBufferOptions {
  /** A `nested` buffer cannot be submitted, and costs the backend nothing. The default is `primary`. */
  readonly mode?: 'primary' | 'nested' | undefined;
  /** For profiles and pictures. */
  readonly name?: string | undefined;
}

/** Commands that are checked once and run many times. It keeps their buffers and kernels alive. */
export interface CommandBuffer extends Disposable {
  readonly device: Device;
  readonly name: string;
  readonly mode: 'primary' | 'nested';
  readonly state: 'recording' | 'finalized' | 'updating' | 'disposed';

  /** Enqueues one run, by default on the device's own stream. */
  submit(stream?: Stream): void;
  /** Records the same structure with other kernels, buffers, scalars and sizes, for later submits. All or nothing. */
  update(build: Builder): void;
  /** A command that is off does nothing, and nor do its bodies. It stays so through updates. */
  setEnabled(id: CommandId, enabled: boolean): void;

  /** Takes the commands while the state is `recording` or `updating`. */
  readonly recorder: Recorder;
  /** Ends a recording or an update. An update of another structure throws, and is dropped. */
  finalize(): void;
  /** Starts an update that `finalize` or `cancelUpdate` ends, for commands that one function cannot give. */
  beginUpdate(): void;
  cancelUpdate(): void;

  /** In the order of their ids. A barrier is among them only where it needs a node of its own. */
  nodes(): CommandNode[];
  barriers(): CommandBarrier[];
  /** The graph in Graphviz's language. */
  toDot(): string;

  /** Safe while runs are queued, and safe to repeat. */
  dispose(): void;
}
