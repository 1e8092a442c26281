/** The messages between the page and the worker that runs a program. */
import type { EmitTarget, MemoryUsage, Profile } from 'lanewise';
import type { Picture } from './playground-module.js';

export type Engine = 'wasm' | 'webgpu' | 'check' | 'javascript';

export interface Job {
  readonly code: string;
  readonly engine: Engine;
  /** To `compare` is to run for the time and the figures alone, with one frame of an animation. */
  readonly purpose: 'show' | 'compare';
}

export type FigureStyle =
  | { readonly kind: 'image' | 'heatmap'; readonly width: number }
  | { readonly kind: 'points'; readonly range: number }
  | { readonly kind: 'plot'; readonly log: boolean }
  | { readonly kind: 'table'; readonly columns: number };

export type Figure = FigureStyle & {
  readonly title: string;
  /** An image has bytes. */
  readonly values: Uint8ClampedArray<ArrayBuffer> | Float64Array<ArrayBuffer>;
  readonly holdsIntegers: boolean;
};

/** Offsets in the program's text. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

export interface Problem {
  /** Lanewise's error code, or the name of the exception. */
  readonly kind: string;
  readonly message: string;
  readonly range?: Range | undefined;
}

export type ListedTarget = Exclude<EmitTarget, 'asm'>;

export interface Listing {
  readonly name: string;
  readonly code: Readonly<Record<ListedTarget, string>>;
}

export interface Graph {
  readonly name: string;
  readonly commands: number;
  readonly dot: string;
}

export interface Memory {
  readonly usage: MemoryUsage;
  /** In order, with the bytes in use after each. */
  readonly allocations: readonly { type: string; length: number; bytes: number; bytesInUse: number }[];
}

export interface Inspection {
  readonly listings: readonly Listing[];
  readonly graphs: readonly Graph[];
  readonly profile?: Pick<Profile, 'clock' | 'spans'> | undefined;
  readonly memory?: Memory | undefined;
}

export interface Timing {
  readonly device: string;
  readonly kernelMs: number;
  /** With compilation, transfers and the program's own JavaScript. */
  readonly wallMs: number;
}

export type Question =
  | { readonly type: 'draw'; readonly figure: Figure }
  | { readonly type: 'picture' }
  | { readonly type: 'frame' };

export interface Answers {
  draw: undefined;
  picture: Picture;
  frame: undefined;
}

export type Ending =
  | { readonly type: 'finished'; readonly timing: Timing }
  | { readonly type: 'failed'; readonly problem: Problem };

export type Report =
  | { readonly type: 'log'; readonly text: string }
  | { readonly type: 'inspected'; readonly inspection: Inspection }
  | { readonly type: 'animating'; readonly timing: Timing };

export type FromWorker = Report | Ending | (Question & { readonly id: number });

export type ToWorker =
  | { readonly type: 'job'; readonly job: Job }
  | { readonly type: 'answer'; readonly id: number; readonly value: Answers[keyof Answers] };
