import { expect, test } from 'vitest';
import { BUFFER_SPACE, Heap } from './heap.js';
import { FIRST_ADDRESS } from '../limits.js';
import { PAGE_BYTES } from './kernel-abi.js';

test('random blocks never overlap, lie in grown memory, and join up again when all are freed', () => {
  let end = FIRST_ADDRESS;
  const heap = new Heap((pages) => (end += pages * PAGE_BYTES) <= 2 ** 32);
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48_271) % 0x7fffffff) % limit;
  const live: { address: number; bytes: number }[] = [];
  for (let step = 0; step < 3000; step++) {
    if (live.length > 0 && below(5) < 2) heap.free(live.splice(below(live.length), 1)[0]!.address);
    const bytes = 1 + below(2 ** below(29));
    const address = heap.allocate(bytes, 'buffer');
    if (address === undefined) continue;
    expect(address % 256).toBe(0);
    expect(address >= FIRST_ADDRESS && address + bytes <= end).toBe(true);
    expect(
      live.filter((other) => other.address < address + bytes && address < other.address + other.bytes),
    ).toEqual([]);
    live.push({ address, bytes });
  }
  for (const { address } of live) heap.free(address);
  expect(heap.allocate(BUFFER_SPACE, 'buffer')).toBe(FIRST_ADDRESS);
});

test('a heap that is full of buffers still has room for the engine', () => {
  const heap = new Heap(() => true);
  heap.allocate(BUFFER_SPACE, 'buffer');
  expect(heap.allocate(1, 'buffer')).toBeUndefined();
  expect(heap.allocate(1, 'engine')).toBe(FIRST_ADDRESS + BUFFER_SPACE);
});

test('a memory that will not grow loses no addresses', () => {
  const heap = new Heap((pages) => pages <= 64);
  expect(heap.allocate(2 ** 30, 'buffer')).toBeUndefined();
  expect(heap.allocate(8, 'buffer')).toBe(FIRST_ADDRESS);
});
