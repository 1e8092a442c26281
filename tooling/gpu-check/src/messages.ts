import type { Figure, Hardware, LanewiseSettings, PeerName, RaceResult } from '@lanewise/bench';

/** One job on one GPU, done in a process of its own: a fault can lose a GPU for the rest of a process. */
export interface Task {
  readonly job: 'suite' | 'bench';
  readonly settings: LanewiseSettings;
  readonly hardware: Hardware;
}

/** What that process tells as it goes, so that a crash or a hang loses nothing before it. */
export type Message =
  | { readonly kind: 'doing'; readonly what: string }
  | { readonly kind: 'test'; readonly name: string; readonly status: string; readonly message?: string }
  | { readonly kind: 'no-peer'; readonly peer: PeerName }
  | { readonly kind: 'race'; readonly result: RaceResult }
  | { readonly kind: 'figures'; readonly figures: readonly Figure[] }
  | { readonly kind: 'stopped'; readonly reason: string };
