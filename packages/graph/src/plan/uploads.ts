import { keepUpToDate } from '@lanewise/command-buffer/internal';
import type { Device, Stream } from '@lanewise/runtime';
import { VARIABLE, type Stored } from '../operations/sources.js';
import type { TensorBuffer } from '../schedule/steps.js';
import type { HostData } from '../tensor/operation.js';
import type { Tensor } from '../tensor/tensor.js';

interface Upload {
  readonly buffer: TensorBuffer;
  /** The leaf's own data, if that is what it has. */
  stored: HostData | undefined;
}

/** A plan's buffers for leaves whose values are on the host. */
export class Uploads {
  readonly #device: Device;
  /** Written in place, so that new data needs no new recording. */
  readonly #forStreams = new Map<Tensor, Upload>();
  /** Submits write these, so runs on streams cannot share them. */
  readonly #forRecordings = new Map<Tensor, Upload>();
  #borrowers = 0;
  #isDisposed = false;

  constructor(device: Device) {
    this.#device = device;
  }

  /** `isStored` says that the data is the leaf's own, and so may come again. */
  forStream(stream: Stream, leaf: Tensor, data: HostData, isStored: boolean): TensorBuffer {
    const last = this.#forStreams.get(leaf);
    const stored = isStored ? data : undefined;
    if (last && isStored && last.stored === data) return last.buffer;
    if (!last || this.#borrowers > 0)
      return this.#replace(this.#forStreams, leaf, stream.upload(data, leaf.type), stored);
    stream.write(last.buffer, data);
    last.stored = stored;
    return last.buffer;
  }

  /** For the data that the leaf has now. A variable's follows later calls of `set`. */
  forRecording(leaf: Tensor, data: HostData): TensorBuffer {
    if (leaf.operation !== VARIABLE || leaf.size === 0) return this.forStream(this.#device, leaf, data, true);
    const last = this.#forRecordings.get(leaf);
    if (last?.stored === data) return last.buffer;
    const buffer = this.#replace(this.#forRecordings, leaf, this.#device.upload(data, leaf.type), data);
    keepUpToDate(buffer, leaf.attributes as Stored);
    return buffer;
  }

  /** For a run that may pause, and keeps views of its own. Until it ends, a buffer is replaced and not written. */
  borrow(): { dispose(): void } {
    this.#borrowers++;
    return {
      dispose: () => {
        this.#borrowers--;
        if (this.#isDisposed) this.dispose();
      },
    };
  }

  dispose(): void {
    this.#isDisposed = true;
    for (const uploads of [this.#forStreams, this.#forRecordings]) {
      for (const { buffer } of uploads.values()) buffer.dispose();
      uploads.clear();
    }
  }

  #replace(
    uploads: Map<Tensor, Upload>,
    leaf: Tensor,
    buffer: TensorBuffer,
    stored: Upload['stored'],
  ): TensorBuffer {
    uploads.get(leaf)?.buffer.dispose();
    uploads.set(leaf, { buffer, stored });
    return buffer;
  }
}
