import { ELEMENT_TYPES, ELEMENTS, type ArrayElement, type Triple } from '@lanewise/core/compiler';
import type { Code } from '../code.js';
import type { Random } from '../random.js';

export type NumberKind = 'i32' | 'u32' | 'f32' | 'f64';
export type Kind = NumberKind | 'bool';

/** What is decided once for a whole kernel. */
export interface Style {
  readonly workgroup: Triple;
  readonly dimensions: number;
  readonly barriers: boolean;
  readonly subgroups: boolean;
  readonly floats: readonly NumberKind[];
  /** Every wrap and rounding is spelt out, so the text means the same as plain JavaScript. */
  readonly exact: boolean;
  readonly fastMath: boolean;
  /** Every index is tested or clamped, so the kernel may run unchecked. */
  readonly guarded: boolean;
  /** Short, with indices that are mostly in bounds, so that the engine's fast paths really run. */
  readonly tame: boolean;
  /** Tame, with only a few statements. Such a kernel is cheap to compile, and a fault in it is seldom hidden. */
  readonly brief: boolean;
}

export interface Variable {
  readonly name: string;
  readonly kind: Kind;
  readonly mutable?: boolean;
  /** The same for all threads that are at the same place. */
  readonly uniform?: boolean;
}

/** An ample buffer has this many elements beyond one for each thread, so that its indices need no test. */
export const AMPLE_MARGIN = 16;

/** How an array may be used without a race. */
export type Access = { readonly name: string; readonly element: ArrayElement; readonly isAmple?: boolean } &
  /** One that `varies` is not the same array for all threads. */
  (
    | { readonly use: 'read'; readonly varies?: boolean }
    /** No other thread touches it for now. A `fixed` one gets only constant indices. */
    | { readonly use: 'private'; readonly atomics: boolean; readonly fixed?: boolean }
    /** `cell` gives an index that belongs to this thread alone. */
    | {
        readonly use: 'owned';
        readonly cell: (scope: Scope) => Code;
        /** All of its cells, where they lie side by side as a record. */
        readonly fields?: readonly string[] | undefined;
        readonly writable: boolean;
        readonly atomics: boolean;
      }
    /** Any thread may apply these anywhere: their order makes no difference. */
    | { readonly use: 'combine'; readonly operations: readonly string[] }
    /** Any thread may store a 1 anywhere. */
    | { readonly use: 'flag' }
    /** Any thread may take numbers from it, as long as nothing depends on which ones it gets. */
    | { readonly use: 'tickets' }
  );

export interface InnerFunction {
  readonly name: string;
  /** An argument that goes before those for `params`. */
  readonly first?: string;
  readonly params: readonly Kind[];
  readonly result: Kind;
}

/** What the code at one place may do. A block gets its own copies of the lists, and adds to them. */
export interface Scope {
  readonly random: Random;
  readonly style: Style;
  readonly freshName: (prefix: string) => string;
  readonly variables: Variable[];
  readonly arrays: Access[];
  readonly functions: InnerFunction[];
  /** Each makes a `break`, `continue` or `return` that is allowed here. */
  readonly jumps: readonly ((scope: Scope) => Code)[];
  /** How many more levels of statements may nest. */
  readonly depth: number;
  /** The most times that one thread can get here. */
  readonly visits: number;
  /** Expressions must be uniform. */
  readonly uniform: boolean;
}

export function innerScope(scope: Scope, changes: Partial<Scope> = {}): Scope {
  return {
    ...scope,
    variables: [...scope.variables],
    arrays: [...scope.arrays],
    functions: [...scope.functions],
    depth: scope.depth - 1,
    ...changes,
  };
}

export function uniformly(scope: Scope): Scope {
  return { ...scope, uniform: true };
}

/** Recent names are the likeliest, so that values build on one another. */
export function pickVariable(scope: Scope, accepts: (variable: Variable) => boolean): Variable | undefined {
  const found = scope.variables.filter(
    (variable) => accepts(variable) && (variable.uniform || !scope.uniform),
  );
  return found[Math.floor(Math.sqrt(scope.random.fraction()) * found.length)];
}

export function anyNarrow(random: Random): ArrayElement {
  return random.pick(ELEMENT_TYPES.filter((type) => ELEMENTS[type].bytes < 4)) as ArrayElement;
}

export function kindOf(element: ArrayElement): NumberKind {
  return element === 'u32' ? element : ELEMENTS[element].loadsAs;
}

export function anyKind({ random, style }: Scope): Kind {
  return random.pick(['i32', 'i32', 'i32', 'u32', 'bool', ...style.floats, ...style.floats]);
}

export function groupThreads({ workgroup: [x, y, z] }: Style): number {
  return x * y * z;
}
