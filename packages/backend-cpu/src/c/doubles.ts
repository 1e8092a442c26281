/** Moves between one vector of `count` 32-bit lanes and the two vectors of doubles that match it. */
import { listLanes, type Prelude } from './prelude.js';
import { VectorFunctions } from './vector-functions.js';

/** The low or high word of each double, which for a comparison's result is its mask. */
export function packWords(
  prelude: Prelude,
  count: number,
  word: 0 | 1,
  [low, high]: readonly string[],
): string {
  const ints = prelude.type('i32', count);
  return `SHUFFLE(${ints}, (${ints})(${low}), (${ints})(${high}), ${listLanes(count, (lane) => 2 * lane + word)})`;
}

/** One half of the lanes, each made from a word of `low` and a word of `high`. */
export function joinWords(prelude: Prelude, count: number, half: number, low: string, high: string): string {
  const sources = listLanes(count, (word) => (word % 2) * count + (half * count) / 2 + (word >> 1));
  return `SHUFFLE(${prelude.type('i32', count)}, ${low}, ${high}, ${sources})`;
}

export function widenMask(prelude: Prelude, count: number, half: number, mask: string): string {
  return `(${prelude.type('i64', count / 2)})${joinWords(prelude, count, half, mask, mask)}`;
}

export function toDoubles(prelude: Prelude, count: number, half: number, from: 'i32' | 'f32'): string {
  const [whole, doubles] = [prelude.type(from, count), prelude.type('f64', count / 2)];
  const lanes = listLanes(count / 2, (lane) => `a[${(half * count) / 2 + lane}]`);
  return prelude.define(`widen${half}_${whole}`, () => ({
    returns: doubles,
    params: `${whole} a`,
    body: `return __builtin_convertvector((${prelude.type(from, count / 2)}){${lanes}}, ${doubles});`,
  }));
}

/** To integers this truncates and saturates, with NaN as 0. */
export function fromDoubles(prelude: Prelude, count: number, to: 'i32' | 'f32'): string {
  const [whole, half] = [prelude.type(to, count), prelude.type(to, count / 2)];
  const doubles = new VectorFunctions(prelude, 'f64', count / 2);
  const { type, bits } = doubles;
  const bound = (value: string): string => `(${type}){${listLanes(count / 2, () => value)}}`;
  const convert = (name: string): string => {
    if (to === 'f32') return `__builtin_convertvector(${name}, ${half})`;
    const raised = `${doubles.pick('max')}((${type})((${bits})${name} & (${name} == ${name})), ${bound('-2147483648.0')})`;
    return `__builtin_convertvector(${doubles.pick('min')}(${raised}, ${bound('2147483647.0')}), ${half})`;
  };
  const lanes = listLanes(count, (lane) => (lane < count / 2 ? `x[${lane}]` : `y[${lane - count / 2}]`));
  return prelude.define(`narrow_${whole}`, () => ({
    returns: whole,
    params: `${type} a, ${type} b`,
    body: `${half} x = ${convert('a')}, y = ${convert('b')}; return (${whole}){${lanes}};`,
  }));
}
