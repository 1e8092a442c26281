import type { Operation } from '@lanewise/runtime/internal';
import type { CommandKind } from './types.js';

/** One command in a flat list, where its bodies follow it. It holds no id, so a nesting buffer can share it. */
export interface Step {
  readonly kind: CommandKind;
  readonly operation: Operation;
  readonly scope: string;
  /** How many steps each body takes up. A loop's first is its condition. */
  readonly bodies: readonly number[];
  /** Only a barrier has these. */
  readonly between: { readonly from: readonly string[]; readonly to: readonly string[] } | undefined;
  /** It was off in the buffer that it was nested from. */
  readonly isOff: boolean;
  /** For an `alloc`, how far after it comes a step that replaces its zeros unseen, or 0. */
  readonly replacedAfter: number;
}

const NO_BODIES: readonly number[] = [];

export function stepOf(kind: CommandKind, operation: Operation, scope: string): Step {
  return { kind, operation, scope, bodies: NO_BODIES, between: undefined, isOff: false, replacedAfter: 0 };
}

/** With those of its bodies. */
export function lengthOf({ bodies }: Step): number {
  return bodies.reduce((sum, length) => sum + length, 1);
}

export function bodyName({ kind }: Step, body: number): string {
  if (kind === 'case') return String(body);
  if (kind === 'if') return body === 0 ? 'then' : 'else';
  return kind !== 'nest' && body === 0 ? 'condition' : 'body';
}
