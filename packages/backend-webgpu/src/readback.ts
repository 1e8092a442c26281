/** The way from the device to the host: copies into buffers that can be mapped. */
import { MAP_MODE_READ, Usage } from './gpu/flags.js';

const MIN_STAGING_BYTES = 2 ** 14;
const MAX_SPARE_BYTES = 2 ** 26;

/** Keeps staging buffers between batches. Their sizes are powers of two. */
export class StagingPool {
  readonly #device: GPUDevice;
  readonly #spare: GPUBuffer[] = [];

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  take(bytes: number): GPUBuffer {
    const size = Math.max(MIN_STAGING_BYTES, 2 ** Math.ceil(Math.log2(bytes)));
    const index = this.#spare.findIndex((buffer) => buffer.size === size);
    if (index >= 0) return this.#spare.splice(index, 1)[0]!;
    return this.#device.createBuffer({ size, usage: Usage.MAP_READ | Usage.COPY_DST });
  }

  give(buffer: GPUBuffer): void {
    this.#spare.push(buffer);
    while (this.#spare.reduce((sum, { size }) => sum + size, 0) > MAX_SPARE_BYTES)
      this.#spare.shift()!.destroy();
  }

  destroy(): void {
    for (const buffer of this.#spare.splice(0)) buffer.destroy();
  }
}

interface Page {
  readonly buffer: GPUBuffer;
  readonly size: number;
  readonly parts: { offset: number; bytes: number; deliver: (data: Uint8Array) => void }[];
  used: number;
}

/** All that one batch reads. */
export class Readback {
  readonly #pool: StagingPool;
  readonly #pages: Page[] = [];

  constructor(pool: StagingPool) {
    this.#pool = pool;
  }

  copy(
    encoder: GPUCommandEncoder,
    source: GPUBuffer,
    from: number,
    bytes: number,
    deliver: (data: Uint8Array) => void,
  ): void {
    const { buffer, offset } = this.reserve(bytes, deliver);
    encoder.copyBufferToBuffer(source, from, buffer, offset, bytes);
  }

  /** Gives the place that the caller must copy `bytes` to. */
  reserve(bytes: number, deliver: (data: Uint8Array) => void): { buffer: GPUBuffer; offset: number } {
    let page = this.#pages.at(-1);
    if (!page || page.used + bytes > page.size) {
      const buffer = this.#pool.take(bytes);
      this.#pages.push((page = { buffer, size: buffer.size, parts: [], used: 0 }));
    }
    const offset = page.used;
    page.parts.push({ offset, bytes, deliver });
    page.used += 8 * Math.ceil(bytes / 8);
    return { buffer: page.buffer, offset };
  }

  /** Starts once the copies are submitted. It gives the reason if a mapping fails, as all do on a lost device. */
  async map(): Promise<unknown> {
    const outcomes = await Promise.allSettled(
      this.#pages.map(({ buffer, used }) => buffer.mapAsync(MAP_MODE_READ, 0, used)),
    );
    return outcomes.find((outcome) => outcome.status === 'rejected')?.reason;
  }

  deliver(): void {
    for (const { buffer, parts, used } of this.#pages.splice(0)) {
      const mapped = buffer.getMappedRange(0, used);
      for (const { offset, bytes, deliver } of parts) deliver(new Uint8Array(mapped, offset, bytes));
      buffer.unmap();
      this.#pool.give(buffer);
    }
  }

  /** The buffers of a batch that failed may be invalid. */
  discard(): void {
    for (const { buffer } of this.#pages.splice(0)) buffer.destroy();
  }
}
