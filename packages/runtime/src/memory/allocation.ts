import type { LanewiseError } from '@lanewise/core';
import { History } from '../scheduling/history.js';
import { Poison } from './poison.js';
import type { Slice } from './slice.js';

/** The memory behind a buffer and all of its views, and what is known of its contents. */
export class Allocation {
  readonly slice: Slice;
  readonly bytes: number;
  readonly history: History;
  /** The claims and the recordings that keep it. */
  handles = 0;
  /** One of its handles has been disposed, so the others may well be views that were dropped. */
  isDisowned = false;
  poison: Poison | undefined = undefined;
  /** The zeros are owed until the first use, which may overwrite them all anyway. */
  owesZeros: boolean;

  constructor(slice: Slice, bytes: number) {
    this.slice = slice;
    this.bytes = bytes;
    this.owesZeros = slice.dirty && bytes > 0;
    slice.dirty = true;
    this.history = new History(slice.fences);
  }

  addPoison(start: number, end: number, cause: LanewiseError): void {
    (this.poison ??= new Poison()).add(start, end, cause);
  }
}
