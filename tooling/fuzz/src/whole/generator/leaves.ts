/** Whole numbers with no operands. */
import { MAX_SPARE, MAX_THREADS, recent, wholeVariables, type ArrayName, type Scope } from './scope.js';
import { constant, isWithin, term, upTo, type Range, type Term } from './terms.js';

export const ROUNDINGS = ['floor', 'floor', 'ceil', 'round', 'trunc'] as const;

const SMALL = [1, 2, 2, 3, 4, 5, 7, 8, 10, 16, 31, 100, 255, 256, 1000];
const MIDDLING = [4097, 46341, 65521, 65536, 1000003, 2 ** 24, 2 ** 24 + 1, 100000007, 2 ** 30];
const LARGE = [2 ** 31 - 1, 2 ** 31, 3000000019, 2 ** 32 - 1, 2 ** 32, 2 ** 32 + 1, 1e12, 2 ** 52 + 1];
const IDS = ['globalId.x', 'localId.x', 'groupId.x', 'groupCount.x', 'groupSize.x'];

export function positiveNumber({ random }: Scope, most: number): number {
  const pool = random.pick([SMALL, SMALL, SMALL, MIDDLING, MIDDLING, LARGE]).filter((value) => value <= most);
  return pool.length > 0 ? random.pick(pool) : random.between(1, Math.min(most, 9));
}

export function literal(scope: Scope, most: number): Term {
  const { random } = scope;
  return constant(random.chance(0.08) ? 0 : positiveNumber(scope, most) * (random.chance(0.2) ? -1 : 1));
}

/** Makes a whole number of what was loaded from `array`. */
export function asWhole({ random }: Scope, array: ArrayName, loaded: Term): Term {
  return array.floats ? term(loaded)`Math.${random.pick(ROUNDINGS)}(${loaded.code})` : loaded;
}

/** It is within `limit` if anything in sight is, and otherwise often is not. */
export function leaf(scope: Scope, limit: Range): Term {
  const { random, arrays, inKernel } = scope;
  const loose = random.chance(0.1) ? { ...limit, bound: Infinity } : limit;
  const variables = wholeVariables(scope, loose);
  const columns = arrays.filter((array) => array.kind === 'column' && isWithin(array, loose));
  const sizes = upTo(MAX_THREADS + MAX_SPARE);
  return random.choose(
    [
      variables.length > 0 && 5,
      () => {
        const variable = recent(random, variables);
        return term(variable)`${variable.name}`;
      },
    ],
    [
      columns.length > 0 && 5,
      () => {
        const column = random.pick(columns);
        return asWhole(scope, column, term(column)`${column.name}[${random.chance(0.9) ? 'id' : 0}]`);
      },
    ],
    [inKernel && 0.5, () => term(sizes)`${random.pick(IDS)}`],
    [arrays.length > 0 && 0.4, () => term(sizes)`${random.pick(arrays).name}.length`],
    [1.5, () => literal(scope, limit.bound)],
  );
}
