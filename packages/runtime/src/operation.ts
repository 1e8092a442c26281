import type { Command } from './backend.js';
import type { GraphCommand } from './graph/graph.js';
import type { Variant } from './launch/variant.js';
import type { View } from './memory/view.js';
import type { Access } from './scheduling/task.js';

/** A call whose arguments have been checked. A stream enqueues it, and a command buffer keeps it. */
export interface Operation<Kind = GraphCommand> {
  /** A kernel's name, or else what it does. */
  readonly name: string;
  /** Absent where the call has nothing to do. */
  readonly command: Kind | undefined;
  readonly views: readonly View[];
  readonly access: readonly Access[];
  readonly variant: Variant | undefined;
}

export type StreamOperation = Operation<Command & GraphCommand>;

export function nothingToDo(name: string): Operation<never> {
  return { name, command: undefined, views: [], access: [], variant: undefined };
}
