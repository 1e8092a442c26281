/** Gives addresses to what a launch needs. Each area has one of its ends at pages that are never mapped. */

export const PAGE = 4096;

/** As in `serve.c`. No address in it fits 32 bits. */
const ARENA = 2 ** 37;
const SLOTS = 1024;
const SLOT_BYTES = 2 ** 36 / SLOTS;
const GAP = 16 * PAGE;

/** The other end of an area has at least this many bytes that must not change. */
const MARGIN = 128;
const MARGIN_BYTE = 0xdb;

export type GuardedEnd = 'start' | 'end';

export interface Area {
  readonly name: string;
  /** `data` goes to the runner and comes back, `code` only goes there, and `junk` is made there. A `stack` is data with no margin. */
  readonly kind: 'data' | 'stack' | 'code' | 'junk';
  /** The address and size of its contents. */
  readonly address: number;
  readonly bytes: number;
  readonly contents: Uint8Array | undefined;
  /** With the margin: multiples of 8. */
  readonly outerAddress: number;
  readonly outerBytes: number;
}

export class Layout {
  readonly areas: Area[] = [];

  add(name: string, kind: Area['kind'], from: Uint8Array | number, guarded: GuardedEnd): Area {
    const [contents, bytes] = typeof from === 'number' ? [undefined, from] : [from, from.length];
    const outerBytes = 8 * Math.ceil(bytes / 8) + (kind === 'data' ? MARGIN : 0);
    if (this.areas.length === SLOTS || outerBytes > SLOT_BYTES / 2 - GAP)
      throw new Error(`The runner has no room for ${name}.`);
    const middle = ARENA + (this.areas.length + 0.5) * SLOT_BYTES;
    const [address, outerAddress] =
      guarded === 'start' ? [middle + GAP, middle + GAP] : [middle - bytes, middle - outerBytes];
    const area = { name, kind, address, bytes, contents, outerAddress, outerBytes };
    this.areas.push(area);
    return area;
  }

  describe(address: bigint): string {
    const area = this.areas[Math.floor((Number(address) - ARENA) / SLOT_BYTES)];
    if (!area) return `address 0x${address.toString(16)}`;
    const offset = Number(address) - area.address;
    const hex = `${offset < 0 ? '-' : ''}0x${Math.abs(offset).toString(16)}`;
    return `byte ${hex} of ${area.name} (0x${area.bytes.toString(16)} bytes)`;
  }
}

export function pack({ contents, address, outerAddress }: Area, outer: Uint8Array): void {
  outer.fill(MARGIN_BYTE).set(contents!, address - outerAddress);
}

/** Copies the contents back, and gives the first address in the margin that has changed. */
export function unpack(
  { contents, address, outerAddress, bytes }: Area,
  outer: Uint8Array,
): number | undefined {
  const start = address - outerAddress;
  contents!.set(outer.subarray(start, start + bytes));
  const [from, to] = start > 0 ? [0, start] : [bytes, outer.length];
  for (let at = from; at < to; at++) if (outer[at] !== MARGIN_BYTE) return outerAddress + at;
  return undefined;
}
