/**
 * The IR: structured SSA, as plain immutable data.
 *
 * - A variable is defined once, and is visible to later statements of its block and the blocks inside them.
 * - Control has three forms. An `if` always rejoins. A `loop` repeats until one of its `break`s fires.
 *   A `break` stands directly in a loop's body. Every other jump of the language is data by now.
 * - Integers have no sign: `i32` is 32 bits, and an operation says how it reads them.
 * - Every `op` is total, so it may be computed where its result is not needed.
 * - An index is out of bounds when, read as unsigned, it is not below the length. In checked mode a load or
 *   an atomic then gives 0, and nothing is written.
 */
import type { ArrayElement, BigIntType } from './elements.js';
import type { OpName } from './ops.js';
import type { SourcePosition } from './source.js';

export type ScalarType = 'bool' | 'i32' | 'f32' | 'f64';
export type Axis = 0 | 1 | 2;
export type Triple = readonly [number, number, number];

/** Compared by identity. Its `id` is unique within a kernel. */
export interface Variable {
  readonly kind: 'variable';
  readonly id: number;
  readonly type: ScalarType;
}

/** A bool is 0 or 1, an i32 is held signed, and an f32 is already rounded. */
export interface Constant {
  readonly kind: 'constant';
  readonly type: ScalarType;
  readonly value: number;
}

export type Value = Variable | Constant;

export interface Holding {
  readonly element: ArrayElement;
  /** Each two words are one element of this type to the kernel's author. See `word-pairs.ts`. */
  readonly pairs?: BigIntType;
}

interface Named extends Holding {
  /** The user's text: never print it into code as it stands. */
  readonly name: string;
}

export interface BufferArray extends Named {
  readonly space: 'buffer';
  readonly access: 'input' | 'output';
  /**
   * The first array that is bound to the same bytes, or this one's own index. An input that shares its
   * memory with an output is not constant.
   */
  readonly memory: number;
  /** It stands for a `Uint8ClampedArray`. The body clamps before it stores, so a backend that runs the IR ignores this. */
  readonly clamps?: true;
}

/** Starts as zeros, for each group or for each thread. */
export interface ScratchArray extends Named {
  readonly space: 'shared' | 'local';
  readonly length: number;
}

export interface TableArray extends Named {
  readonly space: 'table';
  /** As a load gives them. */
  readonly values: readonly number[];
}

export type ArrayInfo = BufferArray | ScratchArray | TableArray;

/** A 64-bit integer is two of these in a row, with one name and the low word first. */
export interface ScalarArgument extends Named {
  readonly element: 'f32' | 'f64' | 'i32' | 'u32';
}

/** What all instructions have, a backend's own included. */
export interface Leaf {
  readonly kind: string;
  readonly args: readonly Value[];
  readonly result?: Variable;
  readonly at: SourcePosition;
}

export interface Operation extends Leaf {
  readonly kind: 'op';
  readonly op: OpName;
  readonly result: Variable;
}

export type BuiltinName = 'globalId' | 'localId' | 'groupId' | 'groupCount';

export interface Builtin extends Leaf {
  readonly kind: 'builtin';
  readonly name: BuiltinName;
  readonly axis: Axis;
  readonly result: Variable;
}

/** The value of `scalars[index]`. */
export interface ScalarInput extends Leaf {
  readonly kind: 'scalar';
  readonly index: number;
  readonly result: Variable;
}

/** A buffer's length. Other arrays have constant lengths. */
export interface Length extends Leaf {
  readonly kind: 'length';
  readonly array: number;
  readonly result: Variable;
}

/** `args` is `[index]`. Narrow elements widen to i32 or f32. */
export interface Load extends Leaf {
  readonly kind: 'load';
  readonly array: number;
  readonly result: Variable;
}

/** `args` is `[index, value]`. A narrow integer keeps the low bits, and a narrow float rounds to nearest, ties to even. */
export interface Store extends Leaf {
  readonly kind: 'store';
  readonly array: number;
}

export type AtomicOp = 'add' | 'sub' | 'min' | 'max' | 'and' | 'or' | 'xor' | 'exchange' | 'compareExchange';

/**
 * `args` is `[index, value]`, or `[index, expected, value]` for `compareExchange`. Gives the old element.
 * The array is a buffer or shared, and `hasAtomic` says of what. Its element type decides how `min` and `max`
 * compare, which for floats is as the operations of those names do.
 */
export interface Atomic extends Leaf {
  readonly kind: 'atomic';
  readonly op: AtomicOp;
  readonly array: number;
  readonly result: Variable;
}

/** Sets a local array to zeros again. */
export interface Clear extends Leaf {
  readonly kind: 'clear';
  readonly array: number;
}

export interface Barrier extends Leaf {
  readonly kind: 'barrier';
}

export type SubgroupOp =
  | 'size'
  | 'lane'
  | 'elect'
  | 'ballot'
  | 'add'
  | 'mul'
  | 'min'
  | 'max'
  | 'minU'
  | 'maxU'
  | 'and'
  | 'or'
  | 'xor'
  | 'inclusiveAdd'
  | 'exclusiveAdd'
  | 'shuffleOrOwn'
  | 'shuffle';

/**
 * A subgroup is `size` consecutive threads of a group, with x fastest, and the last may have fewer. But for
 * `size` and `lane`, the whole group must reach the instruction. It orders no memory.
 *
 * - `size`, `lane` and `elect`, which is true in lane 0, have no `args`.
 * - `ballot` has bit `n` set if lane `n`, of the first 32, holds its `[condition]`.
 * - The names of binary operations, and the scans, combine `[value]` in the order that `expandSubgroups` gives.
 * - `shuffleOrOwn` gives `[value, lane]`'s value in that lane, or the thread's own if there is no such lane.
 * - `shuffle` is what the others expand to. Its lane exists, and its value is no bool.
 */
export interface Subgroup extends Leaf {
  readonly kind: 'subgroup';
  readonly op: SubgroupOp;
  readonly result: Variable;
}

/** Prints `parts` with spaces between. A part that is null stands for the next of `args`, and a count for a signed bigint in that many words, lowest first. */
export interface Log extends Leaf {
  readonly kind: 'log';
  readonly parts: readonly (string | number | null)[];
}

/**
 * Fails the launch, and leaves its outputs unspecified. The thread stops here, unless the
 * threads of its group meet anywhere in the kernel: then it may go on. Other threads may stop or go on.
 */
export interface Fail extends Leaf {
  readonly kind: 'fail';
  /** From 1 up. A backend reports it, and `failureOf` makes the error. */
  readonly site: number;
  readonly code: 'integer-overflow' | 'out-of-bounds' | 'range-error';
  readonly message: string;
}

export type Instruction =
  | Operation
  | Builtin
  | ScalarInput
  | Length
  | Load
  | Store
  | Atomic
  | Clear
  | Barrier
  | Subgroup
  | Log
  | Fail;

export interface Block<L extends Leaf = Instruction> {
  readonly statements: readonly Statement<L>[];
  /** The results of an `if`, or the parameters of a loop's next pass. */
  readonly yields: readonly Value[];
}

export interface If<L extends Leaf = Instruction> {
  readonly kind: 'if';
  readonly condition: Value;
  readonly whenTrue: Block<L>;
  readonly whenFalse: Block<L>;
  readonly results: readonly Variable[];
  readonly at: SourcePosition;
}

export interface Loop<L extends Leaf = Instruction> {
  readonly kind: 'loop';
  readonly params: readonly Variable[];
  readonly inits: readonly Value[];
  readonly body: Block<L>;
  readonly results: readonly Variable[];
  readonly at: SourcePosition;
}

/** Leaves the loop when `condition` holds, with `values` as its results. */
export interface Break {
  readonly kind: 'break';
  readonly condition: Value;
  readonly values: readonly Value[];
  readonly at: SourcePosition;
}

export type Control<L extends Leaf = Instruction> = If<L> | Loop<L> | Break;

/** A backend may put its own instructions, `L`, inside the same control flow. */
export type Statement<L extends Leaf = Instruction> = L | Control<L>;

/** A function on its own. The body yields its result, or each element of an array that it returns. */
export interface CompiledFunction {
  readonly params: Variable[];
  readonly arrays: readonly ArrayInfo[];
  readonly body: Block;
}

export interface KernelIR {
  /** The user's text: never print it into code as it stands. */
  readonly name: string;
  readonly workgroup: Triple;
  /** The scalar arguments, in the order of their declaration. */
  readonly scalars: readonly ScalarArgument[];
  /** The buffer arguments come first, in the order of their declaration, used or not. */
  readonly arrays: readonly ArrayInfo[];
  readonly body: Block;
  readonly at: SourcePosition;
}
