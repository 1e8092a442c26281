import type { Figure, Hardware, LanewiseSettings, RaceResult } from '@lanewise/bench';
import type { SuiteName } from './suites.js';

export interface Gpu {
  readonly settings: LanewiseSettings;
  readonly hardware: Hardware;
  /** Whether it gets only a sample of the routines and the tensor graphs. */
  readonly isSampled: boolean;
}

/** One job on one GPU, done in a process of its own: a fault can lose a GPU for the rest of a process. */
export interface Task extends Gpu {
  readonly job: SuiteName | 'benchmark';
}

/** What that process tells as it goes, so that a crash or a hang loses nothing before it. */
export type Message =
  | { readonly kind: 'doing'; readonly what: string }
  | {
      readonly kind: 'test';
      readonly suite: SuiteName;
      readonly name: string;
      readonly status: string;
      readonly message?: string;
    }
  | { readonly kind: 'note'; readonly text: string }
  | { readonly kind: 'race'; readonly result: RaceResult }
  | { readonly kind: 'figures'; readonly figures: readonly Figure[] }
  | { readonly kind: 'stopped'; readonly reason: string };
