export function seeded(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (count: number) => Math.floor(next() * count);
  return {
    below,
    pick: <T>(items: readonly T[]) => items[below(items.length)]!,
    floats: (length: number, low = -2, high = 2) =>
      Array.from({ length }, () => Math.fround(low + (high - low) * next())),
  };
}
