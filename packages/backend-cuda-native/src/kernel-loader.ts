import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { LanewiseError } from '@lanewise/core';
import type { KernelIR } from '@lanewise/core/compiler';
import type { CompileOptions, Logger } from '@lanewise/runtime';
import { environmentLogger, inSlices } from '@lanewise/runtime/kit';
import { digestOf, DiskCache } from '@lanewise/runtime/node';
import type { Handle, LoadedModule } from './addon.js';
import type { Card } from './card.js';
import { generateCuda } from './code/generate.js';
import { COMPILER_FLAGS, type KernelAbi } from './code/kernel-abi.js';
import { driverFailure } from './failures.js';
import { CONTROL_CODE, CONTROL_ENTRIES } from './graph/control-kernels.js';

export interface CudaKernel {
  readonly ir: KernelIR;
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
  #control: Promise<LoadedModule> | undefined;
  #loads = 0;

  constructor(card: Card) {
    this.#card = card;
  }

  /** Whether a module is built, and waits for the card to be idle. */
  get isHeldUp(): boolean {
    return this.#loads > 0 && this.#card.gpu.isBusy();
  }

  async load(ir: KernelIR, { mode, log }: CompileOptions): Promise<CudaKernel> {
    const { gpu, description } = this.#card;
    const quoted = JSON.stringify(ir.name);
    const began = performance.now();
    const { code, abi } = await inSlices(generateCuda(ir, { mode }));
    log('compile', `${quoted}: wrote CUDA C++ in ${elapsedSince(began)}`);

    const { entries } = abi;
    const names = [entries.direct, entries.folded, entries.counts];
    const module = await this.#build(ir.name, code, names, abi.dynamicSharedBytes, log);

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
      ir,
      abi,
      module: module.handle,
      functions: { direct: direct!.handle, folded: folded!.handle, counts: counts!.handle },
      foldedBlocks: Math.max(1, FOLDED_WAVES * resident * description.MULTIPROCESSOR_COUNT),
    };
  }

  /** The kernels that steer graphs. They stay until the card is closed. */
  loadControl(): Promise<LoadedModule> {
    this.#control ??= this.#build('graph control', CONTROL_CODE, CONTROL_ENTRIES, 0, environmentLogger());
    this.#control.catch(() => (this.#control = undefined));
    return this.#control;
  }

  async #build(
    name: string,
    code: string,
    entries: readonly string[],
    sharedBytes: number,
    log: Logger,
  ): Promise<LoadedModule> {
    const { gpu, compiler } = this.#card;
    const quoted = JSON.stringify(name);
    this.#cache ??= new DiskCache({ log });
    return this.#cache.use({
      key: [compiler.identity, ...COMPILER_FLAGS, await inSlices(digestOf([code]))],
      extension: compiler.target.toPtx ? '.ptx' : '.cubin',
      build: async (path) => {
        const start = performance.now();
        await writeFile(path, await compiler.build(code, COMPILER_FLAGS, name));
        log('compile', `${quoted}: ${compiler.name} (${compiler.path}) took ${elapsedSince(start)}`);
      },
      load: async (path) => {
        const image = readFileSync(path);
        this.#loads++;
        try {
          return await gpu.load(image, entries, sharedBytes);
        } catch (error) {
          throw driverFailure(`Kernel ${quoted} was built but did not load`, error);
        } finally {
          this.#loads--;
        }
      },
    });
  }
}
