import { LanewiseError } from '@lanewise/core';
import type { Device, Stream } from '@lanewise/runtime';
import { demand, describeFound, invalid } from '@lanewise/runtime/checks';
import { BufferHandle, StreamHandle, viewOf, type View } from '@lanewise/runtime/internal';
import { Holder } from '../holder.js';
import { Moment } from '../moment.js';
import type { Stored } from '../operations/sources.js';
import type { TensorBuffer } from '../schedule/steps.js';
import { checkedData, VariableHandle } from '../tensor/create.js';
import { TensorHandle } from '../tensor/handle.js';
import { describeTensor, type HostData } from '../tensor/operation.js';
import type { Tensor } from '../tensor/tensor.js';
import type { PlanInputs } from './types.js';

/** Copying more than this would cost a run too much time and memory, so it is enqueued without a pause. */
const MAX_DETACHED_BYTES = 2 ** 26;
/** The run itself may need the rest of the free memory, and a copy cannot be undone once it has paused. */
const MAX_DETACHED_SHARE = 1 / 16;

const NO_DATA = { f32: new Float32Array(0), i32: new Int32Array(0) };

export function checkedView(device: Device, role: string, tensor: Tensor, buffer: unknown): View {
  const context = StreamHandle.contextOf(device)!;
  const view = BufferHandle.liveView(buffer, context, tensor.type.name);
  if (view?.binding.length === tensor.size) return view;
  viewOf(buffer, `${role}, for ${describeTensor(tensor)},`, context);
  throw invalid(
    `${role} is for ${describeTensor(tensor)}, and needs a buffer of ${tensor.size} ${tensor.type.name}, but is ${describeFound(buffer)}.`,
  );
}

/** The values of one run's leaves, as they were when it was asked for. */
export class Inputs implements Disposable {
  /** Host data is a copy. */
  readonly given = new Map<Tensor, TensorBuffer | HostData>();
  readonly #device: Device;
  readonly #copies = new Holder();
  readonly #moment: Moment;

  constructor(device: Device, inputs: PlanInputs) {
    demand(
      typeof inputs?.[Symbol.iterator] === 'function',
      'The inputs',
      'a Map from variables to buffers',
      inputs,
    );
    for (const entry of inputs) {
      const [key, value]: unknown[] = Array.isArray(entry) ? entry : [entry];
      if (!(key instanceof VariableHandle)) {
        const found =
          key instanceof TensorHandle ? `the result of ${key.operation.name}()` : describeFound(key);
        throw invalid(`Each input must be a variable and its value, but one is for ${found}.`);
      }
      if (this.given.has(key))
        throw invalid(
          `The inputs give a variable of ${describeTensor(key)} twice. Give it once. A Map of them keeps the last.`,
        );
      if (value instanceof BufferHandle) checkedView(device, 'An input', key, value);
      this.given.set(key, value instanceof BufferHandle ? (value as TensorBuffer) : checkedData(key, value));
    }
    this.#device = device;
    this.#moment = new Moment();
  }

  /** What a leaf holds itself. */
  storedIn(leaf: Tensor): HostData | undefined {
    return this.#moment.dataOf(leaf.attributes as Stored);
  }

  /** `upload` is told whether the data is the leaf's own. */
  bufferOf(leaf: Tensor, upload: (data: HostData, isStored: boolean) => TensorBuffer): TensorBuffer {
    const given = this.given.get(leaf);
    if (given) return ArrayBuffer.isView(given) ? upload(given, false) : given;
    return upload(leaf.size > 0 ? this.storedIn(leaf)! : NO_DATA[leaf.type.name], true);
  }

  /** Forgets those that no step reads, so that they are never copied. */
  keepOnly(read: ReadonlyMap<Tensor, unknown>): void {
    for (const key of this.given.keys()) if (!read.has(key)) this.given.delete(key);
  }

  get mayDetach(): boolean {
    let bytes = 0;
    for (const value of this.given.values()) {
      if (ArrayBuffer.isView(value)) continue;
      const { allocation, start, end } = viewOf(value, 'An input');
      // Its copy would fail the run, which may turn out not to read it.
      if (allocation.poison?.causeWithin(start, end)) return false;
      bytes += end - start;
    }
    const { settings, allocator } = StreamHandle.contextOf(this.#device)!;
    const free = settings.memoryLimit - allocator.usage.bytesInUse;
    return bytes <= Math.min(MAX_DETACHED_BYTES, MAX_DETACHED_SHARE * free);
  }

  /** Puts copies in the place of the caller's buffers, which may then change. Gives whether there was room. */
  detach(stream: Stream): boolean {
    const copies = new Map<Tensor, TensorBuffer>();
    try {
      for (const [leaf, value] of this.given) {
        if (ArrayBuffer.isView(value)) continue;
        const copy = stream.alloc(leaf.type, leaf.size, { zeroed: false });
        copies.set(leaf, copy);
        stream.copy(value, copy);
      }
    } catch (error) {
      for (const copy of copies.values()) copy.dispose();
      if (error instanceof LanewiseError && error.code === 'out-of-memory') return false;
      throw error;
    }
    for (const [leaf, copy] of copies) this.given.set(leaf, this.#copies.add(copy));
    return true;
  }

  [Symbol.dispose](): void {
    this.#moment[Symbol.dispose]();
    this.#copies[Symbol.dispose]();
  }
}
