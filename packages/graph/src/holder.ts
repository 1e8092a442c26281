interface Held {
  dispose(): void;
}

/** Disposes all that it has been given. */
export class Holder implements Disposable {
  readonly #held: Held[] = [];

  add<Thing extends Held>(thing: Thing): Thing {
    this.#held.push(thing);
    return thing;
  }

  [Symbol.dispose](): void {
    for (const thing of this.#held.splice(0)) thing.dispose();
  }
}
