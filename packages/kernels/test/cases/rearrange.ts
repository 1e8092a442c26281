import { bf16, f16, f32, f64, i16, i32, i64, i8, u16, u32, u64, u8, type NumberType } from '@lanewise/core';
import { sort, transpose } from '@lanewise/kernels';
import { expect, test } from 'vitest';
import { coordinatesOf, dirty, expectClose, indexOf, put, seeded, sizeOf, type Target } from './target.js';

/** As f64, neighbours among these differ only in their low words. */
const CLOSE = [0.1, 0.1 + 2 ** -50, 0.1 + 2 ** -25, 2 ** -1074].flatMap((value) => [value, -value]);

function ascending(a: number, b: number) {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
  return a === b ? Number(Object.is(b, -0)) - Number(Object.is(a, -0)) : a - b;
}

export function rearrangeCases({ device, everyForm, large, floats }: Target) {
  const random = seeded(3);

  async function checkTranspose(shape: number[], axes: number[], type: NumberType = f32) {
    const x = Array.from({ length: sizeOf(shape) }, (_, i) =>
      type === u8 ? i % 251 : type === f64 ? i + 0.1 : i,
    );
    const outShape = axes.map((axis) => shape[axis]);
    const expected = x.map((_, i) => {
      const at = coordinatesOf(i, outShape);
      return x[
        indexOf(
          shape.map((_, axis) => at[axes.indexOf(axis)]),
          shape,
        )
      ];
    });
    const out = dirty(device, x.length, type);
    transpose(device, put(device, x, type), out, { shape, axes });
    await expectClose(out, expected, 0, [shape, axes]);
  }

  test('transpose permutes any axes', async () => {
    await checkTranspose([], []);
    await checkTranspose([3, 0], [1, 0]);
    await checkTranspose([2, 35, 17], [0, 2, 1]);
    if (large) await checkTranspose([2, 67, 131], [0, 2, 1]);
    await checkTranspose([19, 33], [1, 0], u8);
    for (const shape of [[3, 9], large ? [67, 131] : [17, 35]])
      await checkTranspose(shape, [1, 0], floats.at(-1));
    await checkTranspose([2, 3, 2, 3, 2], [4, 2, 0, 3, 1]);
    for (let count = 0; count < (large ? 25 : 4); count++) {
      const shape = Array.from({ length: 1 + random.below(4) }, () =>
        random.pick(large ? [1, 2, 5, 9, 18] : [1, 2, 5]),
      );
      const order = random.values(shape.length);
      await checkTranspose(
        shape,
        [...shape.keys()].toSorted((a, b) => order[a] - order[b]),
      );
    }
  });

  test.each([
    [1, i8],
    [2, u16],
    [2, i16],
    [2, f16],
    [2, bf16],
    [8, i64],
    [8, u64],
  ] as const)('transpose keeps all the bits of %i bytes (%#)', async (size, type) => {
    for (const [rows, columns] of [[3, 7], large ? [67, 131] : [17, 35]]) {
      // Many of these are NaNs, whose payloads differ.
      const bytes = Array.from({ length: rows * columns * size }, () =>
        random.pick([0x7f, 0xff, random.below(256)]),
      );
      const out = dirty(device, bytes.length, u8);
      using x = put(device, bytes, u8).view(type);
      using transposed = out.view(type);
      transpose(device, x, transposed, { shape: [rows, columns] });
      const expected = bytes.map((_, i) => {
        const [column, row, byte] = coordinatesOf(i, [columns, rows, size]);
        return bytes[indexOf([row, column, byte], [rows, columns, size])];
      });
      await expectClose(out, expected, 0, [type.name, rows]);
    }
  });

  test.each([
    ['i64', BigInt64Array],
    ['u64', BigUint64Array],
  ] as const)('sort takes keys and values of %s', async (_, Wide) => {
    const halves = [0, 1, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
    const words = Uint32Array.from({ length: large ? 20_022 : 74 }, () =>
      random.pick([...halves, random.below(2 ** 32)]),
    );
    const keys = new Wide(words.buffer);
    for (const descending of [false, true]) {
      using source = device.upload(keys);
      using values = device.upload(Wide.from(keys.keys(), (i) => BigInt(i) << 30n));
      sort(device, source, source, { values, sortedValues: values, descending });
      const order = [...keys.keys()].toSorted((a, b) => Number(keys[a] - keys[b]) * (descending ? -1 : 1));
      expect(Array.from(await source.read())).toEqual(order.map((i) => keys[i]));
      expect(Array.from(await values.read())).toEqual(order.map((i) => BigInt(i) << 30n));
    }
  });

  test.each([...floats, i32, u32].map((type) => [type.name, type] as const))(
    'sort of %s keys is stable both ways',
    async (_, type) => {
      const special = floats.includes(type)
        ? [NaN, 0, -0, Infinity, -Infinity, 2 ** -140, ...CLOSE.map(type)]
        : [0, type(-Infinity), type(Infinity)];
      for (const length of large ? [0, 1, 37, 20_011] : [0, 1, floats.includes(type) ? 1001 : 37]) {
        const keys = random.values(length, type).map((key) => (random.below(4) ? key : random.pick(special)));
        const descending = length % 2 === 1 && type !== u32 && length !== 37;
        const order = [...keys.keys()].toSorted(
          (a, b) => ascending(keys[a], keys[b]) * (descending ? -1 : 1),
        );
        const [source, values] = [put(device, keys, type), put(device, [...keys.keys()], i32)];
        const sorted = dirty(device, length, type);
        sort(device, source, sorted, { values, sortedValues: values, descending });
        expect(Array.from(await values.read())).toEqual(order);
        expect(Array.from(await sorted.read())).toEqual(order.map((i) => keys[i]));
        if (!floats.includes(type) && !(everyForm && large)) continue;
        const expected = (await source.read()).toSorted();
        sort(device, source, source);
        expect(await source.read()).toEqual(expected);
      }
    },
  );

  test('a NaN of either sign sorts last and keeps its bits', async () => {
    const bits = put(device, [0xffc00001, 0x7f800000, 0x7fc00002, 0xff800000], u32);
    using keys = bits.view(f32);
    sort(device, keys, keys);
    expect(Array.from(await bits.read())).toEqual([0xff800000, 0x7f800000, 0xffc00001, 0x7fc00002]);
  });

  if (floats.includes(f64)) {
    test('a NaN of f64 sorts last, even if only its low word tells it from an infinity', async () => {
      const [nan, negativeNan, infinity, least] = [
        [1, 0x7ff00000],
        [2 ** 31, 0xfff00000],
        [0, 0x7ff00000],
        [0, 0xfff00000],
      ];
      const bits = put(device, [nan, infinity, negativeNan, least].flat(), u32);
      using keys = bits.view(f64);
      sort(device, keys, keys);
      expect(Array.from(await bits.read())).toEqual([least, infinity, nan, negativeNan].flat());
    });

    test('values of f64 go with keys of either width', async () => {
      for (const type of floats) {
        const [keys, values] = [random.values(71, type), random.values(71, f64)];
        const [source, sortedValues] = [put(device, keys, type), dirty(device, 71, f64)];
        sort(device, source, source, { values: put(device, values, f64), sortedValues });
        const order = [...keys.keys()].toSorted((a, b) => keys[a] - keys[b]);
        expect(Array.from(await sortedValues.read())).toEqual(order.map((i) => values[i]));
      }
    });
  }
}
