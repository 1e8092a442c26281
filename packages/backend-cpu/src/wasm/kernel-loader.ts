import type { KernelIR } from '@lanewise/core/compiler';
import type { CompileOptions } from '@lanewise/runtime';
import { inSlices } from '@lanewise/runtime/kit';
import type { LoadedKernel } from '../commands/batch-encoder.js';
import { groupOperationsOf } from '../commands/small-batch.js';
import { KINDS } from '../commands/kinds.js';
import { generateWasm } from './code/generate.js';
import { generateTransfer, plainKernel } from './code/transfers.js';
import type { WasmCompiler } from './compiler.js';
import type { KernelCode } from './kernel-abi.js';
import type { WasmModule } from './web-assembly.js';
import { PACE_BYTES } from './worker/pace.js';
import type { Workers } from './workers.js';

const LEAST_SCRATCH_BYTES = 2 ** 12;
/** The workers divide this room for private totals among them, up to a limit for each. Only what is used costs memory. */
const ALL_TOTALS_BYTES = 2 ** 25;
const MOST_TOTALS_BYTES = 2 ** 23;

/** Each task of tiles is worth a worker. */
const TASK_CYCLES = 3e6;

/** Takes a kernel from IR to the workers. */
export class KernelLoader {
  readonly #workers: Workers;
  readonly #compiler: WasmCompiler;
  readonly #tables = new Map<number, number>();
  /** A worker runs one kernel at a time, so kernels share the area that was the largest when they were loaded. */
  #area = { scratch: 0, scratchStride: 0 };
  #totals = { totals: 0, totalsStride: 0 };
  #lastId: number = KINDS.tiles;

  constructor(workers: Workers, compiler: WasmCompiler) {
    this.#workers = workers;
    this.#compiler = compiler;
  }

  async loadTransfers(): Promise<void> {
    for (const kind of ['copy', 'fill', 'write'] as const) {
      const code = generateTransfer(kind, this.#compiler.host);
      await this.#install(KINDS[kind], code, await this.#compiler.compile(kind, code.bytes));
    }
    await this.#install(KINDS.tiles, plainKernel(TASK_CYCLES), undefined);
  }

  async load(ir: KernelIR, { mode, log }: CompileOptions): Promise<LoadedKernel> {
    const { name } = ir;
    let start = performance.now();
    const report = (stage: string): void => {
      log('compile', `${JSON.stringify(name)}: ${stage} in ${(performance.now() - start).toFixed(1)} ms`);
      start = performance.now();
    };
    const code = await inSlices(generateWasm(ir, mode, this.#compiler.host));
    report(`wrote ${code.bytes.length} bytes of WebAssembly`);
    const module = await this.#compiler.compile(name, code.bytes);
    await this.#compiler.awaitOptimised(module, code.bytes.length);
    report('the host compiled it');
    const id = ++this.#lastId;
    await this.#install(id, code, module);
    return { ir, address: id, groupOperations: groupOperationsOf(ir, mode), item: code.shape };
  }

  unload({ address: id }: LoadedKernel): void {
    this.#workers.tell({ kind: 'unload', id });
    const tables = this.#tables.get(id);
    if (this.#tables.delete(id)) this.#workers.heap.free(tables!);
  }

  async #install(
    id: number,
    { shape, scratchBytes, tables: contents }: Omit<KernelCode, 'bytes'>,
    module: WasmModule | undefined,
  ): Promise<void> {
    const workers = this.#workers;
    if (scratchBytes > this.#area.scratchStride) {
      const scratchStride = Math.max(LEAST_SCRATCH_BYTES, 2 ** Math.ceil(Math.log2(scratchBytes)));
      // The program's own thread runs small batches.
      this.#area = { scratch: workers.reserve(scratchStride * (workers.size + 1)), scratchStride };
    }
    if (shape.atomics.keepsTotals) this.#makeRoomForTotals();
    let tables = 0;
    if (contents.length > 0) {
      this.#tables.set(id, (tables = workers.reserve(contents.length)));
      await workers.write(tables, 0, contents);
    }
    const paces = new (workers.memoryKind === 'shared' ? SharedArrayBuffer : ArrayBuffer)(PACE_BYTES);
    workers.tell({
      kind: 'load',
      id,
      kernel: { module, shape, tables, paces, ...this.#area, ...this.#totals },
    });
  }

  /** A lone worker needs none, and in a full memory kernels do without. */
  #makeRoomForTotals(): void {
    const { size, heap } = this.#workers;
    if (size === 1 || this.#totals.totalsStride > 0) return;
    const totalsStride = Math.min(ALL_TOTALS_BYTES / 2 ** Math.ceil(Math.log2(size)), MOST_TOTALS_BYTES);
    const totals = heap.allocate(totalsStride * size, 'buffer');
    if (totals !== undefined) this.#totals = { totals, totalsStride };
  }
}
