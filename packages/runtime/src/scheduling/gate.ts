import type { LanewiseError } from '@lanewise/core';

/** Something outside a device's streams that a task must wait for, such as a compiler or another device. */
export class Gate {
  isOpen = false;
  /** Set when what was awaited failed. The tasks behind the gate then fail too. */
  error: LanewiseError | undefined = undefined;
  readonly #listeners = new Set<() => void>();

  /** Only the first call counts. */
  open(error?: LanewiseError): void {
    if (this.isOpen) return;
    this.isOpen = true;
    this.error = error;
    for (const listener of this.#listeners) listener();
    this.#listeners.clear();
  }

  /** For a gate that is still shut. */
  onOpen(listener: () => void): void {
    this.#listeners.add(listener);
  }

  opened(): Promise<void> {
    return this.isOpen ? Promise.resolve() : new Promise((resolve) => this.onOpen(resolve));
  }
}
