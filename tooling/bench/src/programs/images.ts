import { seeded } from '../inputs.js';

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** Interleaved bytes with gradients, hard edges and grain. */
export function photo(seed: number, width: number, height: number, channels: number): Uint8Array {
  const random = seeded(seed);
  const bytes = new Uint8Array(width * height * channels);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      for (let c = 0; c < channels; c++)
        bytes[i++] = ((((x + 2 * y) >> 2) + 50 * c) % 160) + ((x ^ y) & 32) + 60 * random();
    }
  }
  return bytes;
}
