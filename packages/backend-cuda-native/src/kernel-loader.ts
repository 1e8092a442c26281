import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { LanewiseError } from '@lanewise/core';
import type { KernelIR } from '@lanewise/core/compiler';
import type { CompileOptions } from '@lanewise/runtime';
import { DiskCache } from '@lanewise/runtime/node';
import type { Handle, LoadedModule } from './addon.js';
import type { Card } from './card.js';
import { generateCuda } from './code/generate.js';
import { COMPILER_FLAGS, type KernelAbi } from './code/kernel-abi.js';
import { driverFailure } from './failures.js';

export interface CudaKernel {
  readonly name: string;
  readonly abi: KernelAbi;
  readonly module: Handle;
  readonly functions: Readonly<Record<keyof KernelAbi['entries'], Handle>>;
  /** The width of a folded grid. */
  readonly foldedBlocks: number;
}

/** With several blocks for each place on the card, one that finishes early leaves no place idle for long. */
const FOLDED_WAVES = 4;

function elapsedSince(start: number): string {
  return `${(performance.now() - start).toFixed(1)} ms`;
}

/** Takes a kernel from IR to a module on the card, through the disk cache. */
export class KernelLoader {
  readonly #card: Card;
  #cache: DiskCache | undefined;

  constructor(card: Card) {
    this.#card = card;
  }

  async load(ir: KernelIR, { mode, log }: CompileOptions): Promise<CudaKernel> {
    const { gpu, compiler, description } = this.#card;
    const quoted = JSON.stringify(ir.name);
    const began = performance.now();
    const { code, abi } = generateCuda(ir, { mode });
    log('compile', `${quoted}: wrote CUDA C++ in ${elapsedSince(began)}`);

    this.#cache ??= new DiskCache({ log });
    const module = await this.#cache.use({
      key: [compiler.identity, ...COMPILER_FLAGS, code],
      extension: compiler.target.toPtx ? '.ptx' : '.cubin',
      build: async (path) => {
        const start = performance.now();
        await writeFile(path, await compiler.build(code, COMPILER_FLAGS, ir.name));
        log('compile', `${quoted}: ${compiler.name} (${compiler.path}) took ${elapsedSince(start)}`);
      },
      load: (path) => this.#open(readFileSync(path), abi, quoted),
    });

    const [direct, folded, counts] = module.functions;
    const threads = abi.block[0] * abi.block[1] * abi.block[2];
    const allowed = Math.min(direct!.maxThreads, folded!.maxThreads);
    if (threads > allowed) {
      gpu.unload(module.handle);
      throw new LanewiseError(
        'limit-exceeded',
        `Kernel ${quoted} has ${threads} threads in a group, and its registers leave room for ${allowed}. Use a smaller workgroup.`,
      );
    }
    log(
      'compile',
      `${quoted}: ${direct!.registers} registers and ${direct!.localBytes} bytes of local memory`,
    );
    const resident = Math.min(
      description.MAX_BLOCKS_PER_MULTIPROCESSOR,
      Math.floor(description.MAX_THREADS_PER_MULTIPROCESSOR / threads),
    );
    return {
      name: ir.name,
      abi,
      module: module.handle,
      functions: { direct: direct!.handle, folded: folded!.handle, counts: counts!.handle },
      foldedBlocks: Math.max(1, FOLDED_WAVES * resident * description.MULTIPROCESSOR_COUNT),
    };
  }

  async #open(
    image: Uint8Array,
    { entries, dynamicSharedBytes }: KernelAbi,
    quoted: string,
  ): Promise<LoadedModule> {
    try {
      return await this.#card.gpu.load(
        image,
        [entries.direct, entries.folded, entries.counts],
        dynamicSharedBytes,
      );
    } catch (error) {
      throw driverFailure(`Kernel ${quoted} was built but did not load`, error);
    }
  }
}
