/** The proof's kernel and its right answers. The helpers are compiled, and also run as JavaScript. */
import { f32, f64, i32, input, kernel, output, u8, type Kernel } from '@lanewise/core';
import { mistakeIn } from '@lanewise/runtime/kit';
import type { Task } from './messages.js';

/** Several items at every width, and then part of a vector. */
export const THREADS = 1003;
/** The elements past each buffer's end, which the idle lanes of the last vector must leave alone. */
const MARGIN = 21;
const UNTOUCHED = 77;
const OPERANDS = [0, 1, -1, 7, -33, 65_537, -123_456_789, 2_147_483_647, -2_147_483_648];

const integers = (a: number, b: number): number => {
  let hash = (Math.imul(a, b) + (a < b ? a >> b : a >>> 7)) | 0;
  // Lanes leave this loop at different passes.
  for (let pass = a & 3; pass > 0; pass--) hash = (hash << 5) ^ Math.max(hash, b);
  return hash ^ ((b >> 1) % 7);
};

/** Each step is exact for the halves that it is given, so fusing changes nothing. */
const floats = (x: number): number => x * x + x / 4 + Math.sqrt(x * x) - Math.floor(x);

export function question(): Kernel {
  const args = {
    operands: input(i32),
    hashes: output(i32),
    sums: output(f32),
    doubles: output(f64),
    bytes: output(u8),
    totals: output(i32),
  };
  return kernel(
    { name: 'proof', args, uses: { integers, floats } },
    ({ operands, hashes, sums, doubles, bytes, totals }, c) => {
      const i = c.globalId.x;
      const a = operands[i]!;
      const b = operands[(a ^ i) & 255]!;
      hashes[i] = c.integers(a, b);
      if (a < b) sums[i] = c.floats(c.f32(b & 15) + 0.5);
      doubles[i] = doubles[i]! * a;
      bytes[i] = a ^ b;
      c.atomicAdd(totals, b & 3, a & 255);
    },
  );
}

type Buffers = Record<string, Int32Array | Float32Array | Float64Array | Uint8Array>;

/** In the order of the arguments, and named for what a mistake in each would show. */
function buffers(isAfterLaunch: boolean): Buffers {
  const size = THREADS + MARGIN;
  const operands = Int32Array.from({ length: size }, (_, i) => OPERANDS[(i + (i >> 4)) % OPERANDS.length]!);
  const [hashes, sums, doubles, bytes, totals] = [
    new Int32Array(size).fill(UNTOUCHED),
    new Float32Array(size).fill(UNTOUCHED),
    new Float64Array(size).fill(UNTOUCHED),
    new Uint8Array(size).fill(UNTOUCHED),
    new Int32Array(4 + MARGIN),
  ];
  for (let i = 0; isAfterLaunch && i < THREADS; i++) {
    const a = operands[i]!;
    const b = operands[(a ^ i) & 255]!;
    hashes[i] = integers(a, b);
    if (a < b) sums[i] = floats((b & 15) + 0.5);
    doubles[i]! *= a;
    bytes[i] = a ^ b;
    totals[b & 3]! += a & 255;
  }
  return { inputs: operands, integers: hashes, floats: sums, doubles, bytes, atomics: totals };
}

export function startingBuffers(): Task['buffers'] {
  return Object.values(buffers(false)).map(({ buffer, length }) => ({
    bytes: Array.from(new Uint8Array(buffer)),
    length: length - MARGIN,
  }));
}

/** Words for what is wrong in the bytes of the buffers after each launch. */
export function mistakesIn(runs: readonly (readonly number[][])[]): string[] {
  return Object.entries(buffers(true)).flatMap(([area, right], index) => {
    const expected = Array.from(right);
    const mistakes = runs.map((run) => {
      const found = right.slice().fill(0);
      new Uint8Array(found.buffer).set(run[index]!);
      return mistakeIn({ area, found, expected });
    });
    return mistakes.find(Boolean) ?? [];
  });
}
