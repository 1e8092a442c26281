import { LanewiseError } from '@lanewise/core';
import type { Backend } from '../backend.js';
import { asLanewiseError, formatBytes, reasonOf } from '../failures.js';
import type { Logger } from '../logger.js';
import type { Fence } from '../scheduling/timeline.js';
import { Slice, type Storage } from './slice.js';

/** Runs `action` once `fences` are reached and earlier actions have run, and gives the fence that follows it. */
export type Defer = (fences: readonly Fence[], action: () => void) => Fence;

/**
 * The blocks that a device holds of its backend, which never add up to more than the limit. A block that queued
 * work still uses is freed after that work, and its room can be promised to a new buffer meanwhile.
 */
export class Reserve implements Storage {
  readonly allocatesZeros: boolean;
  bytes = 0;
  peakBytes = 0;
  readonly #backend: Backend;
  readonly #limit: number;
  readonly #log: Logger;
  readonly #defer: Defer;
  readonly #blocks = new Set<unknown>();
  #leavingBytes = 0;
  #promisedBytes = 0;

  constructor(backend: Backend, limit: number, log: Logger, defer: Defer) {
    this.allocatesZeros = backend.allocatesZeros;
    this.#backend = backend;
    this.#limit = limit;
    this.#log = log;
    this.#defer = defer;
  }

  allocate(bytes: number): unknown {
    return this.bytes + this.#promisedBytes + bytes <= this.#limit ? this.#take(bytes) : undefined;
  }

  release(block: Slice): void {
    if (block.isIdle) return this.#giveBack(block);
    this.#leavingBytes += block.size;
    this.#defer(block.fences, () => {
      this.#leavingBytes -= block.size;
      this.#giveBack(block);
    });
  }

  /** A block that gets its memory when those that are leaving have left. Its fence holds its work until then. */
  promise(bytes: number): Slice | undefined {
    const needed = this.bytes + this.#promisedBytes + bytes;
    // If the backend refused what the limit allows, only the room that will be given back is sure to be there.
    const ceiling = needed > this.#limit ? this.#limit : this.bytes;
    if (needed - this.#leavingBytes > ceiling) return undefined;
    const block = new Slice(this, undefined, 0, bytes, !this.allocatesZeros);
    block.unbound = [];
    this.#promisedBytes += bytes;
    block.fences = [this.#defer([], () => this.#keepPromise(block))];
    return block;
  }

  /** Frees every block. No work may be pending. */
  close(): void {
    for (const memory of this.#blocks) this.#backend.free(memory);
    this.#blocks.clear();
    this.bytes = 0;
  }

  #keepPromise(block: Slice): void {
    this.#promisedBytes -= block.size;
    try {
      if (this.bytes + block.size <= this.#limit) block.memory = this.#take(block.size);
      if (block.memory === undefined) {
        throw new LanewiseError(
          'out-of-memory',
          `Out of memory: a buffer of ${formatBytes(block.size)} waited for the room of disposed ones, and the device still refused it, with ${formatBytes(this.bytes)} reserved. Dispose it, and others that you no longer need.`,
        );
      }
    } catch (error) {
      block.failure = error as LanewiseError;
    }
    for (const binding of block.unbound!) binding.memory = block.memory;
    block.unbound = undefined;
  }

  #take(bytes: number): unknown {
    let memory: unknown;
    try {
      memory = this.#backend.allocate(bytes);
    } catch (thrown) {
      const error = asLanewiseError(
        thrown,
        'internal',
        `The backend failed to allocate ${formatBytes(bytes)}`,
      );
      if (error.code !== 'out-of-memory') throw error;
    }
    if (memory === undefined) return undefined;
    this.#blocks.add(memory);
    this.bytes += bytes;
    this.peakBytes = Math.max(this.peakBytes, this.bytes);
    this.#log('memory', `reserved ${formatBytes(bytes)}, for ${formatBytes(this.bytes)} in all`);
    return memory;
  }

  #giveBack({ memory, size }: Slice): void {
    if (!this.#blocks.delete(memory)) return;
    this.bytes -= size;
    freeBlock(this.#backend, memory, this.#log);
  }
}

/** Nobody is waiting to hear of a failure here, and the pools and the scheduler must go on. */
export function freeBlock(backend: Backend, memory: unknown, log: Logger): void {
  try {
    backend.free(memory);
  } catch (error) {
    log('error', `could not free a block: ${reasonOf(error)}`);
  }
}
