import { LanewiseError } from '@lanewise/core';
import { tieToThisCopy } from '@lanewise/core/compiler';
import type { Device, Stream } from '@lanewise/runtime';
import { checkOptions, demand, describeFound, invalid } from '@lanewise/runtime/checks';
import {
  Executable,
  StreamHandle,
  type DeviceContext,
  type Recorded,
  type Ticket,
} from '@lanewise/runtime/internal';
import { toDot } from './dot.js';
import { Draft, type Recording } from './draft.js';
import { listBarriers, listNodes } from './listing.js';
import { orderOf, type Order } from './order/order.js';
import { hasSameOrder } from './order/unchanged.js';
import { build, RecorderHandle, type Nestable } from './recorder.js';
import { checkSameStructure } from './structure.js';
import type {
  Builder,
  CommandBarrier,
  CommandBuffer,
  CommandBufferOptions,
  CommandId,
  CommandNode,
  Recorder,
} from './types.js';

type State = CommandBuffer['state'];

/** What a command buffer must give back, whether it is disposed or collected. */
interface Parts {
  draft?: Draft | undefined;
  recording?: Recording | undefined;
  executable?: Executable;
}

function release({ draft, recording, executable }: Parts): void {
  draft?.discard();
  executable?.release();
  recording?.holdings.release();
}

const ADVICE: Readonly<Record<Exclude<State, 'disposed'>, string>> = {
  recording: 'Finish recording it first.',
  updating: 'Finish the update first.',
  finalized: 'Start with update() or beginUpdate().',
};

class CommandBufferHandle implements CommandBuffer {
  static {
    tieToThisCopy(this);
  }

  readonly name: string;
  readonly mode: CommandBuffer['mode'];
  readonly #context: DeviceContext;
  readonly #parts: Parts = {};
  readonly #ticket: Ticket;
  /** What `setEnabled` has said. */
  readonly #switches = new Map<CommandId, boolean>();
  #state: State = 'recording';
  #recorder!: Recorder;
  #order!: Order;
  #recorded: Recorded | undefined;

  constructor(context: DeviceContext, name: string, mode: CommandBuffer['mode']) {
    this.name = name;
    this.mode = mode;
    this.#context = context;
    this.#startDraft();
    this.#ticket = context.allocator.collector.watch(this, release.bind(undefined, this.#parts));
  }

  get device(): Device {
    return this.#context.device;
  }

  get state(): State {
    return this.#state;
  }

  get recorder(): Recorder {
    this.#require('recorder', 'recording', 'updating');
    return this.#recorder;
  }

  submit(stream: Stream = this.device): void {
    this.#require('submit()', 'finalized');
    const { executable } = this.#parts;
    if (!executable) {
      throw new LanewiseError(
        'invalid-state',
        `The command buffer ${JSON.stringify(this.name)} has the mode 'nested', so it cannot be submitted. Give it to another one's nest().`,
      );
    }
    if (StreamHandle.contextOf(stream) !== this.#context) {
      throw invalid(
        stream instanceof RecorderHandle
          ? 'A command buffer goes onto a recorder with c.nest(commands).'
          : `submit() takes a stream of the command buffer's own device, but got ${stream instanceof StreamHandle ? "another device's" : describeFound(stream)}.`,
      );
    }
    this.#parts.recording!.mirrors.refresh(stream);
    executable.submit(stream as StreamHandle, this.#current());
  }

  update(builder: Builder): void {
    this.#require('update()', 'finalized');
    this.beginUpdate();
    try {
      build("The update's builder", builder, this.#recorder);
    } catch (error) {
      if (this.#state === 'updating') this.#dropDraft();
      throw error;
    }
    this.finalize();
  }

  beginUpdate(): void {
    this.#require('beginUpdate()', 'finalized');
    this.#startDraft();
    this.#state = 'updating';
  }

  cancelUpdate(): void {
    this.#require('cancelUpdate()', 'updating');
    this.#dropDraft();
  }

  finalize(): void {
    this.#require('finalize()', 'recording', 'updating');
    const parts = this.#parts;
    const { draft, recording: before } = parts;
    if (draft!.isInBody) {
      throw new LanewiseError(
        'invalid-state',
        'finalize() was called inside a branch or a loop. Call it after the last command.',
      );
    }
    const recording = draft!.finish();
    try {
      if (before) checkSameStructure(before.steps, recording.steps);
    } catch (error) {
      this.#dropDraft();
      throw error;
    }
    if (!before || !hasSameOrder(before.steps, recording.steps)) this.#order = orderOf(recording.steps);
    if (this.mode === 'primary') parts.executable ??= new Executable(this.#context, this.name);
    before?.holdings.release();
    parts.recording = recording;
    parts.draft = this.#recorded = undefined;
    this.#state = 'finalized';
  }

  setEnabled(id: CommandId, enabled: boolean): void {
    this.#require('setEnabled()', 'finalized');
    const { steps } = this.#parts.recording!;
    const isCommand = Number.isInteger(id) && steps[id] !== undefined && !steps[id].between;
    const expected = `the id of a command that is not a barrier, below ${steps.length}`;
    demand(isCommand, 'The first argument of setEnabled()', expected, id);
    demand(typeof enabled === 'boolean', 'The second argument of setEnabled()', 'true or false', enabled);
    this.#switches.set(id, enabled);
    this.#recorded = undefined;
  }

  nodes(): CommandNode[] {
    this.#require('nodes()', 'finalized', 'updating');
    return listNodes(this.#parts.recording!.steps, this.#order, this.#current().switchedOff);
  }

  barriers(): CommandBarrier[] {
    this.#require('barriers()', 'finalized', 'updating');
    return listBarriers(this.#parts.recording!.steps, this.#order);
  }

  toDot(): string {
    this.#require('toDot()', 'finalized', 'updating');
    return toDot(this.name, this.nodes());
  }

  dispose(): void {
    if (this.#state === 'disposed') return;
    this.#state = 'disposed';
    this.#context.allocator.collector.release(this.#ticket);
    this.#parts.draft = this.#parts.recording = this.#recorded = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  static #nestable(context: DeviceContext, commands: unknown): Nestable {
    if (!(commands instanceof CommandBufferHandle))
      throw invalid(`nest() takes a command buffer from record(), but got ${describeFound(commands)}.`);
    if (commands.#context !== context) throw invalid('nest() got a command buffer of another device.');
    commands.#require('nest()', 'finalized');
    const { steps, depth, mirrors } = commands.#parts.recording!;
    const switched = [...steps];
    for (const [id, enabled] of commands.#switches) switched[id] = { ...steps[id]!, isOff: !enabled };
    return { name: commands.name, steps: switched, depth, outdated: mirrors.outdated };
  }

  #startDraft(): void {
    const draft = (this.#parts.draft = new Draft(this.#context, this.#parts.recording));
    this.#recorder = new RecorderHandle(draft, CommandBufferHandle.#nestable);
  }

  #dropDraft(): void {
    this.#parts.draft!.discard();
    this.#parts.draft = undefined;
    this.#state = 'finalized';
  }

  #current(): Recorded {
    if (this.#recorded) return this.#recorded;
    const { steps, holdings } = this.#parts.recording!;
    const switchedOff = new Set<number>();
    for (let id = 0; id < steps.length; id++) if (steps[id]!.isOff) switchedOff.add(id);
    for (const [id, enabled] of this.#switches) {
      if (enabled) switchedOff.delete(id);
      else switchedOff.add(id);
    }
    const skipped = new Set(switchedOff);
    const operations = steps.map(({ operation, replacedAfter }, id) => {
      if (replacedAfter > 0 && !switchedOff.has(id + replacedAfter)) skipped.add(id);
      return operation;
    });
    return (this.#recorded = { nodes: this.#order.nodes, operations, holdings, switchedOff, skipped });
  }

  #require(call: string, ...states: State[]): void {
    const state = this.#state;
    if (!states.includes(state)) {
      const label = `the command buffer ${JSON.stringify(this.name)}`;
      if (state === 'disposed')
        throw new LanewiseError('disposed', `${call} cannot use ${label}: it has been disposed.`);
      throw new LanewiseError(
        'invalid-state',
        `${call} needs ${label} to be ${states.join(' or ')}, and it is ${state}. ${ADVICE[state]}`,
      );
    }
    this.#context.checkUsable();
  }
}

/** An empty command buffer in the state `recording`. Give commands to its `recorder`, then call `finalize()`. */
export function createCommandBuffer(device: Device, options: CommandBufferOptions = {}): CommandBuffer {
  const context = StreamHandle.contextOf(device);
  if (!context || context.device !== device)
    throw invalid(
      `A command buffer needs a device, but got ${context ? 'a stream. Give that to submit()' : describeFound(device)}.`,
    );
  context.checkUsable();
  checkOptions('A command buffer', options, ['mode', 'name']);
  const { mode = 'primary', name = 'commands' } = options;
  demand(mode === 'primary' || mode === 'nested', 'mode', "'primary' or 'nested'", mode);
  demand(typeof name === 'string', 'name', 'a string', name);
  return new CommandBufferHandle(context, name, mode);
}

/** Calls `builder` once, now, and keeps the commands that it gives. Nothing runs until `submit()`. */
export function record(device: Device, builder: Builder, options?: CommandBufferOptions): CommandBuffer {
  const commands = createCommandBuffer(device, options);
  try {
    build("record()'s builder", builder, commands.recorder);
    commands.finalize();
    return commands;
  } catch (error) {
    commands.dispose();
    throw error;
  }
}
