import { LanewiseError } from '@lanewise/core';
import type { KernelIR } from '@lanewise/core/compiler';
import { toSteps, type Steps, type Work } from '@lanewise/core/stepwise';
import type { CompileOptions, Logger, Mode } from '@lanewise/runtime';
import { inSlices } from '@lanewise/runtime/kit';
import { digestOf, DiskCache } from '@lanewise/runtime/node';
import { ENTRY_POINT, type KernelSource } from '../c/kernel-abi.js';
import type { LoadedKernel } from '../commands/batch-encoder.js';
import { describeProcessor } from '../host/processor.js';
import type { KernelLayout } from '../item-shape.js';
import type { Lanes } from '../options.js';
import type { Address, Machine } from './addon.js';
import type { CCompiler } from './c-compiler.js';
import { digestOfIR } from './ir-digest.js';
import { loadedKernel, restoredLayout, shapeOf, storedLayout } from './kernel-shape.js';
import { elapsedSince, type Toolchain } from './toolchain.js';

export interface SourceGenerator {
  generate(ir: KernelIR, options: { mode: Mode; lanes: Lanes }): Work<KernelSource>;
  /** Changes whenever `generate` does. Without one, the cache saves the compiler's time but not ours. */
  readonly version: string | undefined;
}

export interface CToolchainParts {
  readonly generator: SourceGenerator;
  readonly compiler: CCompiler;
  readonly lanes: Lanes;
  readonly notes?: readonly string[];
}

function digestOfSource(source: KernelSource): Steps<string> {
  return digestOf([JSON.stringify(storedLayout(source)), ...(source.tables ?? []), source.code]);
}

/** Takes a kernel from IR to a shared library, through C and the disk cache. */
export class CToolchain implements Toolchain {
  readonly lanes: Lanes;
  readonly notes: readonly string[];
  readonly #parts: CToolchainParts;
  readonly #processor = describeProcessor().identity;
  #cache: DiskCache | undefined;

  constructor(parts: CToolchainParts) {
    this.lanes = parts.lanes;
    this.notes = parts.notes ?? [];
    this.#parts = parts;
  }

  async load(machine: Machine, ir: KernelIR, { mode, log }: CompileOptions): Promise<LoadedKernel> {
    const { generator, compiler, lanes } = this.#parts;
    let generated: Promise<KernelSource> | undefined;
    const source = (): Promise<KernelSource> => (generated ??= this.#generate(ir, mode, log));
    const contents = generator.version
      ? [generator.version, await inSlices(digestOfIR(ir)), mode, String(lanes)]
      : [await inSlices(digestOfSource(await source()))];

    this.#cache ??= new DiskCache({ log });
    return this.#cache.use({
      key: [this.#processor, compiler.identity, ...contents],
      extension: '.so',
      build: async (path) => {
        const written = await source();
        const start = performance.now();
        await compiler.build(written, path, ir.name);
        log('compile', `${JSON.stringify(ir.name)}: ${compiler.path} took ${elapsedSince(start)}`);
        return storedLayout(written);
      },
      load: (path, stored) => {
        const layout = restoredLayout(stored);
        return loadedKernel(ir, mode, layout, this.#open(machine, ir, path, layout));
      },
    });
  }

  async #generate(ir: KernelIR, mode: Mode, log: Logger): Promise<KernelSource> {
    const { generator, lanes } = this.#parts;
    const start = performance.now();
    const source = await inSlices(toSteps(generator.generate(ir, { mode, lanes })));
    log('compile', `${JSON.stringify(ir.name)}: wrote C for ${lanes} lanes in ${elapsedSince(start)}`);
    return source;
  }

  #open(machine: Machine, ir: KernelIR, path: string, layout: KernelLayout): Address {
    try {
      return machine.load(path, ENTRY_POINT, shapeOf(ir, layout));
    } catch (cause) {
      throw new LanewiseError(
        'compile-failed',
        `Kernel ${JSON.stringify(ir.name)} was built but did not load: ${(cause as Error).message}. The compiler must build for this machine, and LANEWISE_CACHE_DIR must be on a file system that may hold programs.`,
        { cause },
      );
    }
  }
}
