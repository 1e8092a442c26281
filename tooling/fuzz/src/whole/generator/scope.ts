import type { Random } from '../../random.js';
import { isWithin, type Range } from './terms.js';

export type Element = 'i32' | 'u32' | 'u8' | 'i8' | 'f32' | 'f64';

export const ELEMENT_BOUNDS = { i32: 2 ** 31, u32: 2 ** 32, u8: 255, i8: 128 } as const;

/** The most threads in a launch, and the most elements that an input has beyond one for each. */
export const MAX_THREADS = 70;
export const MAX_SPARE = 5;
/** The most elements of the input that loops run over. */
export const MAX_LIST = 6;

/** What is decided once for a whole program. Each is often off, so that the simplest paths are taken too. */
export interface Style {
  readonly quotients: boolean;
  /** Values may be NaN or infinite: floats may hold them, divisors may be 0, and minima start there. */
  readonly infinities: boolean;
  /** Loads out of bounds are tested for `undefined`. */
  readonly strayLoads: boolean;
  readonly strayStores: boolean;
}

export interface Variable extends Range {
  readonly name: string;
  /** It may have a fraction. */
  readonly fraction?: true;
  readonly changes?: Changes | undefined;
}

/** A variable stays within its bound if it is set within `base`, and all that is added to it fits in `room`. */
export interface Changes {
  readonly base: Range;
  room: number;
  /** `Scope.visits` at its declaration. */
  readonly visits: number;
}

/** The range is that of its elements. */
export interface ArrayName extends Range {
  readonly name: string;
  /** A `column` has an element for each thread, the `list` may be empty, and a `local` can be written. */
  readonly kind: 'column' | 'list' | 'local' | 'literal';
  /** Its elements must be rounded before any other use. */
  readonly floats?: boolean;
}

export interface Callee {
  readonly name: string;
  readonly params: readonly Range[];
  readonly result: Range;
}

/** Each store has rows of its own, with a cell for each thread. */
export interface Output {
  readonly name: string;
  readonly element: Element;
  rows: number;
}

/** What the code at one place may do. */
export interface Scope {
  readonly random: Random;
  readonly style: Style;
  readonly freshName: (prefix: string) => string;
  readonly variables: Variable[];
  readonly arrays: ArrayName[];
  readonly callees: Callee[];
  /** There are none in a function. */
  readonly outputs: readonly Output[];
  /** Whether `id`, `n` and the built-ins are in sight. */
  readonly inKernel: boolean;
  readonly jumps: readonly string[];
  /** How much deeper statements may nest. */
  readonly depth: number;
  /** The most times that a thread gets here. */
  readonly visits: number;
}

/** A block gets its own copies of the lists, and adds to them. */
export function inner(scope: Scope, changes: Partial<Scope> = {}): Scope {
  const { variables, arrays, callees, depth } = { ...scope, ...changes };
  return {
    ...scope,
    depth: depth - 1,
    ...changes,
    variables: [...variables],
    arrays: [...arrays],
    callees: [...callees],
  };
}

export function wholeVariables({ variables }: Scope, limit: Range): Variable[] {
  return variables.filter((variable) => !variable.fraction && isWithin(variable, limit));
}

/** Later names are likelier, so that values build on one another. */
export function recent<T>(random: Random, items: readonly T[]): T {
  return random.pick(random.chance(0.5) ? items.slice(-3) : items);
}
