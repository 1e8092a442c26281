import { LanewiseError } from '@lanewise/core';
import { describeFound } from '@lanewise/core/compiler';
import type { Command, GraphCommand } from '@lanewise/runtime';
import { watch } from './failures.js';
import { Usage } from './gpu/flags.js';

const NEEDED_USAGE = Usage.STORAGE | Usage.COPY_SRC | Usage.COPY_DST;

/** A buffer that is handed out can feed a renderer as it is. */
const OWN_USAGE = NEEDED_USAGE | Usage.VERTEX | Usage.INDEX | Usage.UNIFORM | Usage.INDIRECT;

/** One `GPUBuffer`. */
export class Block {
  /** Keys the caches of bind groups. */
  readonly id: number;
  readonly size: number;
  readonly isWrapped: boolean;
  buffer!: GPUBuffer;
  /** WebGPU says only later whether it found the memory. This settles then, and is absent afterwards. */
  verdict: Promise<void> | undefined = undefined;
  failure: LanewiseError | undefined = undefined;
  readonly #device: GPUDevice;

  constructor(device: GPUDevice, id: number, source: number | GPUBuffer) {
    this.#device = device;
    this.id = id;
    this.isWrapped = typeof source !== 'number';
    this.size = typeof source === 'number' ? source : source.size;
    if (typeof source === 'number') this.create();
    else this.buffer = source;
  }

  /** Also tries again after a failure. No command has touched the block by then, so zeros are right for it. */
  create(): void {
    const { size } = this;
    this.failure = undefined;
    this.verdict = watch(this.#device, `allocating ${size} bytes`, () => {
      this.buffer = this.#device.createBuffer({ size, usage: OWN_USAGE });
    }).then((error) => {
      this.verdict = undefined;
      this.failure =
        error &&
        new LanewiseError(
          'out-of-memory',
          `${error.message} Dispose buffers, and await device.trimMemory().`,
        );
    });
  }

  destroy(): void {
    if (!this.isWrapped) this.buffer?.destroy();
  }
}

export function blocksOf(command: Command<Block> | GraphCommand<Block>): Block[] {
  switch (command.kind) {
    case 'launch':
      return command.buffers.map(({ memory }) => memory);
    case 'launch-indirect':
      return [...command.buffers, command.counts].map(({ memory }) => memory);
    case 'copy':
      return [command.source.memory, command.target.memory];
    case 'read':
      return [command.source.memory];
    case 'fill':
    case 'write':
      return [command.target.memory];
    case 'case':
      return [command.index.memory];
    case 'loop':
      return [command.flag, command.counter].flatMap((word) => word?.memory ?? []);
    case 'group':
      return [];
  }
}

export function checkWrappable(resource: unknown): asserts resource is GPUBuffer {
  const { usage, size, mapState } = (resource ?? {}) as Partial<GPUBuffer>;
  let problem: string | undefined;
  if (typeof usage !== 'number' || typeof size !== 'number' || typeof mapState !== 'string') {
    problem = `takes a GPUBuffer, but got ${describeFound(resource)}`;
  } else if ((usage & NEEDED_USAGE) !== NEEDED_USAGE) {
    problem = `needs a GPUBuffer whose usage has STORAGE, COPY_SRC and COPY_DST, but it is 0x${usage.toString(16)}`;
  } else if (size === 0 || size % 4 !== 0) {
    problem = `needs a GPUBuffer whose size is a positive multiple of 4, but it is ${size}`;
  } else if (mapState !== 'unmapped') {
    problem = 'cannot take a GPUBuffer that is mapped. Call unmap() first';
  }
  if (problem) throw new LanewiseError('invalid-argument', `On WebGPU, wrap() ${problem}.`);
}
