import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { LanewiseError } from '@lanewise/core';
import type { Addon, CompilerOutput, NvrtcDescription } from '../addon.js';
import type { Target } from './target.js';

/** Node's pool has four threads, and the program's own files need one. */
const MAX_AT_ONCE = 3;
const MAX_LOG_CHARACTERS = 4000;

/** One NVRTC, building for one card, off the event loop. */
export class Compiler {
  /** Such as `NVRTC 13.0`. */
  readonly name: string;
  /** Such as 12080 for 12.8. */
  readonly version: number;
  readonly path: string;
  readonly target: Target;
  /** Changes with anything but the code and its flags that can change an image. */
  readonly identity: string;
  readonly #addon: Addon;
  readonly #waiting: (() => void)[] = [];
  #free = Math.min(MAX_AT_ONCE, availableParallelism());

  constructor(addon: Addon, { path, major, minor }: NvrtcDescription, target: Target) {
    // NVRTC does not tell its patch level.
    const { size, mtimeMs } = statSync(path);
    this.name = `NVRTC ${major}.${minor}`;
    this.version = 1000 * major + 10 * minor;
    this.path = path;
    this.target = target;
    this.identity = JSON.stringify([this.name, path, size, mtimeMs, target]);
    this.#addon = addon;
  }

  /** Gives a cubin or PTX, as `target` says. `kernelName` is for the message of `compile-failed`. */
  async build(code: string, flags: readonly string[], kernelName: string): Promise<Uint8Array> {
    const { image, status, log } = await this.#run(code, flags);
    if (image.length > 0) return image;
    throw new LanewiseError(
      'compile-failed',
      `${this.name} did not build kernel ${JSON.stringify(kernelName)} (${status}). emit(kernel, 'cuda') shows the code.\n${log.trim().slice(0, MAX_LOG_CHARACTERS)}`,
    );
  }

  /** Why it cannot build even an empty kernel, if it cannot. */
  async trouble(): Promise<string | undefined> {
    const { image, status, log } = await this.#run('extern "C" __global__ void probe() {}\n', []);
    return image.length > 0 ? undefined : log.trim().replaceAll(/\s+/g, ' ') || status;
  }

  async #run(code: string, flags: readonly string[]): Promise<CompilerOutput> {
    const { architecture, toPtx } = this.target;
    const options = [
      `--gpu-architecture=${toPtx ? 'compute' : 'sm'}_${architecture}`,
      // Otherwise, on Linux, it changes a limit of the whole process while it runs.
      ...(process.platform === 'win32' ? [] : ['--modify-stack-limit=false']),
      ...flags,
    ];
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((turn) => this.#waiting.push(turn));
    try {
      return await this.#addon.compile(this.path, code, options, toPtx);
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free++;
    }
  }
}
