import { LanewiseError } from '@lanewise/core';
import type {
  Binding,
  Command,
  CopyCommand,
  FillCommand,
  IndirectLaunchCommand,
  ReadCommand,
  Region,
  WriteCommand,
} from '@lanewise/runtime';
import { gridTooLarge, patternWords, threadsFromCounts } from '@lanewise/runtime/kit';
import type { Block } from './block.js';
import type { DeviceParts } from './device-parts.js';
import { GRID_COUNTS, GRID_STATUS, TOO_MANY_THREADS, type OwnKernel } from './own-kernels.js';
import { OwnPrograms } from './own-programs.js';
import { Program } from './program.js';
import { GRID_PLACES, GRID_STRIDE, GRID_WORDS, type Dispatch, type Step } from './steps.js';

/** Bounds staging memory, and keeps our own kernels' arguments within any device's largest binding. */
const PIECE_BYTES = 2 ** 24;

function piecesOf(bytes: number): [start: number, bytes: number][] {
  return Array.from({ length: Math.ceil(bytes / PIECE_BYTES) }, (_, piece) => {
    const start = piece * PIECE_BYTES;
    return [start, Math.min(PIECE_BYTES, bytes - start)];
  });
}

/** The whole words that hold some bytes. */
export function wordsAround(memory: Block, start: number, bytes: number): Binding<Block> {
  const offset = start - (start % 4);
  const length = Math.ceil((start + bytes - offset) / 4);
  return { memory, offset, bytes: 4 * length, length };
}

/** Turns commands into steps. It encodes nothing, and the steps may be encoded any number of times. */
export class Planner {
  /** `plan` and `dispatchOwn` must be called inside its `provide`. */
  readonly own: OwnPrograms;
  readonly #parts: DeviceParts;
  #scratch: Block | undefined;
  #nextGrid = 0;

  constructor(parts: DeviceParts) {
    this.#parts = parts;
    this.own = new OwnPrograms(parts);
  }

  /**
   * Throws the failures that the host can find. With `inKernels`, only dispatches write the target of a copy or a
   * fill, as nothing else can be skipped.
   */
  plan(command: Command<Block, Program>, inKernels = false): Step[] {
    switch (command.kind) {
      case 'launch': {
        const { program, buffers, scalars, threads } = command;
        return [{ kind: 'dispatch', bound: program.bind(buffers, false), scalars, threads }];
      }
      case 'launch-indirect':
        return this.#launchIndirect(command);
      case 'copy':
        return this.#copy(command, inKernels);
      case 'fill':
        return this.#fill(command, inKernels);
      case 'write':
        return this.#write(command);
      case 'read':
        return read(command);
    }
  }

  /** By default there is a thread for each element of the last buffer. */
  dispatchOwn(
    name: OwnKernel,
    scalars: number[],
    buffers: Binding<Block>[],
    threads = buffers.at(-1)!.length,
  ): Dispatch {
    const program = this.own.get(name);
    return { kind: 'dispatch', bound: program.bind(buffers, false), scalars, threads: [threads, 1, 1] };
  }

  destroy(): void {
    this.#scratch?.destroy();
  }

  #launchIndirect(command: IndirectLaunchCommand<Block, Program>): Step[] {
    const { program, buffers, scalars, counts, unit } = command;
    const { grids, maxGroups } = this.#parts;
    const bound = program.bind(buffers, true);
    const grid = this.#nextGrid;
    this.#nextGrid = (grid + GRID_STRIDE) % (GRID_PLACES * GRID_STRIDE);
    const judge = (data: Uint8Array): LanewiseError | undefined => {
      const words = new Uint32Array(data.buffer, data.byteOffset, GRID_WORDS);
      if (words[GRID_STATUS] === 0) return undefined;
      const { name, workgroup } = program.ir;
      const threads = threadsFromCounts(words.subarray(GRID_COUNTS), unit, workgroup);
      if (words[GRID_STATUS] === TOO_MANY_THREADS) return gridTooLarge(name, threads);
      return new LanewiseError(
        'limit-exceeded',
        `Kernel ${JSON.stringify(name)} was launched with ${threads.join(' × ')} threads from a buffer, which is more groups than the square of this device's maxComputeWorkgroupsPerDimension, ${maxGroups}. Check the counts.`,
      );
    };
    return [
      this.dispatchOwn(
        'foldGrid',
        [...program.ir.workgroup, Number(unit === 'groups'), maxGroups],
        [wordsAround(counts.memory, counts.offset, 12), wordsAround(grids, grid, 4 * GRID_WORDS)],
        1,
      ),
      { kind: 'dispatch-indirect', bound, scalars, grid, judge },
    ];
  }

  #copy({ source, target }: CopyCommand<Block>, inKernels: boolean): Step[] {
    if (source.memory !== target.memory) return this.#copyAcross(source, target, inKernels);
    // WebGPU cannot copy within one buffer.
    const scratch = this.#scratchOf(Math.min(source.bytes, PIECE_BYTES) + 8);
    return piecesOf(source.bytes).flatMap(([start, bytes]): Step[] => {
      const words = wordsAround(source.memory, source.offset + start, bytes);
      return [
        {
          kind: 'copy',
          source: words.memory,
          from: words.offset,
          target: scratch,
          to: 0,
          bytes: words.bytes,
        },
        ...this.#copyAcross(
          { memory: scratch, offset: source.offset % 4, bytes },
          { memory: target.memory, offset: target.offset + start, bytes },
          inKernels,
        ),
      ];
    });
  }

  #copyAcross(source: Region<Block>, target: Region<Block>, inKernels: boolean): Step[] {
    const [from, to] = [source.offset, target.offset];
    if (!inKernels && from % 4 === 0 && to % 4 === 0 && source.bytes % 4 === 0) {
      return [{ kind: 'copy', source: source.memory, from, target: target.memory, to, bytes: source.bytes }];
    }
    return piecesOf(source.bytes).map(([start, bytes]) =>
      this.dispatchOwn(
        'copy',
        [to % 4, (to % 4) + bytes, (from % 4) - (to % 4)],
        [wordsAround(source.memory, from + start, bytes), wordsAround(target.memory, to + start, bytes)],
      ),
    );
  }

  #fill({ target: { memory, offset, bytes }, pattern }: FillCommand<Block>, inKernels: boolean): Step[] {
    if (!inKernels && offset % 4 === 0 && bytes % 4 === 0 && pattern.every((byte) => byte === 0)) {
      return [{ kind: 'clear', target: memory, to: offset, bytes }];
    }
    return piecesOf(bytes).map(([start, size]) =>
      this.dispatchOwn(
        'fill',
        [offset % 4, (offset % 4) + size, ...patternWords(pattern)],
        [wordsAround(memory, offset + start, size)],
      ),
    );
  }

  /** The bytes at each end that fill only part of a word go through a kernel. */
  #write({ source, target: { memory, offset, bytes } }: WriteCommand<Block>): Step[] {
    const head = Math.min((4 - (offset % 4)) % 4, bytes);
    const tail = (bytes - head) % 4;
    const steps = piecesOf(bytes - head - tail).map(([start, size]): Step => {
      const from = head + start;
      return { kind: 'write', data: source.subarray(from, from + size), target: memory, to: offset + from };
    });
    const edge = (from: number, size: number): void => {
      if (size === 0) return;
      const start = (offset + from) % 4;
      const word =
        source.subarray(from, from + size).reduceRight((high, byte) => (high << 8) | byte, 0) << (8 * start);
      steps.push(
        this.dispatchOwn(
          'fill',
          [start, start + size, word, word],
          [wordsAround(memory, offset + from, size)],
        ),
      );
    };
    edge(0, head);
    edge(bytes - tail, tail);
    return steps;
  }

  /** A block that is replaced may still be named by steps, so it is left to the garbage collector. */
  #scratchOf(bytes: number): Block {
    if (!this.#scratch || this.#scratch.failure || this.#scratch.size < bytes) {
      this.#scratch = this.#parts.allocate(Math.min(2 ** Math.ceil(Math.log2(bytes)), PIECE_BYTES + 8));
    }
    return this.#scratch;
  }
}

function read({ source, target }: ReadCommand<Block>): Step[] {
  const skipped = source.offset % 4;
  return piecesOf(source.bytes).map(([start, bytes]) => {
    const words = wordsAround(source.memory, source.offset + start, bytes);
    const deliver = (data: Uint8Array): void => target.set(data.subarray(skipped, skipped + bytes), start);
    return { kind: 'read', source: source.memory, from: words.offset, bytes: words.bytes, deliver };
  });
}
