import { FIRST_ADDRESS } from '../limits.js';
import { MAX_PAGES, PAGE_BYTES } from './kernel-abi.js';
import { webAssembly, type WasmMemory } from './web-assembly.js';

const FIRST_PAGES = FIRST_ADDRESS / PAGE_BYTES;

/** 256 MiB. */
const LEAST_MAXIMUM = 2 ** 12;

/** A phone may refuse to set all of the address space aside. */
export function createMemory(shared: boolean, maximum = MAX_PAGES): WasmMemory {
  try {
    return new (webAssembly().Memory)({ initial: FIRST_PAGES, maximum, shared });
  } catch (error) {
    if (maximum <= LEAST_MAXIMUM) throw error;
    return createMemory(shared, maximum / 2);
  }
}

export function bytesAt(memory: WasmMemory, address: number, length: number): Uint8Array {
  return new Uint8Array(memory.buffer, address, length);
}
