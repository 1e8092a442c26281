import type { Stored } from './operations/sources.js';

/** A variable belongs to no device, so this cannot be a device's. */
const open = new Set<Moment>();

/** The data of all leaves as it was at one time, for a run that finds out later which of them it needs. */
export class Moment implements Disposable {
  readonly #replaced = new Map<Stored, Stored['data']>();

  constructor() {
    open.add(this);
  }

  static replace(stored: Stored, data: Stored['data']): void {
    for (const moment of open) if (!moment.#replaced.has(stored)) moment.#replaced.set(stored, stored.data);
    stored.data = data;
  }

  dataOf(stored: Stored): Stored['data'] {
    return this.#replaced.has(stored) ? this.#replaced.get(stored) : stored.data;
  }

  [Symbol.dispose](): void {
    open.delete(this);
  }
}
