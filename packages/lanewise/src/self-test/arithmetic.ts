/** The helpers here are compiled for the device, and also run as JavaScript to give the right answers. */
import { f32, i32, input, kernel, output, u8, type Kernel } from '@lanewise/core';
import type { Device } from '@lanewise/runtime';
import type { Answers } from '@lanewise/runtime/kit';

/** Each meets each, and the last group of threads is a partial one. */
const OPERANDS = [0, 1, -1, 7, -33, 65_537, -123_456_789, 2_147_483_647, -2_147_483_648];
/** Several times what WGSL allows a quotient and a root together. */
const FLOAT_TOLERANCE = 1e-5;

/** One hash of many operations compiles faster than a store for each. */
const integers = (a: number, b: number): number => {
  let hash = a < b ? a : ~b;
  const mix = (value: number): number => (hash = (Math.imul(hash, 31) + value) | 0);
  mix(Math.imul(a, b));
  mix(((a >> 1) / (b | 1)) | 0);
  mix((a >> 1) % (b | 1));
  mix(a << b);
  mix(a >> b);
  mix(a >>> b);
  return mix(Math.clz32(a ^ b));
};

/** It needs the high word of a product. A wide quotient would cost more to compile than all the rest. */
const wide = (a: number, b: number): number => Math.max(a * (b >> 12), b) | 0;

/** The terms are positive and of like size, so none cancels or hides another. */
const floats = (x: number, y: number): number => x * y + x / y + Math.sqrt(x) + Math.floor(y);

const arithmetic = (): Kernel =>
  kernel(
    {
      name: 'self-test of arithmetic',
      args: {
        a: input(i32),
        b: input(i32),
        hashes: output(i32),
        lowWords: output(i32),
        sums: output(f32),
        bytes: output(u8),
      },
      uses: { integers, wide, floats },
    },
    (args, { globalId: { x: i }, f32, integers, wide, floats }) => {
      const [a, b] = [args.a[i]!, args.b[i]!];
      args.hashes[i] = integers(a, b);
      args.lowWords[i] = wide(a, b);
      args.sums[i] = floats(f32(a & 15) + 0.5, f32(b & 15) + 0.25);
      args.bytes[i] = a - b;
    },
  );

export async function testArithmetic(device: Device): Promise<Answers[]> {
  const forEachPair = (answer: (a: number, b: number) => number): number[] =>
    OPERANDS.flatMap((a) => OPERANDS.map((b) => answer(a, b)));
  const threads = OPERANDS.length * OPERANDS.length;
  const args = {
    a: device.upload(Int32Array.from(forEachPair((a) => a))),
    b: device.upload(Int32Array.from(forEachPair((_, b) => b))),
    hashes: device.alloc(i32, threads),
    lowWords: device.alloc(i32, threads),
    sums: device.alloc(f32, threads),
    bytes: device.alloc(u8, threads),
  };
  device.launch(arithmetic(), args, { threads: [threads] });
  const found = await device.readAll([args.hashes, args.lowWords, args.sums, args.bytes]);
  return [
    { area: 'integers', found: found[0], expected: forEachPair(integers) },
    { area: 'wide whole numbers', found: found[1], expected: forEachPair(wide) },
    {
      area: 'floats',
      found: found[2],
      expected: forEachPair((a, b) => floats((a & 15) + 0.5, (b & 15) + 0.25)),
      tolerance: FLOAT_TOLERANCE,
    },
    { area: 'bytes', found: found[3], expected: forEachPair((a, b) => (a - b) & 255) },
  ];
}
