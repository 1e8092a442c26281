/** Makes a constant vector or float in one instruction, without reading memory where Arm has a way. */
import type { Label } from '../assembler.js';
import { address, type Recipe } from '../instructions.js';
import { byteField, floatField } from './immediates.js';
import { LOAD_DATA } from './sequences.js';
import { op, type Name } from './table.js';

export function vectorRecipe(label: Label): Recipe {
  const bytes = label.data!;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const repeats = (size: number): boolean => bytes.every((byte, at) => byte === bytes[at % size]);
  const isAlone = (size: number): boolean => bytes.every((byte, at) => at < size || byte === 0);
  const floatIn = (size: number): number | undefined =>
    floatField(size === 4 ? view.getFloat32(0, true) : view.getFloat64(0, true));
  const wholeBytes = bytes.every((byte) => byte === 0 || byte === 0xff);
  const forms: readonly (readonly [
    Name,
    size: number,
    suits: boolean,
    field: (size: number) => number | undefined,
  ])[] = [
    [
      'movi_longs',
      8,
      repeats(8) && wholeBytes,
      () => bytes.reduce((bits, byte, at) => bits | (byte & (1 << at)), 0),
    ],
    ['movi_bytes', 1, repeats(1), () => bytes[0]],
    ['movi_halves', 2, repeats(2), () => byteField(view.getUint16(0, true), 2)],
    ['movi_words', 4, repeats(4), () => byteField(view.getInt32(0, true), 4)],
    ['mvni_words', 4, repeats(4), () => byteField(~view.getInt32(0, true), 4)],
    ['fmov_words', 4, repeats(4), floatIn],
    ['fmov_longs', 8, repeats(8), floatIn],
    ['fmov_immediate', 4, isAlone(4), floatIn],
    ['fmov_immediate', 8, isAlone(8), floatIn],
  ];
  for (const [name, size, suits, field] of forms) {
    const immediate = suits ? field(size) : undefined;
    if (immediate !== undefined) return { opcode: op(name), size, immediate };
  }
  return { opcode: LOAD_DATA, size: 16, operands: [address<number>(label)] };
}
