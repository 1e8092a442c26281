/** The functions on pairs of words. Each takes and gives the high word first. */
import type { ScalarArgument } from '../../ir/nodes.js';
import { helper, type Helper } from '../../language/helper.js';
import type { Routine } from '../routine.js';
import { product, quotient, remainder, squareRoot, sum } from './arithmetic.js';
import {
  comparison,
  extreme,
  fromSingle,
  fromWord,
  longToSingle,
  rounding,
  saturation,
  toLong,
  toSingle,
} from './conversions.js';
import { layout, type Layout } from './layout.js';
import type { Long } from './longs.js';

function longExtreme(layout: Layout, IS_MIN: boolean): Helper {
  return helper({ uses: { ...layout, IS_MIN } }, (c, a: Long, b: Long): Long => {
    const takesFirst = c.isLess(a, b) === c.IS_MIN;
    return [takesFirst ? a[0] : b[0], takesFirst ? a[1] : b[1]];
  });
}

/** On signed integers of 64 bits. */
export const LONGS = {
  add: (uses) => [uses.add, 'pair', 'pair'],
  sub: (uses) => [uses.sub, 'pair', 'pair'],
  product: (uses) => [uses.product, 'pair', 'pair'],
  neg: (uses) => [helper({ uses }, (c, a: Long) => c.sub([0, 0], a)), 'pair'],
  abs: (uses) => [helper({ uses }, (c, a: Long) => c.withSign(a, a[0])), 'pair'],
  min: (uses) => [longExtreme(uses, true), 'pair', 'pair'],
  max: (uses) => [longExtreme(uses, false), 'pair', 'pair'],
  lt: (uses) => [uses.isLess, 'pair', 'pair'],
  le: (uses) => [helper({ uses }, (c, a: Long, b: Long) => !c.isLess(b, a)), 'pair', 'pair'],
  eq: (uses) => [
    helper({ uses }, (c, a: Long, b: Long) => c.isZero([a[0] ^ b[0], a[1] ^ b[1]])),
    'pair',
    'pair',
  ],
  toSingle: (uses) => [longToSingle(uses), 'pair'],
  toDouble: (uses) => [helper({ uses }, (c, a: Long) => c.pack(a[0], 1075, c.withSign(a, a[0]))), 'pair'],
  fromDouble: (uses) => [toLong(uses), 'pair'],
} satisfies Record<string, Routine>;

/** On the bits of doubles. */
export const DOUBLES = {
  add: (uses) => [sum(uses), 'pair', 'pair'],
  mul: (uses) => [product(uses), 'pair', 'pair'],
  div: (uses) => [quotient(uses), 'pair', 'pair'],
  mod: (uses) => [remainder(uses), 'pair', 'pair'],
  sqrt: (uses) => [squareRoot(uses), 'pair'],
  min: (uses) => [extreme(uses, true), 'pair', 'pair'],
  max: (uses) => [extreme(uses, false), 'pair', 'pair'],
  lt: (uses) => [comparison(uses, 'lt'), 'pair', 'pair'],
  le: (uses) => [comparison(uses, 'le'), 'pair', 'pair'],
  eq: (uses) => [comparison(uses, 'eq'), 'pair', 'pair'],
  floor: (uses) => [rounding(uses, -1), 'pair'],
  ceil: (uses) => [rounding(uses, 1), 'pair'],
  trunc: (uses) => [rounding(uses, 0), 'pair'],
  toInt: (uses) => [saturation(uses, true), 'pair'],
  toIntU: (uses) => [saturation(uses, false), 'pair'],
  toSingle: (uses) => [toSingle(uses), 'pair'],
  fromSingle: (uses) => [fromSingle(uses), 'f32'],
  fromWord: (uses) => [fromWord(uses), 'i32', 'i32', 'i32'],
} satisfies Record<string, Routine>;

export type LongName = keyof typeof LONGS;
export type DoubleName = keyof typeof DOUBLES;

let shared: Layout | undefined;

/** The routine as a function of single words, and their types. */
export function flattened(routine: Routine): readonly [Helper, ScalarArgument['element'][]] {
  const [fn, ...params] = routine((shared ??= layout()));
  const PAIRS = params.filter((param) => param === 'pair').length;
  const inner = fn as Helper<(...args: (Long | number)[]) => unknown>;
  const flat = helper({ uses: { inner, PAIRS } }, ({ inner, PAIRS }, ...w: number[]) =>
    PAIRS === 0 ? inner(...w) : PAIRS === 1 ? inner([w[0]!, w[1]!]) : inner([w[0]!, w[1]!], [w[2]!, w[3]!]),
  );
  return [flat, params.flatMap((param) => (param === 'pair' ? (['i32', 'i32'] as const) : [param]))];
}
