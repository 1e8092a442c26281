import type { LanewiseError } from '@lanewise/core';
import type { BatchResult, Command } from '../backend.js';
import type { Variant } from '../launch/variant.js';
import type { View } from '../memory/view.js';
import type { ProfileSpan } from '../profile.js';
import type { Gate } from './gate.js';
import type { Fence, Timeline } from './timeline.js';

/** How a task uses a view: a sum of the flags below. With none, it only keeps the memory in place. */
export type Access = number;
export const READS: Access = 1;
export const MAY_WRITE: Access = 2;
/** Every byte is replaced, so what the view held before no longer matters. */
export const OVERWRITES: Access = 4;
export const WRITES: Access = MAY_WRITE | OVERWRITES;

export const ONLY_READS: readonly Access[] = [READS];
export const ONLY_OVERWRITES: readonly Access[] = [OVERWRITES];
/** Cut from an array of objects, so that the engine sees one kind of array in every task's `views`. */
const NO_VIEWS: readonly View[] = [{} as View].slice(1);
const NO_ACCESS: readonly Access[] = [];

/** Runs inside the scheduler, before anything that follows the task. It must not throw, or run a user's code. */
export type Settle = (error: LanewiseError | undefined) => void;

/** A submit of a command buffer. It goes to the backend as a batch of its own. */
export interface GraphWork {
  readonly kind: 'graph';
  readonly name: string;
  /** Whether its queue must have no other batch meanwhile. */
  isExclusive(): boolean;
  run(queue: number, timed: boolean): Promise<BatchResult>;
  /** The task's views do not say what the graph replaces before it reads it. These two look closer. */
  poisonedInput(): LanewiseError | undefined;
  cleanPoison(): void;
}

/** One step of a stream. Without a command it runs on the host, once the steps before it are over. */
export class Task {
  readonly timeline: Timeline;
  readonly command: Command | GraphWork | undefined;
  readonly views: readonly View[];
  readonly access: readonly Access[];
  /** Counts from 1 along its timeline. */
  position = 0;
  next: Task | undefined = undefined;
  /** Places on other timelines that must be reached first. */
  waits: Fence[] | undefined = undefined;
  gate: Gate | undefined = undefined;
  variant: Variant | undefined = undefined;
  settle: Settle | undefined = undefined;
  /** The open profiles that want its times. */
  profiles: readonly ProfileSpan[][] | undefined = undefined;

  constructor(
    timeline: Timeline,
    command?: Command | GraphWork,
    views: readonly View[] = NO_VIEWS,
    access: readonly Access[] = NO_ACCESS,
  ) {
    this.timeline = timeline;
    this.command = command;
    this.views = views;
    this.access = access;
  }
}
