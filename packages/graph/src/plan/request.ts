import type { Device, Stream } from '@lanewise/runtime';
import { StreamHandle } from '@lanewise/runtime/internal';
import { paced, type Steps } from '../pacing.js';
import type { TensorBuffer } from '../schedule/steps.js';
import type { Tensor } from '../tensor/tensor.js';
import { Inputs } from './inputs.js';
import type { PlanInputs } from './types.js';

/** Each part costs a wait for the device, and must fit in a slice of time. */
const PART_MS = 3;

/**
 * A run into new buffers that a caller waits for. It may be enqueued in parts, with the work of others in between. Yet it
 * sees its inputs as they were at the call, and answers for its own failures and no others.
 */
export class Request implements Disposable {
  readonly inputs: Inputs;
  readonly outputs: TensorBuffer[] = [];
  readonly #device: Device;
  readonly #parts: Promise<void>[] = [];
  readonly #errors: unknown[] = [];

  constructor(device: Device, inputs: PlanInputs) {
    this.#device = device;
    this.inputs = new Inputs(device, inputs);
  }

  addOutput({ type, size }: Tensor): TensorBuffer {
    const buffer = this.#device.alloc(type, size, { zeroed: false });
    this.outputs.push(buffer);
    return buffer;
  }

  pace(steps: Steps): Promise<void> {
    const [device, { inputs }] = [this.#device, this];
    return paced(steps, () => inputs.mayDetach && this.add(device, () => inputs.detach(device)));
  }

  /** Gives what `enqueue` does, or throws what it throws. */
  add<Result>(stream: Stream, enqueue: () => Result): Result {
    const outcome = StreamHandle.watch(stream);
    try {
      return enqueue();
    } finally {
      this.#parts.push(outcome().catch((error: unknown) => void this.#errors.push(error)));
    }
  }

  /** The steps must wait for nothing. */
  *addSteps(stream: Stream, steps: Steps): Steps {
    const takeSome = (): boolean => {
      const end = performance.now() + PART_MS;
      while (!steps.next().done) if (performance.now() > end) return false;
      return true;
    };
    try {
      while (!this.add(stream, takeSome)) yield;
    } finally {
      steps.return();
    }
  }

  /** Waits for all parts, and hands the outputs over. */
  async done(): Promise<TensorBuffer[]> {
    this.inputs[Symbol.dispose]();
    await Promise.all(this.#parts);
    if (this.#errors.length > 0) throw this.#errors[0];
    return this.outputs.splice(0);
  }

  [Symbol.dispose](): void {
    this.inputs[Symbol.dispose]();
    for (const buffer of this.outputs) buffer.dispose();
  }
}
