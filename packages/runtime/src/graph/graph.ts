/** A command buffer as a backend gets it. */
import type {
  BatchResult,
  CopyCommand,
  FillCommand,
  IndirectLaunchCommand,
  LaunchCommand,
  Region,
} from '../backend.js';

/** Reads a u32 once, and runs the body of that number, or the last if there is none. It has at least one. */
export interface CaseCommand<Memory = unknown> {
  readonly kind: 'case';
  readonly index: Region<Memory>;
}

/**
 * Has two bodies, and repeats these steps: run the first body; store the number of passes so far in `counter`;
 * stop if that is `maxPasses`, or if `flag` holds 0; run the second body.
 */
export interface LoopCommand<Memory = unknown> {
  readonly kind: 'loop';
  readonly flag: Region<Memory> | undefined;
  readonly counter: Region<Memory> | undefined;
  /** Up to 2³¹ − 1, or `Infinity` where there is a flag and no counter. */
  readonly maxPasses: number;
}

/** Runs its one body. */
export interface GroupCommand {
  readonly kind: 'group';
}

export type GraphCommand<Memory = unknown, Program = unknown> =
  | LaunchCommand<Memory, Program>
  | IndirectLaunchCommand<Memory, Program>
  | CopyCommand<Memory>
  | FillCommand<Memory>
  | CaseCommand<Memory>
  | LoopCommand<Memory>
  | GroupCommand;

export interface GraphNode {
  /** Its place in `commands`. */
  readonly id: number;
  /** The ids of the earlier nodes of its list that must end, bodies and all, before it starts. None is repeated. */
  readonly after: readonly number[];
  readonly bodies: readonly (readonly GraphNode[])[];
}

/** Plain data that never changes. Running each list of nodes in its order is always right. */
export interface CommandGraph<Memory = unknown, Program = unknown> {
  readonly nodes: readonly GraphNode[];
  /** A node with no command only passes order on. */
  readonly commands: readonly (GraphCommand<Memory, Program> | undefined)[];
  /** Nodes that for now do the same, and skip their bodies. */
  readonly disabled: ReadonlySet<number>;
}

/** What a backend keeps for one command buffer. */
export interface GraphRunner<Memory = unknown, Program = unknown> {
  /**
   * Takes its place on a queue as a batch of one command would. `graph` is the same object until the command
   * buffer is changed. Two runs are unsettled at once only on one queue, and either may fail alone. A failure
   * must end every loop.
   */
  run(graph: CommandGraph<Memory, Program>, queue: number, timed: boolean): Promise<BatchResult>;
  /** Called once, when every run has settled. */
  dispose(): void;
}
