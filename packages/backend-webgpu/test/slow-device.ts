import { onTestFinished, vi } from 'vitest';
import { findGpu } from '../src/gpu/node.js';

/**
 * A real device behind a clock of make-believe, which `performance.now` follows. A dispatch takes what `timeOf`
 * says, and a mapping moves the clock to the end of the work before it.
 */
export class SlowDevice {
  /** The milliseconds of each submit that had commands. */
  readonly submits: number[] = [];
  timeOf: (groups: number) => number = () => 0;
  /** Mappings wait for it. */
  beforeMapping: () => Promise<unknown> = () => Promise.resolve();
  onSubmit: () => void = () => {};
  readonly gpuDevice: GPUDevice;
  #now = 0;
  #busyUntil = 0;
  #encoded = 0;

  static async open(): Promise<SlowDevice> {
    const gpuDevice = await (await (await findGpu()).requestAdapter())!.requestDevice();
    onTestFinished(() => {
      vi.restoreAllMocks();
      gpuDevice.destroy();
    });
    return new SlowDevice(gpuDevice);
  }

  private constructor(gpuDevice: GPUDevice) {
    this.gpuDevice = gpuDevice;
    vi.spyOn(performance, 'now').mockImplementation(() => this.#now);
    after(gpuDevice, 'createCommandEncoder', (encoder) =>
      after(encoder, 'beginComputePass', (pass) => {
        after(pass, 'dispatchWorkgroups', (_, x, y = 1, z = 1) => (this.#encoded += this.timeOf(x * y * z)));
        after(pass, 'dispatchWorkgroupsIndirect', () => (this.#encoded += this.timeOf(NaN)));
      }),
    );
    after(gpuDevice.queue, 'submit', (_, lists) => {
      this.onSubmit();
      if ([...lists].length === 0) return;
      this.submits.push(this.#encoded);
      this.#busyUntil = Math.max(this.#now, this.#busyUntil) + this.#encoded;
      this.#encoded = 0;
    });
    after(gpuDevice, 'createBuffer', (buffer) => {
      const map = buffer.mapAsync.bind(buffer);
      buffer.mapAsync = async (...range) => {
        const end = this.#busyUntil;
        await Promise.all([map(...range), this.beforeMapping()]);
        this.#now = Math.max(this.#now, end);
      };
    });
  }
}

type Method = (...args: never[]) => unknown;

function after<Name extends string, Owner extends Record<Name, Method>>(
  owner: Owner,
  name: Name,
  listen: (result: ReturnType<Owner[Name]>, ...args: Parameters<Owner[Name]>) => unknown,
): void {
  const method = owner[name].bind(owner);
  Object.defineProperty(owner, name, {
    value: (...args: Parameters<Owner[Name]>) => {
      const result = method(...args) as ReturnType<Owner[Name]>;
      listen(result, ...args);
      return result;
    },
  });
}
