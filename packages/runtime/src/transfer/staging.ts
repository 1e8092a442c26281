import type { ElementType, NumberType } from '@lanewise/core';
import { tieToThisCopy } from '@lanewise/core/compiler';
import type { HostArray, StagingBuffer } from '../buffer.js';
import { invalid } from '../failures.js';

export class Staging<Element extends ElementType = ElementType> implements StagingBuffer<Element> {
  static {
    tieToThisCopy(this);
  }

  readonly type: NumberType<Element>;
  readonly #data: HostArray<Element>;
  #inUse = false;

  constructor(type: NumberType<Element>, data: HostArray<Element>) {
    this.type = type;
    this.#data = data;
  }

  get data(): HostArray<Element> {
    if (this.#inUse) {
      throw invalid(
        'A transfer is still using this staging buffer. Await its read, or sync() after its write, or take turns between two of them.',
      );
    }
    return this.#data;
  }

  /** Returns the function that ends the loan. */
  static lend(staging: Staging): () => void {
    staging.#inUse = true;
    return () => {
      staging.#inUse = false;
    };
  }
}
