import { expect, test } from 'vitest';
import { seeded } from '../../test/mock-backend.js';
import { ALIGNMENT, type Slice } from './slice.js';
import { SlicedPool } from './sliced-pool.js';

function openPool() {
  const blocks = new Set<unknown>();
  const storage = {
    allocatesZeros: true,
    allocate: (bytes: number) => [...blocks.add({ bytes })].at(-1),
    release: ({ memory }: { memory: unknown }) => void blocks.delete(memory),
  };
  const pool = new SlicedPool(storage, 2 ** 24);
  return { pool, blocks, take: (size: number) => pool.reuse(size) ?? pool.grow(size, false)! };
}

test('live slices never overlap, and every page comes back whole', () => {
  const random = seeded(5);
  const { pool, blocks, take } = openPool();
  const live: Slice[] = [];
  for (let step = 0; step < 5000; step++) {
    if (random(100) < live.length / 2) pool.release(live.splice(random(live.length), 1)[0]!);
    const size = ALIGNMENT * (1 + random(2 ** random(13)));
    const slice = take(size);
    const clash = live.some(
      (other) =>
        other.memory === slice.memory &&
        other.offset < slice.offset + size &&
        slice.offset < other.offset + other.size,
    );
    expect([slice.size, clash, slice.offset + size <= (slice.memory as { bytes: number }).bytes]).toEqual([
      size,
      false,
      true,
    ]);
    live.push(slice);
    if (step % 500 === 0) pool.trim(false);
  }
  for (const slice of live) pool.release(slice);
  pool.trim(false);
  expect(blocks.size).toBe(0);
});

test('an allocation looks at no more slices among 100,000 than among 100', () => {
  const [few, many] = [100, 100_000].map((count) => {
    const { pool, take } = openPool();
    const slices = Array.from({ length: 2 * count }, () => take(16 * ALIGNMENT));
    // The holes are in the request's size class, and just too small for it.
    const holes = slices.filter((_, i) => i % 2 === 0);
    for (const hole of holes) pool.release(hole);
    const seen = new Set<Slice>();
    for (const hole of holes)
      Object.defineProperty(hole, 'size', { get: () => seen.add(hole) && 16 * ALIGNMENT });
    pool.release(take(17 * ALIGNMENT));
    return seen.size;
  });
  expect(few).toBeGreaterThan(0);
  expect(many).toBe(few);
});
