/**
 * What the lowering produces: core's control flow around scalar and vector instructions, for one core.
 *
 * Conditions of `if` and `break` are scalars. A vector of bools is a mask. Wherever a vector is expected a
 * scalar may stand, and means that value in every lane. No instruction checks bounds: the lowering has.
 * A `fail` ends the whole call.
 */
import type {
  ArrayInfo,
  AtomicOp,
  Axis,
  Block,
  Fail,
  KernelIR,
  Leaf,
  Linear,
  Operation,
  Statement,
  Triple,
  Value,
  Variable,
} from '@lanewise/core/compiler';

export interface VectorVariable extends Variable {
  readonly lanes: number;
}

export function lanesOf(value: Value): number {
  return (value as Partial<VectorVariable>).lanes ?? 1;
}

export function mostLanes(values: readonly Value[]): number {
  let most = 1;
  for (const value of values) most = Math.max(most, lanesOf(value));
  return most;
}

/**
 * One of the program's parameters. `run` 0 and 1 are the first item and the end of a run of items along
 * `axes[0]`, and 2 and 3 are its place on the other two. `private` says whether this call updates a private
 * copy of that array.
 */
export interface Input extends Leaf {
  readonly kind: 'input';
  readonly name: 'scalar' | 'length' | 'threads' | 'run' | 'private';
  readonly index: number;
  readonly result: Variable;
}

/** Whether every form, summed without wrapping, is at least 0. */
export interface Holds extends Leaf {
  readonly kind: 'holds';
  readonly forms: readonly Linear[];
  readonly result: Variable;
}

/** `0, stride, 2 * stride, ...` */
export interface Ramp extends Leaf {
  readonly kind: 'ramp';
  readonly stride: number;
  readonly result: Variable;
}

/** Reads across the lanes of `args[0]`. `prefix` gives each lane the sum of those before it. */
export interface Across extends Leaf {
  readonly kind: 'across';
  readonly op: 'any' | 'all' | 'first' | 'sum' | 'prefix';
  readonly result: Variable;
}

/** Lane `n` is lane `sources[n]` of all the arguments, which are vectors, laid end to end. */
export interface Permute extends Leaf {
  readonly kind: 'permute';
  readonly sources: readonly number[];
  readonly result: Variable;
}

/** `args` is `[vector, lane]`. Gives what the vector holds in that lane, for one lane or a vector of them. */
export interface Lookup extends Leaf {
  readonly kind: 'lookup';
  readonly result: Variable;
}

/** Gives `args[0]`, a scalar bool, and says that it is nearly always true. */
export interface Likely extends Leaf {
  readonly kind: 'likely';
  readonly result: Variable;
}

/** Lane `n` is at `address + n * stride`, summed without wrapping. */
export interface Strided {
  readonly array: number;
  readonly address: Linear;
  readonly stride: number;
  /** Terms of the address that are sums and products of loop counters, and do not wrap. */
  readonly unwrapped?: readonly Variable[] | undefined;
  /** Whether the whole records of `stride` elements that the lanes fall in are in bounds. */
  readonly inRecords?: boolean;
}

export interface StridedLoad extends Leaf, Strided {
  readonly kind: 'load';
  readonly result: Variable;
}

/** `args` is `[value, mask]`. Only a stride of 1 can have a mask other than true. */
export interface StridedStore extends Leaf, Strided {
  readonly kind: 'store';
  readonly lanes: number;
}

/** `args` is `[stride]`, a scalar, and lane `n` is at `address + n * stride`. A store has its value next. */
export interface SpacedAccess extends Leaf {
  readonly kind: 'spaced';
  readonly array: number;
  readonly address: Linear;
  readonly lanes: number;
}

/**
 * Moves a block of neighbouring cells for each `cellsPerBlock` lanes, at the place of the one of them that `phase` names.
 * Of narrow elements, each lane has a word. `args` is as for `spaced`, or else starts with a vector of indices, to which
 * `address` is added.
 */
export interface BlockAccess extends Omit<SpacedAccess, 'kind'> {
  readonly kind: 'blocks';
  readonly phase: number;
}

/**
 * What is known of a vector of indices. `consecutive` ones surely rise by 1, though some may be out of bounds.
 * The others are guesses: `runs` that rise by 1 apart from a jump, `flipped` as in `localId.x ^ gap`, and `near` ones
 * that lie within two vectors from the first.
 */
export type IndexPattern = 'consecutive' | 'runs' | 'flipped' | 'near';

/** `args` is `[index, mask]`, and then the array's length if they are `near`. Lanes outside the mask give 0. */
export interface Gather extends Leaf {
  readonly kind: 'gather';
  readonly array: number;
  /** On a path that is seldom taken, where short code matters more than speed. */
  readonly rare: boolean;
  readonly pattern?: IndexPattern | undefined;
  readonly result: Variable;
}

/** `args` is `[index, mask, value]`. */
export interface Scatter extends Leaf {
  readonly kind: 'scatter';
  readonly array: number;
  readonly rare: boolean;
  readonly pattern?: IndexPattern | undefined;
  readonly lanes: number;
}

/** Updates one lane after another. `args` is `[index, mask, ...operands]`, and other lanes give 0. */
export interface Update extends Leaf {
  readonly kind: 'update';
  readonly op: AtomicOp;
  readonly array: number;
  /** Whether another core may touch the same element. */
  readonly contended: boolean;
  /** Otherwise the result means nothing. */
  readonly isUsed: boolean;
  readonly rare: boolean;
  readonly result: Variable;
}

/** A hint that `lanes` elements from `address` on will be wanted soon. They may be out of bounds. */
export interface Prefetch extends Leaf {
  readonly kind: 'prefetch';
  readonly array: number;
  readonly address: Linear;
  readonly lanes: number;
}

export interface Zero extends Leaf {
  readonly kind: 'zero';
  readonly array: number;
  /** The cells to clear, if not all. */
  readonly length?: number;
}

export type VectorInstruction =
  | Operation
  | Input
  | Holds
  | Ramp
  | Across
  | Permute
  | Lookup
  | Likely
  | StridedLoad
  | StridedStore
  | SpacedAccess
  | BlockAccess
  | Gather
  | Scatter
  | Update
  | Prefetch
  | Zero
  | Fail;

export type VectorStatement = Statement<VectorInstruction>;
export type VectorBlock = Block<VectorInstruction>;

export interface VectorProgram {
  readonly kernel: KernelIR;
  /** The kernel's arrays and then the lowering's own, with the lengths that one core needs. */
  readonly arrays: readonly ArrayInfo[];
  /** Buffers that only one kind of atomic touches, blindly, so that a core may total them in private first. */
  readonly combinable: ReadonlyMap<number, AtomicOp>;
  /** The threads of one item. */
  readonly span: Triple;
  /** Lanes lie along the first. */
  readonly axes: readonly [Axis, Axis, Axis];
  readonly body: readonly VectorStatement[];
  /** The counter of the loop that does the work, and how many passes of it make an item. */
  readonly item: { readonly counter: Value; readonly passes: number };
  /** The parameters of loops that seldom make a second pass. */
  readonly brief: ReadonlySet<Value>;
  /** About how many passes a loop makes, by its first parameter, where ranges tell. */
  readonly passes: ReadonlyMap<Value, number>;
}
