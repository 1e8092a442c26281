import { Usage } from './gpu/flags.js';
import type { Readback } from './readback.js';

const MAX_QUERIES = 1024;

/** Times the passes of commands. WebGPU writes timestamps only at the ends of a pass. */
export class Stopwatch {
  readonly #querySet: GPUQuerySet;
  readonly #resolved: GPUBuffer;
  /** For each pass of this submit, the command that it belongs to. */
  #commands: number[] = [];
  #origin: bigint | undefined;
  #latest = 0;

  constructor(device: GPUDevice) {
    this.#querySet = device.createQuerySet({ type: 'timestamp', count: MAX_QUERIES });
    this.#resolved = device.createBuffer({
      size: 8 * MAX_QUERIES,
      usage: Usage.QUERY_RESOLVE | Usage.COPY_SRC,
    });
  }

  /** Whether one more step is sure to fit in this submit. */
  get hasRoom(): boolean {
    return 2 * (this.#commands.length + 2) <= MAX_QUERIES;
  }

  time(command: number): GPUComputePassTimestampWrites {
    const first = 2 * (this.#commands.push(command) - 1);
    return { querySet: this.#querySet, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 };
  }

  /** Ends a submit. `times` holds NaN, and will get each command's start and end. */
  resolve(encoder: GPUCommandEncoder, readback: Readback, times: Float64Array): void {
    const commands = this.#commands.splice(0);
    if (commands.length === 0) return;
    encoder.resolveQuerySet(this.#querySet, 0, 2 * commands.length, this.#resolved, 0);
    readback.copy(encoder, this.#resolved, 0, 16 * commands.length, (data) => {
      const stamps = new BigUint64Array(data.buffer, data.byteOffset, 2 * commands.length);
      commands.forEach((command, pass) => {
        const start = this.#milliseconds(stamps[2 * pass]!);
        if (Number.isNaN(times[2 * command])) times[2 * command] = start;
        times[2 * command + 1] = this.#milliseconds(stamps[2 * pass + 1]!);
      });
    });
  }

  destroy(): void {
    this.#querySet.destroy();
    this.#resolved.destroy();
  }

  /** A device's clock may step back, and some leave 0 for an empty pass. Ours never goes back. */
  #milliseconds(stamp: bigint): number {
    if (stamp > 0n) this.#latest = Math.max(this.#latest, Number(stamp - (this.#origin ??= stamp)) / 1e6);
    return this.#latest;
  }
}
