import type { Outcome } from '../../commands/command-queue.js';
import type { KernelShape } from '../kernel-abi.js';
import type { WasmMemory, WasmModule } from '../web-assembly.js';

export interface KernelDescription {
  /** The kernel that runs tiles has none. */
  readonly module: WasmModule | undefined;
  readonly shape: KernelShape;
  readonly tables: number;
  /** Worker `n` has its scratch memory at `scratch + n * scratchStride`. */
  readonly scratch: number;
  readonly scratchStride: number;
  /** Its room for private totals, in the same way. */
  readonly totals: number;
  readonly totalsStride: number;
  /** What `Pace` learns. A team shares it. */
  readonly paces: ArrayBufferLike;
}

/** What every worker must have heard before it runs any later command. */
export type News =
  | { readonly kind: 'load'; readonly id: number; readonly kernel: KernelDescription }
  | { readonly kind: 'unload'; readonly id: number }
  | { readonly kind: 'grow'; readonly pages: number };

/** The first message to a member of a team, which then finds its work on the board. */
export interface Join {
  readonly kind: 'join';
  readonly memory: WasmMemory;
  readonly board: SharedArrayBuffer;
  readonly index: number;
  readonly size: number;
}

/** For a worker that has a memory of its own. It answers each in turn. */
export type Job =
  | { readonly kind: 'write'; readonly address: number; readonly bytes: Uint8Array }
  | { readonly kind: 'read'; readonly address: number; readonly length: number }
  | { readonly kind: 'run'; readonly address: number; readonly bytes: Uint8Array; readonly timed: boolean };

/** For that worker too, which runs no batch between a failure and this. It has no answer. */
export interface Resume {
  readonly kind: 'resume';
}

/** For a worker that does nothing else. It calls the module for no items, and answers. */
export interface Priming {
  readonly kind: 'prime';
  readonly module: WasmModule;
  readonly isShared: boolean;
}

export type Request = News | Join | Job | Resume | Priming;

export type Reply =
  /** The worker's script is running. */
  | { readonly kind: 'ready' }
  /** The board shows a finished batch. */
  | { readonly kind: 'bell' }
  | {
      readonly kind: 'outcome';
      readonly queue: number;
      readonly submission: number;
      readonly outcome: Outcome;
    }
  | { readonly kind: 'answer'; readonly bytes?: Uint8Array; readonly outcome?: Outcome | undefined };
