/** The loads of one list of statements, as whole vectors of the records that they fall in. */
import { shift, termsKey, type Linear, type Value } from '@lanewise/core/compiler';
import type { Emitter } from './emitter.js';
import { lanesOf, type Strided, type StridedLoad } from './program.js';

export function fieldOf({ offset }: Linear, size: number): number {
  return ((offset % size) + size) % size;
}

/** Whether `fieldOf` gives the field's place in the array's own records, whatever the terms are. */
export function isAtFixedField({ terms }: Linear, size: number): boolean {
  return terms.every(([, coefficient]) => coefficient % size === 0);
}

export function recordStart(address: Linear, size: number): Linear {
  return shift(address, -fieldOf(address, size));
}

/** The same for all the accesses to one vector of records. */
export function recordsKey({ array, address, stride }: Strided): string {
  return `${array} ${stride} ${termsKey(address)} ${recordStart(address, stride).offset}`;
}

export class RecordLoads {
  readonly #emitter: Emitter;
  readonly #versionOf: (array: number) => number;
  readonly #loaded = new Map<string, Value>();

  /** An array's version changes whenever its elements may have. */
  constructor(emitter: Emitter, versionOf: (array: number) => number) {
    this.#emitter = emitter;
    this.#versionOf = versionOf;
  }

  /** Vector `index` of the elements from `start` on, in the array of `like`. */
  vector(like: StridedLoad, start: Linear, index: number): Value {
    const lanes = lanesOf(like.result);
    const address = shift(start, index * lanes);
    const key = [like.array, this.#versionOf(like.array), lanes, termsKey(address), address.offset].join();
    if (!this.#loaded.has(key)) {
      const result = this.#emitter.variable(like.result.type, lanes);
      this.#emitter.emit({ ...like, address, stride: 1, inRecords: false, result });
      this.#loaded.set(key, result);
    }
    return this.#loaded.get(key)!;
  }

  /** All the vectors of the records that a load falls in. */
  records(load: StridedLoad): Value[] {
    const start = recordStart(load.address, load.stride);
    return Array.from({ length: load.stride }, (_, index) => this.vector(load, start, index));
  }
}
