import { FIRST_ADDRESS } from '../limits.js';
import { MAX_PAGES, PAGE_BYTES } from './kernel-abi.js';

const ALIGNMENT = 256;
const ADDRESS_SPACE = MAX_PAGES * PAGE_BYTES;

/** Buffers leave this free, so that a full device can still take commands and kernels. */
const RESERVE_BYTES = 2 ** 26;

export const BUFFER_SPACE = ADDRESS_SPACE - RESERVE_BYTES - FIRST_ADDRESS;

/** Each growth interrupts every worker. */
const GROWTH_BYTES = 2 ** 22;

interface Gap {
  start: number;
  end: number;
}

/** Deals out the addresses of a memory, lowest first. The runtime's pools keep the number of blocks small. */
export class Heap {
  /** In order of address, and never touching. */
  readonly #gaps: Gap[] = [{ start: FIRST_ADDRESS, end: ADDRESS_SPACE }];
  readonly #sizes = new Map<number, number>();
  readonly #grow: (pages: number) => boolean;
  #committed = FIRST_ADDRESS;

  /** `grow` adds pages to the memory, and says whether it could. */
  constructor(grow: (pages: number) => boolean) {
    this.#grow = grow;
  }

  allocate(bytes: number, use: 'buffer' | 'engine'): number | undefined {
    const size = Math.ceil(Math.max(bytes, 1) / ALIGNMENT) * ALIGNMENT;
    const ceiling = use === 'buffer' ? ADDRESS_SPACE - RESERVE_BYTES : ADDRESS_SPACE;
    const index = this.#gaps.findIndex(({ start, end }) => start + size <= Math.min(end, ceiling));
    const gap = this.#gaps[index];
    if (!gap || !this.#commit(gap.start + size)) return undefined;
    const address = gap.start;
    gap.start += size;
    if (gap.start === gap.end) this.#gaps.splice(index, 1);
    this.#sizes.set(address, size);
    return address;
  }

  free(address: number): void {
    const gap = { start: address, end: address + this.#sizes.get(address)! };
    this.#sizes.delete(address);
    const gaps = this.#gaps;
    const index = gaps.findLastIndex(({ start }) => start < address) + 1;
    if (gaps[index]?.start === gap.end) gap.end = gaps.splice(index, 1)[0]!.end;
    if (gaps[index - 1]?.end === gap.start) gaps[index - 1]!.end = gap.end;
    else gaps.splice(index, 0, gap);
  }

  #commit(end: number): boolean {
    if (end <= this.#committed) return true;
    const wanted = Math.ceil(end / GROWTH_BYTES) * GROWTH_BYTES;
    if (!this.#grow((wanted - this.#committed) / PAGE_BYTES)) return false;
    this.#committed = wanted;
    return true;
  }
}
