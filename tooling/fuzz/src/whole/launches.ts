/** Sizes and data for a kernel of whole numbers. */
import { HOST_ARRAYS, type Launch, type View } from '../launch.js';
import { Random } from '../random.js';
import type { Parameter, WholeProgram } from './generator/program.js';
import { MAX_LIST, MAX_SPARE, MAX_THREADS, type Element } from './generator/scope.js';

/** The share of scalars, and of elements, that are large. One kernel runs them all, in this order. */
const LARGE_SHARES = [
  { scalars: 0, elements: [0] },
  { scalars: 0, elements: [0, 0.03, 0.3] },
  { scalars: 1, elements: [0, 0, 0.3] },
  { scalars: 0.5, elements: [1] },
];

/** Where f32, i32 and u32 run out, and where their squares do. */
const EDGES = [2 ** 12, 46341, 2 ** 16, 2 ** 24, 2 ** 30, 2 ** 31, 2 ** 32];
const GUARD = 77;

function valueOf(random: Random, { element, bound, finite }: Parameter, share: number): number {
  const isLarge = random.chance(share);
  if (isLarge && !finite && random.chance(0.2)) return random.pick([NaN, Infinity, -Infinity]);
  const size = isLarge
    ? random.choose(
        [2, () => random.pick(EDGES) + random.between(-3, 3)],
        [1, () => bound - random.between(0, 3)],
        [2, () => random.between(0, bound)],
        [1, () => Math.floor(bound ** random.fraction())],
      )
    : random.between(0, random.pick([2, 9, 99]));
  const sign = !element.startsWith('u') && random.chance(0.35) ? -1 : 1;
  if (element === 'f32') return sign * Math.min(size + random.pick([0, 0.25, 0.5, 0.5, 0.75]), bound);
  return sign < 0 ? 0 - Math.min(size, bound) : Math.min(size, bound - 1);
}

/** The elements on each side must stay as they are. */
export function guarded(element: Element, values: ArrayLike<number>): View {
  const data = new HOST_ARRAYS[element](values.length + 20).fill(GUARD);
  data.set(values, 1);
  return { element, data, start: 1, end: 1 + values.length };
}

/** They depend on nothing that the reducer changes. */
export function wholeLaunches({ seed, parameters, outputs }: WholeProgram): Launch<string>[] {
  const random = new Random(~seed);
  return LARGE_SHARES.map((shares) => {
    const n = random.between(1, random.pick([20, 40, MAX_THREADS]));
    const scalars: Record<string, number> = { n };
    const views = new Map<string, View>();
    for (const parameter of parameters) {
      const { name, element, kind } = parameter;
      const share = random.pick(shares.elements);
      const length = kind === 'list' ? random.between(0, MAX_LIST) : n + random.between(0, MAX_SPARE);
      if (kind === 'scalar') scalars[name] = valueOf(random, parameter, shares.scalars);
      else
        views.set(
          name,
          guarded(
            element,
            Array.from({ length }, () => valueOf(random, parameter, share)),
          ),
        );
    }
    for (const { name, element, rows } of outputs) {
      views.set(name, guarded(element, Array<number>(rows * n).fill(GUARD)));
    }
    return { threads: [n, 1, 1], scalars, views };
  });
}
