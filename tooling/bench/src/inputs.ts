/** A seeded source of numbers in [0, 1), so that every run and every peer sees the same data. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

export function uniform(seed: number, length: number, low: number, high: number): Float32Array {
  const random = seeded(seed);
  const values = new Float32Array(length);
  for (let i = 0; i < length; i++) values[i] = low + (high - low) * random();
  return values;
}

/** Whole numbers from `low` to `high`. Their f32 sums are exact in any order, so a check can be exact too. */
export function wholeNumbers(seed: number, length: number, low: number, high: number): Float32Array {
  const random = seeded(seed);
  return new Float32Array(length).map(() => low + Math.floor((high - low + 1) * random()));
}
