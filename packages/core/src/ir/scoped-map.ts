import { bracket } from '../steps.js';

/** A map that forgets what was set inside a block once the block ends. */
export class ScopedMap<K, V> {
  readonly #entries = new Map<K, V | undefined>();
  readonly #keys: K[] = [];
  readonly #shadowed: (V | undefined)[] = [];

  get(key: K): V | undefined {
    return this.#entries.get(key);
  }

  set(key: K, value: V): void {
    this.#keys.push(key);
    this.#shadowed.push(this.#entries.get(key));
    this.#entries.set(key, value);
  }

  scope<T>(body: () => T): T {
    const size = this.#keys.length;
    return bracket(body, () => {
      while (this.#keys.length > size) this.#entries.set(this.#keys.pop()!, this.#shadowed.pop());
    });
  }
}
