import type { Triple } from '@lanewise/core/compiler';
import { findPrebuiltAddon, loadPrebuiltAddon, type AddonRequest } from '@lanewise/runtime/node';
import type { Address } from '../commands/batch-encoder.js';
import type { Executor } from '../commands/command-queue.js';
import type { Atomics } from '../machine/orders.js';
import type { Lanes } from '../options.js';

export type { Address };

export interface KernelShape {
  readonly span: Triple;
  readonly workgroup: Triple;
  readonly scratchBytes: number;
  readonly atomics: Atomics;
  readonly itemCost: number;
}

export interface WorkerCounters {
  /** Absent when the worker is not pinned. */
  readonly core?: number;
  readonly tasks: number;
  readonly wakeUps: number;
  readonly asleep: boolean;
}

/** A thread pool, with the memory and the kernels that it works on. */
export interface Machine extends Executor {
  allocate(bytes: number): Address | undefined;
  free(block: Address): void;
  write(block: Address, offset: number, source: Uint8Array): void;
  read(block: Address, offset: number, target: Uint8Array): void;
  view(block: Address, offset: number, bytes: number): ArrayBuffer;
  load(path: string, symbol: string, shape: KernelShape): Address;
  /** Copies the bytes into fresh pages, then makes them executable and read-only. Throws if the system forbids that. */
  loadCode(bytes: Uint8Array, shape: KernelShape): Address;
  /** Where the kernel's entry is. */
  addressOfCode(kernel: Address): number;
  /** No batch that names the kernel may be in flight. `close` keeps the code until the last worker has left. */
  unload(kernel: Address): void;
  /** Each queue counts what is submitted to it from 1. */
  hasSucceeded(queue: number, submission: number): boolean;
  workers(): WorkerCounters[];
  close(): void;
}

export interface Addon {
  readonly Machine: new (threads: number, pinned: boolean) => Machine;
  /** Milliseconds on the clock of `Outcome.times`. */
  readonly now: () => number;
  readonly detach: (view: ArrayBuffer) => void;
  /** The most that `view` takes. It is 0 where the host allows no external buffers. */
  readonly maxViewBytes: number;
  /** The best that both the processor and the system support. */
  readonly instructionSet: 'avx2' | 'avx512' | 'neon' | undefined;
  /** The f32 lanes of this processor's widest vector. */
  readonly vectorLanes: Lanes;
}

const REQUEST: AddonRequest = {
  packageName: '@lanewise/backend-cpu',
  file: 'lanewise-cpu.node',
  callerUrl: import.meta.url,
  advice: "The engine 'wasm' needs no addon.",
};

export function loadAddon(): Addon {
  return loadPrebuiltAddon(REQUEST) as Addon;
}

export function addonPath(): string {
  return findPrebuiltAddon(REQUEST);
}
