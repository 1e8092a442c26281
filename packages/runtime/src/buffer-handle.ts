import { LanewiseError, u8, type ElementType, type NumberType } from '@lanewise/core';
import { describeFound, ELEMENTS, isNumberType, tieToThisCopy } from '@lanewise/core/compiler';
import type { DeviceBuffer, HostArray } from './buffer.js';
import type { DeviceContext } from './context.js';
import { callBackend, checkOptions, invalid, mustBe } from './failures.js';
import { supportsType, unsupportedType } from './launch/signature.js';
import { Claim } from './memory/claim.js';
import { createView, lengthOf, type View } from './memory/view.js';
import { started } from './outcome.js';
import type { AllocOptions, Device } from './queue.js';
import type { Timeline } from './scheduling/timeline.js';
import { exposeNative, peekView } from './transfer/in-place.js';
import { readView } from './transfer/read.js';

export function checkType(context: DeviceContext, caller: string, type: unknown): void {
  if (!isNumberType(type))
    throw mustBe(`The type for ${caller}`, 'an element type, such as f32 imported from Lanewise', type);
  const { info } = context.backend;
  if (!supportsType(info, type.name)) throw unsupportedType(info, caller, type.name);
}

export function checkLength(caller: string, length: number): void {
  if (Number.isInteger(length) && length >= 0) return;
  throw mustBe(`The length for ${caller}`, 'a whole number, 0 or more', length);
}

/** The memory of a live buffer, which must belong to `context` if one is given. `role` starts a sentence. */
export function viewOf(buffer: unknown, role: string, context?: DeviceContext): View {
  if (!(buffer instanceof BufferHandle)) throw mustBe(role, 'a buffer from alloc or upload', buffer);
  const owner = BufferHandle.contextOf(buffer);
  if (context && owner !== context) {
    throw invalid(`${role} belongs to another device. Bring its data over with copy(source, target).`);
  }
  owner.checkUsable();
  const view = BufferHandle.liveView(buffer, owner, buffer.type.name);
  if (view) return view;
  throw new LanewiseError('disposed', `${role} has been disposed. Dispose a buffer only after its last use.`);
}

export function allocateBuffer<Element extends ElementType>(
  context: DeviceContext,
  type: NumberType<Element>,
  length: number,
  options: AllocOptions | undefined,
): BufferHandle<Element> {
  if (options !== undefined) checkOptions('An allocation', options, ['persistent', 'zeroed']);
  const bytes = Math.abs(length) * ELEMENTS[type.name].bytes;
  const allocation = context.allocator.allocate(bytes, Boolean(options?.persistent));
  if (options?.zeroed === false) allocation.owesZeros = false;
  return new BufferHandle(context, type, createView(allocation, 0, bytes, type.name));
}

export function wrapBuffer<Element extends ElementType>(
  context: DeviceContext,
  resource: unknown,
  type: NumberType<Element>,
): DeviceBuffer<Element> {
  const { backend, allocator } = context;
  if (!backend.wrap) {
    throw new LanewiseError(
      'unsupported',
      `The device "${backend.info.name}" cannot wrap a resource. Bring the data over with upload().`,
    );
  }
  const { memory, offset, bytes } = callBackend('wrap a resource', () => backend.wrap!(resource));
  const whole = createView(
    allocator.wrapped.allocationOf(memory),
    offset,
    bytes - (bytes % ELEMENTS[type.name].bytes),
  );
  const raw = new BufferHandle(context, u8, whole);
  try {
    return raw.view(type);
  } finally {
    raw.dispose();
  }
}

export class BufferHandle<Element extends ElementType = ElementType> implements DeviceBuffer<Element> {
  static {
    tieToThisCopy<DeviceBuffer>(this, ({ length, type }) => `a buffer of ${length} ${type.name}`);
  }

  readonly type: NumberType<Element>;
  readonly length: number;
  readonly #context: DeviceContext;
  /** A function's `name` is slow to read, and each launch needs it. */
  readonly #element: Element;
  #clamps = false;
  /** These three go when it is disposed. */
  #view: View | undefined;
  #claim: Claim | undefined;
  #claimOfLastView: Claim | undefined;

  constructor(
    context: DeviceContext,
    type: NumberType<Element>,
    view: View,
    claim = new Claim(context.allocator, view.allocation),
  ) {
    this.type = type;
    this.#context = context;
    this.#element = type.name;
    this.length = lengthOf(view, this.#element);
    this.#view = view;
    this.#claim = this.#claimOfLastView = claim;
  }

  static liveView(value: unknown, context: DeviceContext, element: ElementType): View | undefined {
    if (!(value instanceof BufferHandle)) return undefined;
    return value.#context === context && value.#element === element ? value.#view : undefined;
  }

  /** For a buffer that was made from a `Uint8ClampedArray`. Its subarrays follow it, and its other views do not. */
  static clampStores(buffer: BufferHandle): void {
    buffer.#clamps = true;
  }

  static clamps(value: unknown): boolean {
    return value instanceof BufferHandle && value.#clamps;
  }

  static contextOf(buffer: DeviceBuffer): DeviceContext {
    return (buffer as BufferHandle).#context;
  }

  get device(): Device {
    return this.#context.device;
  }

  get byteLength(): number {
    return this.length * ELEMENTS[this.#element].bytes;
  }

  subarray(start = 0, end = this.length): DeviceBuffer<Element> {
    const view = viewOf(this, 'The buffer');
    const { length } = this;
    const from = start < 0 ? start + length : start;
    const to = end < 0 ? end + length : end;
    if (!Number.isInteger(start) || !Number.isInteger(end) || from < 0 || from > to || to > length) {
      throw invalid(
        `subarray(${describeFound(start)}, ${describeFound(end)}) is not a range within ${describeFound(this)}. Give whole numbers with 0 <= start <= end <= ${length}.`,
      );
    }
    const { bytes } = ELEMENTS[this.#element];
    const part = createView(
      view.allocation,
      view.start + from * bytes,
      Math.abs(to - from) * bytes,
      this.#element,
    );
    const derived = this.#derive(this.type, part);
    derived.#clamps = this.#clamps;
    return derived;
  }

  view<Other extends ElementType>(type: NumberType<Other>): DeviceBuffer<Other> {
    const { allocation, start, binding } = viewOf(this, 'The buffer');
    checkType(this.#context, 'view()', type);
    const { bytes } = ELEMENTS[type.name];
    if (start % bytes !== 0 || binding.bytes % bytes !== 0) {
      throw invalid(
        `A view as ${type.name} needs an offset and a size that are multiples of ${bytes} bytes, but this buffer has ${binding.bytes} bytes at offset ${start}. Take a subarray that lines up first.`,
      );
    }
    return this.#derive(type, createView(allocation, start, binding.bytes, type.name));
  }

  read<Into>(into?: unknown): Promise<Into> {
    return this.#look('The buffer to read', (timeline, view) =>
      readView(this.#context, timeline, view, this.#element, { into }),
    ) as Promise<Into>;
  }

  peek<Result>(inspect: (data: HostArray<Element>) => Result): Promise<Result> {
    return this.#look('The buffer to peek at', (timeline, view) => {
      if (typeof inspect !== 'function')
        throw invalid(`peek() takes a function, but got ${describeFound(inspect)}.`);
      return peekView(this.#context, timeline, view, this.#element, inspect);
    });
  }

  native(): Promise<unknown> {
    return this.#look('The buffer', (timeline, view) => exposeNative(this.#context, timeline, view));
  }

  dispose(): void {
    this.#claim?.leave();
    this.#view = this.#claim = this.#claimOfLastView = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #derive<Other extends ElementType>(type: NumberType<Other>, view: View): BufferHandle<Other> {
    this.#claimOfLastView = this.#claimOfLastView!.forAnotherView();
    return new BufferHandle(this.#context, type, view, this.#claimOfLastView);
  }

  #look<Result>(role: string, start: (timeline: Timeline, view: View) => Promise<Result>): Promise<Result> {
    const timeline = this.#context.timelineToRead(this.#view);
    // While a host function runs, a read is not on the stream that made the data.
    const witness = this.#view?.allocation.history.lastWriter ?? timeline;
    return started(() => start(timeline, viewOf(this, role)), witness);
  }
}
