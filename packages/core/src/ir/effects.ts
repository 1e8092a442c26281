/** What each kind of instruction does. Passes and backends ask here, so a new kind is one row. */
import type { Instruction } from './nodes.js';

interface Effects {
  /** Its result follows from its operands and the thread's ids, so it may be computed anywhere. */
  readonly pure?: true;
  /** It may go where nothing reads its result. */
  readonly removable?: true;
  /** One thread may run it a second time, and nothing will show. */
  readonly repeatable?: true;
  /** `args[0]` is an index into its `array`. */
  readonly indexes?: true;
  /** These two are of its `array`. */
  readonly reads?: true;
  readonly writes?: true;
  /** After it, a thread may see what others have written. */
  readonly synchronises?: true;
  /** The whole group must reach it. */
  readonly meets?: true;
  /** Threads that give it the same operands may get different results. */
  readonly varies?: true;
}

const PURE = { pure: true, removable: true, repeatable: true } as const;

const EFFECTS = {
  op: PURE,
  builtin: PURE,
  scalar: PURE,
  length: PURE,
  load: { indexes: true, reads: true, removable: true, repeatable: true },
  store: { indexes: true, writes: true },
  atomic: { indexes: true, reads: true, writes: true, synchronises: true, varies: true },
  clear: { writes: true },
  barrier: { synchronises: true, meets: true },
  subgroup: { removable: true, meets: true, varies: true },
  log: {},
  fail: { repeatable: true },
} as const satisfies Record<Instruction['kind'], Effects>;

type Kind = keyof typeof EFFECTS;
type KindThat<Effect extends keyof Effects> = {
  [Own in Kind]: Effect extends keyof (typeof EFFECTS)[Own] ? Own : never;
}[Kind];

/** False of control flow, whatever its blocks hold, and of a backend's own instructions. */
export function hasEffect<Found extends { readonly kind: string }, Effect extends keyof Effects>(
  statement: Found,
  effect: Effect,
): statement is Extract<Found, { kind: KindThat<Effect> }> {
  return (EFFECTS as Partial<Record<string, Effects>>)[statement.kind]?.[effect] === true;
}
