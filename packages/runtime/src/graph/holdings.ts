import type { DeviceContext } from '../context.js';
import type { Variant } from '../launch/variant.js';
import type { Allocation } from '../memory/allocation.js';
import type { View } from '../memory/view.js';
import type { Operation } from '../operation.js';
import { MAY_WRITE, READS, WRITES, type Access } from '../scheduling/task.js';

/** Whether a write is reached, and so replaces anything, is up to the branches around it. */
export function useOf(access: Access): Access {
  return (access & READS) | (access & WRITES ? MAY_WRITE : 0);
}

/** The memory and the compiled kernels that a recording names, which it keeps alive. */
export class Holdings {
  /** All that the recording may do to each view. */
  readonly footprint = new Map<View, Access>();
  readonly variants = new Set<Variant>();
  readonly #context: DeviceContext;
  readonly #allocations = new Set<Allocation>();
  #last: Operation | undefined;
  /** One for the recording, and one for each run that needs its kernels. */
  #pins = 1;

  constructor(context: DeviceContext) {
    this.#context = context;
    context.holders.add(this);
  }

  add(operation: Operation): void {
    const { views, access, variant } = operation;
    const last = this.#last;
    this.#last = operation;
    if (variant && variant !== last?.variant && !this.variants.has(variant)) {
      this.variants.add(variant);
      variant.pin();
    }
    if (views === last?.views && access === last.access) return;
    for (let i = 0; i < views.length; i++) {
      const known = this.footprint.get(views[i]!);
      if (known === undefined) this.keep(views[i]!.allocation);
      const use = (known ?? 0) | useOf(access[i]!);
      if (use !== known) this.footprint.set(views[i]!, use);
    }
  }

  keep(allocation: Allocation): void {
    if (this.#allocations.has(allocation)) return;
    this.#allocations.add(allocation);
    allocation.handles++;
  }

  keeps(allocation: Allocation): boolean {
    return this.#allocations.has(allocation);
  }

  pin(): void {
    this.#pins++;
  }

  unpin(): void {
    if (--this.#pins === 0) for (const variant of this.variants) variant.unpin();
  }

  /** Runs that are queued keep their memory as any work does. */
  release(): void {
    if (!this.#context.holders.delete(this)) return;
    for (const allocation of this.#allocations) this.#context.allocator.release(allocation);
    this.unpin();
  }
}
