import { LanewiseError } from '@lanewise/core';
import { Holdings, replacesUnseen, type Allocation, type DeviceContext } from '@lanewise/runtime/internal';
import { Mirrors, type Mirror } from './mirrors.js';
import { Scratch } from './scratch.js';
import type { Step } from './step.js';

const MAX_COMMANDS = 2 ** 20;
const MAX_DEPTH = 32;
/** Scratch memory of this size is worth a look for dropped views that hold on to earlier scratch. */
const RECLAIM_FROM_BYTES = 2 ** 16;

/** What a draft has become when its last command is in. */
export interface Recording {
  readonly steps: readonly Step[];
  readonly holdings: Holdings;
  readonly scratch: readonly Allocation[];
  readonly mirrors: Mirrors;
  /** How deep its bodies nest. */
  readonly depth: number;
}

/** One body that is being recorded, or the top level. */
interface Body {
  readonly depth: number;
  readonly scratch: Allocation[];
}

/** The steps of a recording or an update that is under way. */
export class Draft {
  readonly context: DeviceContext;
  /** The mirrors of nested buffers whose sources had changed by the time of the nesting. */
  readonly outdated = new Set<Mirror>();
  readonly #holdings: Holdings;
  readonly #steps: Step[] = [];
  readonly #scratch: Scratch;
  /** The `alloc` steps whose memory no later step has used yet. */
  readonly #unused = new Map<Allocation, { readonly id: number; readonly body: Body }>();
  #body: Body = { depth: 0, scratch: [] };
  #depth = 0;
  #isOpen = true;

  constructor(context: DeviceContext, before?: Recording) {
    this.context = context;
    this.#holdings = new Holdings(context);
    this.#scratch = new Scratch(this.#holdings, before);
  }

  get isInBody(): boolean {
    return this.#body.depth > 0;
  }

  /** Comes first in each call that records. */
  admit(): void {
    this.context.checkUsable();
    if (!this.#isOpen) {
      throw new LanewiseError(
        'invalid-state',
        'This recorder has finished. Record only while its builder runs, and change the commands with update().',
      );
    }
    this.#checkRoom(1, 0);
  }

  add(step: Step): number {
    const id = this.#steps.push(step) - 1;
    this.#holdings.add(step.operation);
    if (this.#unused.size > 0) this.#noteFirstUses(step, id);
    return id;
  }

  /** Adds the step that `stepFor` makes for `bytes` of scratch memory. */
  addScratch(bytes: number, allocate: () => Allocation, stepFor: (allocation: Allocation) => Step): void {
    if (bytes >= RECLAIM_FROM_BYTES) this.context.allocator.collector.reclaim('views');
    const allocation = this.#scratch.take(bytes, this.#body.scratch, allocate);
    this.#unused.set(allocation, { id: this.add(stepFor(allocation)), body: this.#body });
  }

  /** Adds a step, and then what each of `fillers` adds as its bodies. If one throws, none of it stays. */
  addWithBodies(step: Step, fillers: readonly (() => void)[], depth = 1, length = 0): number {
    this.#checkRoom(1 + length, depth);
    const [steps, outer] = [this.#steps, this.#body];
    const id = this.add(step);
    try {
      const bodies = fillers.map((fill) => {
        const start = steps.length;
        this.#body = { depth: outer.depth + 1, scratch: [] };
        fill();
        return steps.length - start;
      });
      steps[id] = { ...step, bodies };
      this.#depth = Math.max(this.#depth, outer.depth + depth);
      return id;
    } catch (error) {
      steps.length = id;
      throw error;
    } finally {
      this.#body = outer;
    }
  }

  finish(): Recording {
    this.#isOpen = false;
    const [holdings, mirrors] = [this.#holdings, new Mirrors(this.#holdings, this.outdated)];
    return { steps: this.#steps, holdings, scratch: this.#scratch.taken, mirrors, depth: this.#depth };
  }

  discard(): void {
    this.#isOpen = false;
    this.#holdings.release();
  }

  #noteFirstUses({ operation, kind }: Step, id: number): void {
    for (const { allocation } of operation.views) {
      const unused = this.#unused.get(allocation);
      if (!unused) continue;
      this.#unused.delete(allocation);
      // A `for` is dropped again if its body throws.
      if (unused.body !== this.#body || kind === 'for') continue;
      const alloc = this.#steps[unused.id]!;
      if (replacesUnseen(operation, allocation, alloc.operation.views[0]!.binding.bytes))
        this.#steps[unused.id] = { ...alloc, replacedAfter: id - unused.id };
    }
  }

  #checkRoom(length: number, depth: number): void {
    if (this.#steps.length + length > MAX_COMMANDS) {
      throw new LanewiseError(
        'limit-exceeded',
        `A command buffer holds at most ${MAX_COMMANDS} commands, with those that it nests. Repeat commands with for(), or split them over several buffers.`,
      );
    }
    if (this.#body.depth + depth > MAX_DEPTH) {
      throw new LanewiseError(
        'limit-exceeded',
        `Branches, loops and nested buffers go at most ${MAX_DEPTH} deep. Put alternatives side by side in one case().`,
      );
    }
  }
}
