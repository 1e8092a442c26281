import type { LanewiseError } from '@lanewise/core';
import type { Use } from '../scheduling/dependencies.js';
import { isReached, type Timeline } from '../scheduling/timeline.js';
import { Poison } from './poison.js';
import type { Slice } from './slice.js';

/** The memory behind a buffer and all of its views, and what is known of its contents. */
export class Allocation {
  readonly slice: Slice;
  readonly bytes: number;
  readonly uses: Use[] = [];
  handles = 0;
  lastWriter: Timeline | undefined = undefined;
  poison: Poison | undefined = undefined;
  /** The zeros are owed until the first use, which may overwrite them all anyway. */
  owesZeros: boolean;

  constructor(slice: Slice, bytes: number) {
    this.slice = slice;
    this.bytes = bytes;
    this.owesZeros = slice.dirty && bytes > 0;
    slice.dirty = true;
    for (const { timeline, position } of slice.fences) {
      if (position > timeline.done) this.uses.push({ timeline, position, written: position });
    }
  }

  get isIdle(): boolean {
    return this.uses.every(isReached);
  }

  addPoison(start: number, end: number, cause: LanewiseError): void {
    (this.poison ??= new Poison()).add(start, end, cause);
  }
}
