import { LanewiseError } from '@lanewise/core';
import { tableBytes, type KernelIR } from '@lanewise/core/compiler';
import { linesOfIR, toSteps, type Steps, type Work } from '@lanewise/core/stepwise';
import type { CompileOptions, Logger, Mode } from '@lanewise/runtime';
import { inSlices } from '@lanewise/runtime/kit';
import { digestOf, DiskCache } from '@lanewise/runtime/node';
import { ENTRY_POINT, INSTRUCTIONS_PER_CYCLE, type KernelSource } from '../c/kernel-abi.js';
import type { LoadedKernel } from '../commands/batch-encoder.js';
import { groupOperationsOf } from '../commands/small-batch.js';
import type { Lanes } from '../options.js';
import type { Address, Machine } from './addon.js';
import type { CCompiler } from './c-compiler.js';

export interface CodeGenerator {
  generate(ir: KernelIR, options: { mode: Mode; lanes: Lanes }): Work<KernelSource>;
  /** Changes whenever `generate` does. Without one, the cache saves the compiler's time but not ours. */
  readonly version: string | undefined;
}

export interface Toolchain {
  readonly generator: CodeGenerator;
  readonly compiler: CCompiler;
  readonly lanes: Lanes;
  /** The identity of the processor. */
  readonly processor: string;
}

/** What is kept beside a library in the cache. JSON has no `Infinity`. */
type Stored = Pick<KernelSource, 'span' | 'axes' | 'scratchBytes' | 'atomics' | 'strays'> & {
  readonly itemCost: string;
};

function storedPart({ span, axes, scratchBytes, atomics, strays, itemCost }: KernelSource): Stored {
  return { span, axes, scratchBytes, atomics, strays, itemCost: String(itemCost) };
}

function* digestOfIR(ir: KernelIR): Steps<string> {
  const tables: Uint8Array[] = [];
  const lines = yield* linesOfIR(ir, (table) => String(tables.push(tableBytes(table))));
  return yield* digestOf([...lines, ...tables]);
}

function digestOfSource(source: KernelSource): Steps<string> {
  return digestOf([JSON.stringify(storedPart(source)), ...(source.tables ?? []), source.code]);
}

function elapsedSince(start: number): string {
  return `${(performance.now() - start).toFixed(1)} ms`;
}

/** Takes a kernel from IR to machine code, through the disk cache. */
export class KernelLoader {
  readonly #machine: Machine;
  readonly #toolchain: Toolchain;
  #cache: DiskCache | undefined;

  constructor(machine: Machine, toolchain: Toolchain) {
    this.#machine = machine;
    this.#toolchain = toolchain;
  }

  async load(ir: KernelIR, { mode, log }: CompileOptions): Promise<LoadedKernel> {
    const { generator, compiler, lanes, processor } = this.#toolchain;
    let generated: Promise<KernelSource> | undefined;
    const source = (): Promise<KernelSource> => (generated ??= this.#generate(ir, mode, log));
    const contents = generator.version
      ? [generator.version, await inSlices(digestOfIR(ir)), mode, String(lanes)]
      : [await inSlices(digestOfSource(await source()))];

    this.#cache ??= new DiskCache({ log });
    const loaded = await this.#cache.use({
      key: [processor, compiler.identity, ...contents],
      extension: '.so',
      build: async (path) => {
        const written = await source();
        const start = performance.now();
        await compiler.build(written, path, ir.name);
        log('compile', `${JSON.stringify(ir.name)}: ${compiler.path} took ${elapsedSince(start)}`);
        return storedPart(written);
      },
      load: (path, stored) => ({
        address: this.#open(ir, path, stored),
        item: {
          span: stored.span,
          axes: stored.axes,
          itemCycles: Number(stored.itemCost) / INSTRUCTIONS_PER_CYCLE,
          strays: stored.strays,
        },
      }),
    });
    return { ir, ...loaded, groupOperations: groupOperationsOf(ir, mode) };
  }

  async #generate(ir: KernelIR, mode: Mode, log: Logger): Promise<KernelSource> {
    const { generator, lanes } = this.#toolchain;
    const start = performance.now();
    const source = await inSlices(toSteps(generator.generate(ir, { mode, lanes })));
    log('compile', `${JSON.stringify(ir.name)}: wrote C for ${lanes} lanes in ${elapsedSince(start)}`);
    return source;
  }

  #open({ name, workgroup }: KernelIR, path: string, stored: Stored): Address {
    try {
      return this.#machine.load(path, ENTRY_POINT, {
        ...stored,
        workgroup,
        itemCost: Number(stored.itemCost),
      });
    } catch (cause) {
      throw new LanewiseError(
        'compile-failed',
        `Kernel ${JSON.stringify(name)} was built but did not load: ${(cause as Error).message}. The compiler must build for this machine, and LANEWISE_CACHE_DIR must be on a file system that may hold programs.`,
        { cause },
      );
    }
  }
}
