import { accessedArrays, ELEMENTS, type KernelIR, type TableArray } from '@lanewise/core/compiler';
import type { Binding } from '@lanewise/runtime';
import type { Block } from './block.js';
import type { DeviceParts } from './device-parts.js';
import { Usage } from './gpu/flags.js';
import { Pipeline } from './pipeline.js';
import { separateSlots, tableWords, type Slot } from './wgsl/memory.js';
import { windowsFor, type Window } from './windows.js';

/** A driver may copy a constant table into each thread, so longer ones are better in a buffer. */
const MAX_CONSTANT_TABLE = 16;

/** Byte offsets within a binding are 32 bits. */
const MAX_BINDING_BYTES = 2 ** 32 - 256;

/** A kernel with its buffers: all of a dispatch but its scalars and sizes. */
export interface BoundProgram {
  readonly ir: KernelIR;
  readonly pipeline: Pipeline;
  readonly windows: readonly Window[];
  /** For each buffer, its offset within its window and then its length, in elements. */
  readonly views: readonly number[];
  /** The same, where the shader finds its sizes on the device. */
  readonly withGrid: () => BoundProgram;
  /** Made when it is first encoded. */
  bindGroup: GPUBindGroup | undefined;
}

/** A kernel, and a pipeline for each way that it has been bound. */
export class Program {
  readonly ir: KernelIR;
  readonly #parts: DeviceParts;
  readonly #separate: readonly Slot[];
  readonly #maxBindingBytes: number;
  readonly #boundTables: readonly number[];
  readonly #pipelines = new Map<string, Pipeline>();
  #tables: GPUBuffer | undefined;
  /** The runtime gives the same array for as long as a kernel is launched with the same buffers. */
  #last: { buffers: readonly Binding<Block>[]; indirect: boolean; bound: BoundProgram } | undefined;

  /** `ir` has been through `lower`. */
  constructor(parts: DeviceParts, ir: KernelIR) {
    const { limits } = parts.device;
    this.ir = ir;
    this.#parts = parts;
    this.#separate = separateSlots(ir);
    this.#maxBindingBytes = Math.min(limits.maxStorageBufferBindingSize, MAX_BINDING_BYTES);
    const hasSpareBinding = this.#separate.length < limits.maxStorageBuffersPerShaderStage;
    this.#boundTables = accessedArrays(ir).filter((array) => {
      const info = ir.arrays[array]!;
      return hasSpareBinding && info.space === 'table' && info.values.length > MAX_CONSTANT_TABLE;
    });
  }

  /** The pipeline of a direct launch whose arguments lie in different buffers. */
  usualPipeline(): Pipeline {
    return this.#pipeline('', this.#separate, false);
  }

  bind(buffers: readonly Binding<Block>[], indirect: boolean): BoundProgram {
    const last = this.#last;
    if (last?.buffers === buffers && last.indirect === indirect) return last.bound;
    const { ir } = this;
    const { windows, isUsual } = windowsFor(ir, this.#separate, buffers, this.#maxBindingBytes);
    const shape = isUsual
      ? ''
      : windows.map(({ arrays, writable }) => `${arrays.join()} ${writable}`).join(';');
    const views: number[] = [];
    for (const { length } of buffers) views.push(0, length);
    for (const { arrays, start } of windows) {
      for (const array of arrays) {
        const { offset, bytes } = buffers[array]!;
        if (bytes > 0) views[2 * array] = (offset - start) / ELEMENTS[ir.arrays[array]!.element].bytes;
      }
    }
    const pipeline = this.#pipeline(indirect ? `indirect ${shape}` : shape, windows, indirect);
    const bound = {
      ir,
      pipeline,
      windows,
      views,
      withGrid: () => this.bind(buffers, true),
      bindGroup: undefined,
    };
    this.#last = { buffers, indirect, bound };
    return bound;
  }

  destroy(): void {
    this.#tables?.destroy();
  }

  #pipeline(key: string, slots: readonly Slot[], indirect: boolean): Pipeline {
    let pipeline = this.#pipelines.get(key);
    if (pipeline) return pipeline;
    const { subgroupSize } = this.#parts;
    const options = { slots, indirect, subgroupSize, boundTables: this.#boundTables, packsShared: false };
    pipeline = new Pipeline(this.#parts, this.ir, options, (this.#tables ??= this.#uploadTables()));
    this.#pipelines.set(key, pipeline);
    return pipeline;
  }

  #uploadTables(): GPUBuffer | undefined {
    const tables = this.#boundTables.map((array) => tableWords(this.ir.arrays[array] as TableArray));
    if (tables.length === 0) return undefined;
    const { device } = this.#parts;
    const size = tables.reduce((sum, words) => sum + words.byteLength, 0);
    const buffer = device.createBuffer({ size, usage: Usage.STORAGE | Usage.COPY_DST });
    let offset = 0;
    for (const words of tables) {
      device.queue.writeBuffer(buffer, offset, words);
      offset += words.byteLength;
    }
    return buffer;
  }
}
