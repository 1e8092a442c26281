import { LanewiseError } from '@lanewise/core';
import type { KernelIR } from '@lanewise/core/compiler';
import type { CompileOptions, Logger } from '@lanewise/runtime';
import type { CodeOptions, KernelCode } from '../code/generate.js';
import type { LoadedKernel } from '../commands/batch-encoder.js';
import type { Lanes } from '../options.js';
import type { Address, Machine } from './addon.js';
import { CodeCache } from './code-cache.js';
import { Generators } from './generators.js';
import { loadedKernel, shapeOf } from './kernel-shape.js';
import { nameForPerf } from './perf-map.js';
import { elapsedSince, type Toolchain } from './toolchain.js';

/** The JavaScript thread may be near the end of its stack, and V8 leaves native code little more than this. */
const MAX_FRAME_HERE_BYTES = 2 ** 15;

export interface CodeToolchainParts {
  readonly target: Omit<CodeOptions, 'mode'>;
  /** Of the generator, if it is known. */
  readonly version: string | undefined;
  /** As in the options. */
  readonly threads: number | undefined;
  readonly notes: readonly string[];
}

function map(machine: Machine, ir: KernelIR, code: KernelCode): Address {
  try {
    return machine.loadCode(code.bytes, shapeOf(ir, code));
  } catch (cause) {
    throw new LanewiseError(
      'compile-failed',
      `Kernel ${JSON.stringify(ir.name)} was compiled but did not load: ${(cause as Error).message}. Release the kernels that are not needed, or use the engine 'wasm'.`,
      { cause },
    );
  }
}

/** Takes a kernel from IR to our own machine code. */
export class CodeToolchain implements Toolchain {
  readonly lanes: Lanes;
  readonly notes: readonly string[];
  readonly #target: Omit<CodeOptions, 'mode'>;
  readonly #cache: CodeCache;
  readonly #generators: Generators;

  constructor({ target, version, threads, notes }: CodeToolchainParts) {
    this.lanes = target.lanes;
    this.notes = notes;
    this.#target = target;
    this.#cache = new CodeCache(version);
    this.#generators = new Generators(threads);
  }

  async load(machine: Machine, ir: KernelIR, { mode, log }: CompileOptions): Promise<LoadedKernel> {
    const options = { ...this.#target, mode };
    const code = await this.#cache.use(ir, options, log, () => this.#generate(ir, options, log));
    const address = map(machine, ir, code);
    nameForPerf(machine.addressOfCode(address), code.codeBytes, ir.name, log);
    const loaded = loadedKernel(ir, mode, code, address);
    return code.stackBytes > MAX_FRAME_HERE_BYTES ? { ...loaded, groupOperations: Infinity } : loaded;
  }

  close(): Promise<void> {
    this.#generators.close();
    return this.#cache.close();
  }

  async #generate(ir: KernelIR, options: CodeOptions, log: Logger): Promise<KernelCode> {
    const start = performance.now();
    const { code, isFromWorker } = await this.#generators.generate(ir, options);
    const what = `${code.bytes.length} bytes for ${options.instructionSet} at ${options.lanes} lanes`;
    log(
      'compile',
      `${JSON.stringify(ir.name)}: ${isFromWorker ? 'a worker ' : ''}wrote ${what} in ${elapsedSince(start)}`,
    );
    return code;
  }
}
