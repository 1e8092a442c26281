/** Random functions of bigints. Each operation stands between « and », so that a plain run can watch its value. */
import type { Random } from '../random.js';

/** The function's parameters: two u64, two i64, an i32 and an f32. */
export const PARAMETERS = 'u, v, s, t, n, x';

const EDGES = [0, 1, 7, 16, 31, 32, 33, 52, 53, 54, 62, 63, 64];
const OPERATORS = ['+', '-', '*', '&', '|', '^'];
const RELATIONS = ['<', '<=', '>', '>=', '==', '!='];

/** Below 2⁶⁴, and often near a power of two or made of words that are. */
export function randomWords(random: Random): bigint {
  const word = (): bigint => BigInt(random.pick([0, 1, -1, -2, 2 ** 31, 2 ** 31 - 1, random.word()]) >>> 0);
  const any = (): bigint => (BigInt(random.word() >>> 0) << 32n) | BigInt(random.word() >>> 0);
  const value = random.choose<bigint>(
    [3, () => BigInt(random.between(0, 40))],
    [2, () => (1n << BigInt(random.pick(EDGES))) + BigInt(random.between(-2, 2))],
    [2, () => (word() << 32n) | word()],
    [3, () => any() >> BigInt(random.between(0, 63))],
    [2, any],
    [1, () => BigInt(-random.between(1, 40))],
  );
  return BigInt.asUintN(64, value);
}

export function randomBody(random: Random): string {
  const variables = ['u', 'v', 's', 't'];
  const constant = (): string => `(${random.chance(0.2) ? '-' : ''}${randomWords(random)}n)`;
  const count = (depth: number): string =>
    random.choose(
      [4, () => `${random.pick([...EDGES, 96, 127, 160, 200, random.between(-70, 70)])}n`],
      [2, () => `(${big(depth)} & 63n)`],
      [1, () => `(${big(depth)} % 200n)`],
      [1, () => 'BigInt(n % 70)'],
    );
  const number = (depth: number): string =>
    random.choose(
      [3, () => random.pick(['n', 'x', '(n >>> 0)', '(n & 255)', '(n * 4097)', '(n + 1)', 'Math.floor(x)'])],
      [1, () => random.pick(['0', '-1', '2.5', '2 ** 63', '2 ** 64', '1e30', 'NaN', 'Infinity', '(n / 2)'])],
      [1, () => `(Math.floor(x) * 2 ** ${random.pick(EDGES)})`],
      [3, () => `Number(${big(depth)})`],
    );
  const test = (depth: number): string =>
    random.choose(
      [4, () => `${big(depth)} ${random.pick([...RELATIONS, '===', '!=='])} ${big(depth)}`],
      [2, () => random.shuffled([big(depth), number(depth)]).join(` ${random.pick(RELATIONS)} `)],
      [1, () => `${random.pick(['', '!'])}${big(depth)}`],
    );
  const big = (depth: number): string => {
    if (depth <= 0) return random.chance(0.75) ? random.pick(variables) : constant();
    const next = (): string => big(depth - random.between(1, 2));
    const text = random.choose(
      [8, () => `${next()} ${random.pick(OPERATORS)} ${next()}`],
      [4, () => `${next()} ${random.pick(['/', '%'])} ${next()}`],
      [4, () => `${next()} ${random.pick(['<<', '>>'])} ${count(depth - 2)}`],
      [1, () => `${next()} ** ${random.pick(['0n', '2n', '3n', '11n', `(${next()} % 9n)`])}`],
      [1, () => `${random.pick([2, 3, 10])}n ** (${next()} & 63n)`],
      [2, () => `${random.pick(['-', '~'])}${next()}`],
      [
        3,
        () =>
          `BigInt.as${random.pick(['Int', 'Uint'])}N(${random.pick([...EDGES, 64, 64, 100, 128])}, ${next()})`,
      ],
      [2, () => `${next()} ${random.pick(['& 0xffffffffffffffffn', '% 2n ** 64n', '& (2n ** 128n - 1n)'])}`],
      [2, () => `BigInt(${number(depth - 1)})`],
      [2, () => `${test(depth - 1)} ? ${next()} : ${next()}`],
      [1, () => `[${next()}, ${next()}][n & 1]`],
      [1, () => `[${constant()}, ${constant()}][n & 3] ?? ${next()}`],
      [1, () => `${next()} ${random.pick(['||', '&&'])} ${next()}`],
    );
    return `«${text}»`;
  };
  const statement = (depth: number): string => {
    const target = random.pick(variables);
    const block = (): string => `{ ${random.several(1, 2, () => statement(depth - 1)).join(' ')} }`;
    return random.choose(
      [4, () => `${target} = ${big(2)};`],
      [2, () => `«${target} ${random.pick(OPERATORS)}= ${big(1)}»;`],
      [1, () => `${target}${random.pick(['++', '--'])}; «${target}»;`],
      [depth > 0 && 2, () => `if (${test(1)}) ${block()} else ${block()}`],
      [depth > 0 && 2, () => `for (let i = 0; i < (n & 3); i++) ${block()}`],
      [depth > 0 && 1, () => `for (let i = v & 3n; i > 0n; i--) ${block()}`],
    );
  };
  return `${random.several(0, 2, () => statement(2)).join(' ')} return ${big(3)};`;
}
