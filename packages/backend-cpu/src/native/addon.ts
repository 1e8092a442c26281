import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { LanewiseError } from '@lanewise/core';
import type { Triple } from '@lanewise/core/compiler';
import type { Address } from '../commands/batch-encoder.js';
import type { Executor } from '../commands/command-queue.js';
import type { Lanes } from '../options.js';
import { packageFolders } from './installation.js';

export type { Address };

export interface KernelShape {
  readonly span: Triple;
  readonly workgroup: Triple;
  readonly scratchBytes: number;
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
  /** The f32 lanes of this processor's widest vector. */
  readonly vectorLanes: Lanes;
}

export function loadAddon(): Addon {
  const platform = `${process.platform}-${process.arch}`;
  const path = packageFolders('backend-cpu')
    .map((folder) => join(folder, 'prebuilds', platform, 'lanewise-cpu.node'))
    .find(existsSync);
  if (!path) {
    throw new LanewiseError(
      'backend-unavailable',
      `The native engine needs the addon of @lanewise/backend-cpu, and none was found for ${platform}. In a checkout, build the package. In a bundle, leave the package external. The engine 'wasm' needs no addon.`,
    );
  }
  try {
    return createRequire(path)(path) as Addon;
  } catch (cause) {
    throw new LanewiseError(
      'backend-unavailable',
      `The native engine's addon did not load: ${(cause as Error).message}. The engine 'wasm' needs no addon.`,
      { cause },
    );
  }
}
