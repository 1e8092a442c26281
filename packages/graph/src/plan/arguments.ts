/** Checks what a run is given, and finds a buffer for each leaf and output. */
import type { Device, DeviceBuffer } from '@lanewise/runtime';
import {
  describeValue,
  BufferHandle,
  invalid,
  relate,
  StreamHandle,
  viewOf,
  type Allocation,
  type View,
} from '@lanewise/runtime/internal';
import { checkedData, Variable } from '../create.js';
import { describeTensor } from '../operation.js';
import type { Stored } from '../operations/sources.js';
import { Tensor } from '../tensor.js';
import type { Schedule } from './schedule.js';
import type { TensorBuffer } from './steps.js';
import type { PlanInputs } from './types.js';

export interface Bound {
  /** Of the leaves, and of the outputs that their steps can store straight away. */
  readonly buffers: Map<Tensor, TensorBuffer>;
  /** The outputs whose buffers hold an input that is still needed. They are copied there at the end. */
  readonly late: Map<Tensor, TensorBuffer>;
  /** Uploads for this run alone. */
  readonly owned: DeviceBuffer[];
}

/** The memory that some tensors have, by allocation. */
class Occupants {
  readonly #byAllocation = new Map<Allocation, [View, Tensor][]>();

  add(view: View, tensor: Tensor): void {
    if (!this.#byAllocation.get(view.allocation)?.push([view, tensor]))
      this.#byAllocation.set(view.allocation, [[view, tensor]]);
  }

  meeting(view: View): [View, Tensor][] {
    return (
      this.#byAllocation.get(view.allocation)?.filter(([other]) => relate(view, other) !== 'disjoint') ?? []
    );
  }
}

export class Binder {
  readonly #device: Device;
  readonly #schedule: Schedule;
  /** Uploads of the data that leaves hold. A recording may name one, so it is replaced and never written. */
  readonly #uploads = new Map<Tensor, { readonly data: unknown; readonly buffer: TensorBuffer }>();

  constructor(device: Device, schedule: Schedule) {
    this.#device = device;
    this.#schedule = schedule;
  }

  bind(inputs: PlanInputs, outputs: readonly DeviceBuffer[]): Bound {
    const { leaves, outputs: results, stepIndex, lastRead, lastGathered } = this.#schedule;
    const given = this.#checkedInputs(inputs);
    const list: unknown = outputs;
    if (!Array.isArray(list) || outputs.length !== results.length)
      throw invalid(
        `This plan needs an array of ${results.length} output buffers, but got ${describeValue(outputs)}.`,
      );
    const written = new Occupants();
    const views = results.map((result, i) => {
      const view = this.#checkedView(`Output ${i}`, result, outputs[i]);
      if (written.meeting(view).length > 0)
        throw invalid(`Output ${i} shares memory with an earlier output. Give each its own buffer.`);
      written.add(view, result);
      return view;
    });
    const missing = leaves.find(
      (leaf) => leaf.size > 0 && !given.has(leaf) && !(leaf.attributes as Stored).data,
    );
    if (missing)
      throw invalid(
        `A variable of ${describeTensor(missing)} has no value. Give it one among the inputs, or with set().`,
      );

    const bound: Bound = { buffers: new Map(), late: new Map(), owned: [] };
    const read = new Occupants();
    for (const leaf of leaves) {
      const value = given.get(leaf) ?? this.#stored(leaf);
      const buffer = ArrayBuffer.isView(value) ? this.#device.upload(value, leaf.type) : value;
      if (buffer !== value) bound.owned.push(buffer);
      bound.buffers.set(leaf, buffer);
      read.add(viewOf(buffer, 'An input'), leaf);
    }
    results.forEach((result, i) => {
      const [view, step] = [views[i]!, stepIndex.get(result)!];
      const isNeeded = ([other, leaf]: [View, Tensor]): boolean =>
        lastRead.get(leaf)! > step ||
        (lastRead.get(leaf) === step &&
          (lastGathered.get(leaf) === step || relate(view, other) !== 'identical'));
      (read.meeting(view).some(isNeeded) ? bound.late : bound.buffers).set(
        result,
        outputs[i] as TensorBuffer,
      );
    });
    return bound;
  }

  dispose(): void {
    for (const { buffer } of this.#uploads.values()) buffer.dispose();
    this.#uploads.clear();
  }

  #stored(leaf: Tensor): TensorBuffer {
    const data = leaf.size > 0 ? (leaf.attributes as Stored).data! : undefined;
    const last = this.#uploads.get(leaf);
    if (last && last.data === data) return last.buffer;
    const buffer = this.#device.upload(data ?? [], leaf.type);
    last?.buffer.dispose();
    this.#uploads.set(leaf, { data, buffer });
    return buffer;
  }

  #checkedInputs(inputs: PlanInputs): Map<Tensor, TensorBuffer | Float32Array | Int32Array> {
    if (typeof inputs?.[Symbol.iterator] !== 'function')
      throw invalid(`The inputs must be a Map from variables to buffers, but are ${describeValue(inputs)}.`);
    const given = new Map<Tensor, TensorBuffer | Float32Array | Int32Array>();
    for (const entry of inputs) {
      const [key, value]: unknown[] = Array.isArray(entry) ? entry : [entry];
      if (!(key instanceof Variable)) {
        const found = key instanceof Tensor ? `the result of ${key.operation.name}()` : describeValue(key);
        throw invalid(`Each input must be a variable and its value, but one is for ${found}.`);
      }
      if (value instanceof BufferHandle) this.#checkedView('An input', key, value);
      given.set(key, value instanceof BufferHandle ? (value as TensorBuffer) : checkedData(key, value));
    }
    return given;
  }

  #checkedView(role: string, tensor: Tensor, buffer: unknown): View {
    const view = viewOf(
      buffer,
      `${role}, for ${describeTensor(tensor)},`,
      StreamHandle.contextOf(this.#device),
    );
    const { type, length } = buffer as DeviceBuffer;
    if (type.name === tensor.type.name && length === tensor.size) return view;
    throw invalid(
      `${role} is for ${describeTensor(tensor)}, and needs a buffer of ${tensor.size} ${tensor.type.name}, but is ${describeValue(buffer)}.`,
    );
  }
}
