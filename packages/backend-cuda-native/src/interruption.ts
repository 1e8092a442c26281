import { LanewiseError } from '@lanewise/core';

/** Ends the waits for a card whose work may never end. A module, for one, loads only when the card is idle. */
export class Interruption {
  #error: LanewiseError | undefined;
  readonly #waiting = new Set<(error: LanewiseError) => void>();

  get hasHappened(): boolean {
    return this.#error !== undefined;
  }

  /** Settles as `promise` does, unless `happen` comes first. */
  guard<Result>(promise: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#error) reject(this.#error);
      this.#waiting.add(reject);
      void promise.then(resolve, reject).then(() => this.#waiting.delete(reject));
    });
  }

  happen(): void {
    this.#error = new LanewiseError(
      'disposed',
      'The device was disposed before this kernel could be loaded.',
    );
    for (const reject of this.#waiting) reject(this.#error);
  }
}
