import type { ElementType, Kernel, NumberType } from '@lanewise/core';
import { describeFound, NUMBER_TYPES, tieToThisCopy } from '@lanewise/core/compiler';
import type { DeviceBuffer, HostArray, Layout } from './buffer.js';
import { allocateBuffer, BufferHandle, checkLength, checkType, viewOf } from './buffer-handle.js';
import type { DeviceContext } from './context.js';
import { checkOptions, invalid, isThenable } from './failures.js';
import { launchOperation } from './launch/launch.js';
import { started } from './outcome.js';
import { summarize, type Profile, type ProfileSpan } from './profile.js';
import type { AllocOptions, Device, LaunchSize, ProfileToken, Stream, StreamEvent } from './queue.js';
import { Gate } from './scheduling/gate.js';
import { Task } from './scheduling/task.js';
import type { FailureWatch, Timeline } from './scheduling/timeline.js';
import { endWatch, synchronize, watchFailures } from './scheduling/waiting.js';
import { enqueueCopy } from './transfer/copy.js';
import { fillOperation } from './transfer/fill.js';
import { checkHostLength, elementOfArray, encode, isClampedArray } from './transfer/host-data.js';
import { contiguous, runsOf } from './transfer/layout.js';
import { readView } from './transfer/read.js';
import { readBuffers } from './transfer/read-all.js';
import { Staging } from './transfer/staging.js';
import { writeView } from './transfer/write.js';

class RecordedEvent implements StreamEvent {
  static {
    tieToThisCopy(this);
  }

  readonly #gate: Gate;

  constructor(gate: Gate) {
    this.#gate = gate;
  }

  static gateOf(event: unknown): Gate {
    if (event instanceof RecordedEvent) return event.#gate;
    throw invalid(`waitEvent() takes an event from recordEvent(), but got ${describeFound(event)}.`);
  }

  get done(): boolean {
    return this.#gate.isOpen;
  }

  sync(): Promise<void> {
    return this.#gate.opened();
  }
}

interface OpenProfile {
  readonly timeline: Timeline;
  readonly spans: ProfileSpan[];
  readonly watch: FailureWatch;
}

export class StreamHandle implements Stream {
  static {
    tieToThisCopy(this);
  }

  readonly #context: DeviceContext;
  readonly #ownTimeline: Timeline;
  readonly #profiles = new Map<ProfileToken, OpenProfile>();

  constructor(context: DeviceContext, timeline: Timeline) {
    this.#context = context;
    this.#ownTimeline = timeline;
  }

  static contextOf(stream: unknown): DeviceContext | undefined {
    return stream instanceof StreamHandle ? stream.#context : undefined;
  }

  static timelineOf(stream: StreamHandle): Timeline {
    return stream.#timeline;
  }

  /** A stream for work that a host function will hold up, which leaves the others free for that function to use. */
  static aside(stream: Stream): Stream {
    const context = (stream as StreamHandle).#context;
    return new StreamHandle(context, context.hostCalls.createTimeline());
  }

  /** The function that this gives must be called. It waits for the work added since, and answers for no other failures. */
  static watch(stream: Stream): () => Promise<void> {
    const handle = stream as StreamHandle;
    const timeline = handle.#timeline;
    const watch = watchFailures(timeline);
    return async () => {
      const errors = await endWatch(handle.#context, timeline, watch);
      for (const error of errors) timeline.markSeen(error);
      timeline.failures.dropSeen();
      if (errors[0]) throw errors[0];
    };
  }

  get #timeline(): Timeline {
    return this.#context.hostCalls.timeline ?? this.#ownTimeline;
  }

  get device(): Device {
    return this.#context.device;
  }

  get healthy(): boolean {
    return this.#timeline.failures.isEmpty && !this.#context.scheduler.lost;
  }

  alloc<Element extends ElementType>(
    type: NumberType<Element>,
    length: number,
    options?: AllocOptions,
  ): DeviceBuffer<Element> {
    this.#context.checkUsable();
    checkType(this.#context, 'alloc()', type);
    checkLength('alloc()', length);
    return allocateBuffer(this.#context, type, length, options);
  }

  upload<Element extends ElementType>(
    data: unknown,
    given?: NumberType<Element>,
    options?: AllocOptions,
  ): DeviceBuffer<Element> {
    const context = this.#context;
    context.admitWrite();
    const element = elementOfArray(data);
    const type = given ?? (element && (NUMBER_TYPES[element] as NumberType as NumberType<Element>));
    if (!type) {
      throw invalid(
        `upload() takes a typed array such as a Float32Array, or a plain array and its type, but got ${describeFound(data)}.`,
      );
    }
    checkType(context, 'upload()', type);
    const raw = encode('The data to upload', data, type.name);
    const buffer = allocateBuffer(context, type, raw.length, options);
    if (isClampedArray(data)) BufferHandle.clampStores(buffer);
    try {
      const view = viewOf(buffer, 'The new buffer');
      const owner = raw === data ? 'user' : 'nobody';
      writeView(context, this.#timeline, { view, type: type.name, runs: contiguous(raw.length), raw, owner });
    } catch (error) {
      buffer.dispose();
      throw error;
    }
    return buffer;
  }

  launch(kernel: Kernel, args: unknown, size: LaunchSize): void {
    this.#context.admit();
    this.#context.perform(this.#timeline, launchOperation(this.#context, kernel, args, size));
  }

  copy(source: DeviceBuffer, target: DeviceBuffer): void {
    this.#context.admit();
    enqueueCopy(this.#context, this.#timeline, source, target);
  }

  fill(buffer: DeviceBuffer, value: number | bigint): void {
    this.#context.admit();
    this.#context.perform(this.#timeline, fillOperation(this.#context, buffer, value));
  }

  write(buffer: DeviceBuffer, data: unknown, layout?: Layout): void {
    this.#context.admitWrite();
    const view = viewOf(buffer, 'The buffer to write', this.#context);
    const type = buffer.type.name;
    const runs = runsOf(layout, buffer.length, 'write');
    const staging = data instanceof Staging ? data : undefined;
    const array: unknown = staging ? staging.data : data;
    const raw = encode('The data to write', array, type);
    checkHostLength('The data to write', raw.length, runs.count);
    const owner = raw === array ? (staging ?? 'user') : 'nobody';
    writeView(this.#context, this.#timeline, { view, type, runs, raw, owner });
  }

  read<Element extends ElementType>(
    buffer: DeviceBuffer<Element>,
    options: { readonly into?: unknown; readonly layout?: Layout | undefined } = {},
  ): Promise<HostArray<Element>> {
    const timeline = this.#timeline;
    return started(() => {
      const view = viewOf(buffer, 'The buffer to read', this.#context);
      if (ArrayBuffer.isView(options))
        throw invalid('A stream reads into an array with read(buffer, { into: array }).');
      checkOptions('read()', options, ['into', 'layout']);
      return readView(this.#context, timeline, view, buffer.type.name, options);
    }, timeline) as Promise<HostArray<Element>>;
  }

  readAll<Results>(buffers: readonly DeviceBuffer[]): Promise<Results> {
    const timeline = this.#timeline;
    return started(() => {
      this.#context.checkUsable();
      if (!Array.isArray(buffers))
        throw invalid(`readAll() takes an array of buffers, but got ${describeFound(buffers)}.`);
      return readBuffers(this.#context, timeline, buffers, 'readAll()');
    }, timeline) as Promise<Results>;
  }

  flush(): void {
    this.#context.checkUsable();
    this.#context.scheduler.flush();
  }

  sync(): Promise<void> {
    return synchronize(this.#context, this.#timeline);
  }

  recordEvent(): StreamEvent {
    this.#context.admit();
    const gate = new Gate();
    this.#context.after(this.#timeline, () => gate.open());
    return new RecordedEvent(gate);
  }

  waitEvent(event: StreamEvent): void {
    this.#context.admit();
    const task = new Task(this.#timeline);
    task.gate = RecordedEvent.gateOf(event);
    if (!task.gate.isOpen) this.#context.enqueue(task);
  }

  profile(work: () => unknown): Promise<Profile> {
    return started(() => {
      if (typeof work !== 'function')
        throw invalid(`profile() takes a function, but got ${describeFound(work)}.`);
      const token = this.startProfile();
      const abandon = (error: unknown): never => {
        const { timeline, watch } = this.#closeProfile(token);
        timeline.watches.delete(watch);
        throw error;
      };
      let outcome: unknown;
      try {
        outcome = work();
      } catch (error) {
        abandon(error);
      }
      return isThenable(outcome)
        ? Promise.resolve(outcome).then(() => this.#summary(token), abandon)
        : this.#summary(token);
    }, this.#timeline);
  }

  startProfile(): ProfileToken {
    this.#context.checkUsable();
    const token = { stream: this };
    const timeline = this.#timeline;
    const spans: ProfileSpan[] = [];
    this.#profiles.set(token, { timeline, spans, watch: watchFailures(timeline) });
    timeline.profiles = [...(timeline.profiles ?? []), spans];
    return token;
  }

  endProfile(token: ProfileToken): Promise<Profile> {
    return started(() => this.#summary(token), this.#timeline);
  }

  #summary(token: ProfileToken): Promise<Profile> {
    const { timeline, spans, watch } = this.#closeProfile(token);
    const clock = this.#context.backend.info.features.timestamps ? 'device' : 'host';
    this.#context.checkUsable();
    return endWatch(this.#context, timeline, watch).then(([failure]) => {
      // Times that leave out failed work would mislead.
      if (failure) throw failure;
      return summarize(spans, clock);
    });
  }

  #closeProfile(token: ProfileToken): OpenProfile {
    const profile = this.#profiles.get(token);
    if (!profile)
      throw invalid("endProfile() takes a token from this stream's startProfile(), and takes it once.");
    this.#profiles.delete(token);
    const others = profile.timeline.profiles!.filter((spans) => spans !== profile.spans);
    profile.timeline.profiles = others.length > 0 ? others : undefined;
    return profile;
  }
}
