import { f32, i32, i64, input, kernel, output, u32, u64, u8, type NumberType } from '@lanewise/core';
import { ELEMENT_TYPES, isBigIntType, NUMBER_TYPES } from '@lanewise/core/compiler';
import { expect, test } from 'vitest';
import { scattered } from '../cases/case.js';
import { ELEMENT_CASES } from '../cases/elements.js';
import { testCases } from '../run-cases.js';
import type { Subject } from '../subject.js';
import { testBigInts } from './bigints.js';
import { contentsOf, failure } from './expectations.js';

const EDGES = [NaN, Infinity, -Infinity, -0, -0.5, 0.49999997, 0.5, 1.5, 2.5, 253.5, 254.5, 255.5, 2 ** 32];
const FRACTIONS = Float32Array.of(...EDGES, ...scattered(64, -100, 1200).map((quarters) => quarters / 4));
const WORDS = Uint32Array.from(scattered(FRACTIONS.length, 0, 600), (word, i) =>
  i % 9 === 0 ? ~word : word,
);

type Elements = Record<number, number>;

/** Plain JavaScript, and a kernel's helper too. */
function storeRows(out: Elements, fraction: number, word: number, i: number): void {
  out[7 * i] = fraction;
  out[7 * i + 1] = word;
  out[7 * i + 2] = (word | 0) - 200;
  out[7 * i + 3] = word / 2;
  out[7 * i + 4] = word * 2 ** 32;
  out[7 * i + 5] = i % 2 === 0 ? 2.5 : 300;
  out[7 * i + 6] = 200;
  out[7 * i + 6]! += i;
}

const storeBytes = kernel(
  {
    name: 'store bytes',
    args: { x: input(f32), words: input(u32), a: output(u8), b: output(u8) },
    uses: { storeRows },
  },
  ({ x, words, a, b }, { globalId: { x: i }, storeRows }) => {
    storeRows(a, x[i]!, words[i]!, i);
    storeRows(b, x[i]!, words[i]!, i);
  },
);

export function testElements(subject: Subject): void {
  testCases(subject, ELEMENT_CASES);
  testBigInts(subject);

  test('stores clamp and round in just those buffers that were made from a Uint8ClampedArray', async () => {
    const device = await subject.shared();
    const inputs = { x: device.upload(FRACTIONS), words: device.upload(WORDS) };
    const [plain, clamped] = [Uint8Array, Uint8ClampedArray];
    for (const classes of [
      [clamped, plain],
      [plain, plain],
      [plain, clamped],
      [clamped, clamped],
    ]) {
      const arrays = classes.map((Bytes) => new Bytes(7 * FRACTIONS.length + 1));
      const [a, b] = arrays.map((array) => device.upload(array).subarray(1));
      device.launch(storeBytes, { ...inputs, a: a!, b: b! }, { threads: [FRACTIONS.length] });
      const expected = arrays.map((array) => array.subarray(1));
      for (const out of expected) FRACTIONS.forEach((x, i) => storeRows(out, x, WORDS[i]!, i));
      expect([await contentsOf(a!), await contentsOf(b!)]).toEqual(expected.map((array) => [...array]));
    }
  });

  test.for(ELEMENT_TYPES)('a long buffer of %s travels whole, by every way', async (name, { skip }) => {
    const type = NUMBER_TYPES[name] as NumberType;
    const device = await subject.sharedWith(skip, type);
    const numbers = scattered(20_011, 0, 127);
    const data = await device.upload(isBigIntType(name) ? numbers.map(BigInt) : numbers, type).read();
    const [first, second] = [device.upload(data, type), device.alloc(type, data.length)];
    device.write(second, await first.read(data.slice().reverse()));
    expect([await contentsOf(first), await contentsOf(second)]).toEqual([numbers, numbers]);
    expect(await second.peek(({ length }) => length)).toBe(numbers.length);
  });

  const wide: readonly (readonly [NumberType<'i64' | 'u64'>, bigint, bigint])[] = [
    [i64, -0x0102030405060708n, 2n ** 63n],
    [u64, 0xf1f2f3f4f5f6f7f8n, -1n],
  ];
  for (const [type, value, unfit] of wide) {
    test(`${type.name} is filled, copied, written, read and viewed as words`, async ({ skip }) => {
      const device = await subject.sharedWith(skip, type);
      const buffer = device.upload([1n, 2n, 3n, 4n, 5n, 6n, 7n], type);
      device.fill(buffer.subarray(1, 3), value);
      device.copy(buffer.subarray(2, 4), buffer.subarray(5));
      device.write(buffer, [8n, 9n], { shape: [2], strides: [4] });
      expect([...(await buffer.read())]).toEqual([8n, value, value, 4n, 9n, value, 4n]);
      expect([...(await device.read(buffer, { layout: { shape: [2], strides: [3], offset: 1 } }))]).toEqual([
        value,
        9n,
      ]);
      expect(await buffer.subarray(1, 4).peek((data) => [...data])).toEqual([value, value, 4n]);
      expect(await contentsOf(buffer.subarray(0, 1).view(i32))).toEqual([8, 0]);
      expect(device.upload(await buffer.read())).toMatchObject({ type, length: 7, byteLength: 56 });
      for (const wrong of [unfit, 1])
        expect(() => device.fill(buffer, wrong)).toThrow(failure('invalid-argument', 'a bigint from'));
    });
  }
}
