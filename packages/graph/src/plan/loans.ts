import type { ElementType, NumberType } from '@lanewise/core';
import type { DeviceBuffer } from '@lanewise/runtime';
import { BufferHandle, viewOf } from '@lanewise/runtime/internal';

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
export class Loans implements Disposable {
  readonly #lent: DeviceBuffer[] = [];

  lend<Element extends ElementType>(buffer: DeviceBuffer<Element>): DeviceBuffer<Element> {
    const loan = new Loan(buffer, this);
    this.#lent.push(loan);
    return loan;
  }

  [Symbol.dispose](): void {
    for (const loan of this.#lent) loan.dispose();
  }
}
