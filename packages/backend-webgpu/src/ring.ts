import { Usage } from './gpu/flags.js';

const RING_BYTES = 2 ** 19;

/**
 * The uniforms of every launch in one submit, and its small writes. A write to the queue lands after earlier
 * submits and before later ones, so each submit starts from the top again without waiting.
 */
export class Ring {
  readonly buffer: GPUBuffer;
  readonly bytes = new Uint8Array(RING_BYTES);
  readonly integers = new Int32Array(this.bytes.buffer);
  readonly floats = new Float32Array(this.bytes.buffer);
  readonly #queue: GPUQueue;
  readonly #alignment: number;
  #used = 0;

  constructor(device: GPUDevice) {
    this.buffer = device.createBuffer({
      size: RING_BYTES,
      usage: Usage.UNIFORM | Usage.COPY_SRC | Usage.COPY_DST,
    });
    this.#queue = device.queue;
    this.#alignment = device.limits.minUniformBufferOffsetAlignment;
  }

  hasRoom(bytes: number): boolean {
    return this.#used + bytes <= RING_BYTES;
  }

  /** Gives the offset of `bytes` that are now the caller's to fill. */
  reserve(bytes: number): number {
    const offset = this.#used;
    this.#used += this.#alignment * Math.ceil(bytes / this.#alignment);
    return offset;
  }

  upload(): void {
    if (this.#used > 0) this.#queue.writeBuffer(this.buffer, 0, this.bytes, 0, this.#used);
    this.#used = 0;
  }
}
