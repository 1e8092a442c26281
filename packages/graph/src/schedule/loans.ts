import type { ElementType, NumberType } from '@lanewise/core';
import type { DeviceBuffer } from '@lanewise/runtime';
import { BufferHandle, viewOf } from '@lanewise/runtime/internal';
import { Holder } from '../holder.js';

class Loan<Element extends ElementType> extends BufferHandle<Element> {
  readonly #loans: Loans;

  constructor(buffer: DeviceBuffer<Element>, loans: Loans) {
    super(BufferHandle.contextOf(buffer), buffer.type, viewOf(buffer, 'The buffer'));
    this.#loans = loans;
  }

  override subarray(start?: number, end?: number): DeviceBuffer<Element> {
    using part = super.subarray(start, end);
    return this.#loans.lend(part);
  }

  override view<Other extends ElementType>(type: NumberType<Other>): DeviceBuffer<Other> {
    using view = super.view(type);
    return this.#loans.lend(view);
  }
}

/** Buffers for a user's kernel. They end with all views of them, so the plan alone decides how long its memory lives. */
export class Loans extends Holder {
  lend<Element extends ElementType>(buffer: DeviceBuffer<Element>): DeviceBuffer<Element> {
    return this.add(new Loan(buffer, this));
  }
}
