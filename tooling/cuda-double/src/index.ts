import {
  copyFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { buildDouble } from './build.js';

export interface DoubleSettings {
  /** The default is 1. */
  readonly cards?: number;
  /** The driver's CUDA version. The default is 13000. */
  readonly version?: number;
  /** The default is 90. */
  readonly capability?: number;
  /** Of each card. The default is 2 GiB. */
  readonly memoryBytes?: number;
  /** Whether cards reach each other directly. The default is that they do. */
  readonly peerAccess?: boolean;
  /** The most threads that any kernel's registers leave room for. */
  readonly threadsByRegisters?: number;
}

/** One copy of the driver, which shares no state with any other. */
export class CudaDouble implements Disposable {
  /** For `cudaBackend` and `openDevice`. */
  readonly options: { readonly driver: string; readonly nvrtc: string };
  /** In which a new process finds the double as it would a real driver. */
  readonly environment: { readonly LD_LIBRARY_PATH: string };
  readonly #folder = mkdtempSync(join(tmpdir(), 'lanewise-cuda-double-'));

  /** `include` holds NVIDIA's cuda.h. */
  static async create(include: string, settings: DoubleSettings = {}): Promise<CudaDouble> {
    const { driver, nvrtc } = await buildDouble(include);
    return new CudaDouble(driver, nvrtc, settings);
  }

  private constructor(builtDriver: string, nvrtc: string, settings: DoubleSettings) {
    this.options = { driver: join(this.#folder, 'libcuda.so.1'), nvrtc };
    this.environment = { LD_LIBRARY_PATH: [this.#folder, dirname(nvrtc)].join(delimiter) };
    copyFileSync(builtDriver, this.options.driver);
    for (const [name, value] of Object.entries(settings)) this.#set(name, Number(value));
  }

  /**
   * Makes one thing fail with a `CUresult`, the next time it happens. `point` is a function's name, `kernel` for a
   * kernel that is running, which is sticky, or `find-` and a function that the driver should not know.
   */
  failNext(point: string, status: number): void {
    this.#set(`fail-${point}`, status);
  }

  /** Keeps each kernel that starts from ending, until the function that this gives is called. */
  holdKernels(): () => void {
    this.#set('hold', 1);
    return () => this.#set('hold', 0);
  }

  /** Each breach of the driver's contract so far. */
  violations(): string[] {
    return this.#lines('violations');
  }

  /** Why kernels failed, how peers copied, and which contexts were released. */
  remarks(): string[] {
    return this.#lines('remarks');
  }

  [Symbol.dispose](): void {
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  #set(name: string, value: number): void {
    const draft = join(this.#folder, 'draft');
    writeFileSync(draft, String(value));
    renameSync(draft, join(this.#folder, name));
  }

  #lines(name: string): string[] {
    const path = join(this.#folder, name);
    return existsSync(path) ? readFileSync(path, 'utf8').trimEnd().split('\n') : [];
  }
}
