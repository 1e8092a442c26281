/**
 * What `legalize` produces, and a target only spells: core's control flow around instructions on single registers.
 *
 * - The vectors of one instruction have one size. A scalar bool is 0 or 1, and a lane of a mask is 0 or -1.
 * - A register of integers or bools may hold lanes of 8 or 16 bits, and is then as wide as the target allows. Its type
 *   does not say so: only `packed` instructions, and accesses with `bits`, tell such lanes apart.
 * - Only a scalar operand can be a constant.
 * - Operations mean what core's table says, and none can trap: an integer divisor is never 0, nor -1 for `div`.
 * - A `fail` ends the call with its site. Otherwise the call gives 0.
 */
import {
  ELEMENTS,
  type AtomicOp,
  type Block,
  type Constant,
  type ElementType,
  type Fail,
  type Leaf,
  type ScalarType,
  type SourcePosition,
  type TableArray,
  type TargetOp,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import type { LaneBits, NarrowBits } from '../lowering/narrow-ways.js';
import { lanesOf, type Likely } from '../lowering/program.js';
import type { Atomics } from './orders.js';

/** All that `legalize` knows of a machine. */
export interface Target {
  /** The 32-bit lanes of its widest register. */
  readonly width: number;
  /**
   * With `indexed`, each array has a pointer of its own, to which an access adds a 64-bit index and any offset.
   * With `flat`, an address is an i32, and an offset cannot be negative. No data then lies below `FIRST_ADDRESS` of `limits.ts`.
   */
  readonly addressing: 'indexed' | 'flat';
  /** What a fused multiply and add can take. */
  readonly fuses: 'nothing' | 'vectors' | 'everything';
  /** Whether each lane can have a count of its own. */
  readonly hasLaneShifts: boolean;
  /** Whether `masked` accesses and `permute` are quick. Without it there are none. */
  readonly hasMaskedMoves: boolean;
  /** Whether `min` and `max` of floats are those of core's table, on scalars too. */
  readonly hasExactExtremes?: boolean;
  /** Without it there are no routines. */
  readonly hasCalls: boolean;
  readonly hasPrefetch: boolean;
  /** Whether to lift values out of loops. A C compiler does that itself. */
  readonly lifts: boolean;
}

/** What a register or a lane holds. Only scalars have the last two, and their `type` is i32. */
export type Form = ScalarType | 'i64' | 'pointer';

export function formOf(value: Value): Form {
  return 'form' in value ? (value.form as Form) : value.type;
}

export function long(value: number): Constant {
  const wide: Constant & { form: Form } = { kind: 'constant', type: 'i32', form: 'i64', value };
  return wide;
}

/** A register is a row of blocks of this size. */
export const BLOCK_BYTES = 16;

export function wordsPerLane(form: Form): number {
  return form === 'f64' || form === 'i64' ? 2 : 1;
}

/** The size of a vector in 32-bit words, or 0 for a scalar. */
export function wordsOf(value: Value): number {
  return lanesOf(value) === 1 ? 0 : lanesOf(value) * wordsPerLane(value.type);
}

/** The optional operations that reach the lowering. */
export const KEPT = ['usually', 'popcount', 'ctz', 'mulHigh', 'mulHighU', 'inverseSqrt'] as const;
export type LoweredOp = Exclude<TargetOp<(typeof KEPT)[number]>, 'usually'>;

/** The operations that no target sees, and those that it sees only on scalars. */
export type RewrittenOp = 'toIntU' | 'wrapToInt' | 'rounded' | 'highWord' | 'lowWord' | 'fromWords';
export type ScalarOnlyOp = 'divU' | 'rem' | 'remU' | 'clz' | 'ctz' | 'popcount';
type CommonOp = Exclude<LoweredOp, RewrittenOp | ScalarOnlyOp>;

/** Without `hasExactExtremes`, `min` and `max` are of integers. `extend`, `extendU` and `wrap` go between i32 and i64. */
export type ScalarOp = CommonOp | ScalarOnlyOp | 'extend' | 'extendU' | 'wrap';

/**
 * `div` is of floats. Without `hasExactExtremes`, `min` of floats is `a < b ? a : b` and `max` is `a > b ? a : b`. Bitwise
 * operations and `select` take any forms, and the mask of a double fills both its words. A shift's count may be a scalar.
 */
export type VectorOp =
  | CommonOp
  /** `a & ~b`, and `c - a * b` rounded once. */
  | 'andNot'
  | 'fnma'
  /** All ones where either float is NaN. */
  | 'unordered'
  /** From a scalar. */
  | 'splat'
  /** Doubles from the low half of the lanes, and back from two registers. To integers, `narrow` does as `toInt`. */
  | 'widen'
  | 'narrow'
  /** Lane `n` is the lane of `a` that the low bits of `b[n]` name. */
  | 'permute'
  /** Scalars from a mask. In `laneBits`, bit `n` is lane `n`. */
  | 'any'
  | 'all'
  | 'laneBits';

/** Sums, products and `abs` wrap. A name that ends in `U` reads its lanes as unsigned, or for `packU` writes them so. */
export type PackedOp =
  | 'add'
  | 'sub'
  | 'abs'
  | 'eq'
  | 'lt'
  | `${'min' | 'max' | 'addSaturated' | 'subSaturated'}${'' | 'U'}`
  /** `(a + b + 1) >> 1`, without wrapping. */
  | 'averageU'
  /** Of 16 bits only. A count is a scalar from 0 to 15. */
  | 'mul'
  | 'shl'
  | `${'mulHigh' | 'shr'}${'' | 'U'}`
  /** One half of the lanes, at twice the size. */
  | `widen${'Low' | 'High'}${'' | 'U'}`
  /** The signed lanes of `a` and then of `b`, which are twice the size, each clamped to fit. */
  | `pack${'' | 'U'}`
  /** In each block, one half of the lanes of `a` and of `b` in turn. */
  | `zip${'Low' | 'High'}`
  /** Of bytes only. Each is the byte of the same block of `a` that `b` names, or 0 where `b` is -128. */
  | 'swizzle';

interface Valued extends Leaf {
  readonly result: Variable;
}

export interface ScalarOperation extends Valued {
  readonly kind: 'scalar';
  readonly op: ScalarOp;
}

export interface VectorOperation extends Valued {
  readonly kind: 'vector';
  readonly op: VectorOp;
}

export interface PackedOperation extends Valued {
  readonly kind: 'packed';
  readonly op: PackedOp;
  readonly bits: NarrowBits;
}

/**
 * What a call is given.
 *
 * - `threads` is the grid's size along an axis. The grid is cut into items, and the call runs `count` of them, an i64.
 *   `start` is the first one's place along each of the program's `axes`. Items go along the first, and on into later rows.
 * - `arguments` points to 64-bit words: an address and a length for each buffer, then the scalars.
 * - `buffer`, `table` and `scratch` point to a buffer argument, to one of `tables`, and to that byte of the scratch
 *   memory. A `flat` target is asked only for index 0 of the last two. Element 0 of an empty buffer can be read.
 */
export interface Input extends Valued {
  readonly kind: 'input';
  readonly name: 'threads' | 'start' | 'count' | 'arguments' | 'buffer' | 'table' | 'scratch';
  readonly index: number;
  /** The user's text: never print it into code as it stands. */
  readonly label?: string | undefined;
}

export interface VectorConstant extends Valued {
  readonly kind: 'constant';
  readonly lanes: readonly number[];
}

/** Lane `n` is lane `sources[n]` of the two arguments laid end to end, both read as the result's form. */
export interface Shuffle extends Valued {
  readonly kind: 'shuffle';
  readonly sources: readonly number[];
}

/** One lane of the argument, which is read as the result's form. */
export interface Extract extends Valued {
  readonly kind: 'extract';
  readonly lane: number;
}

/** A vector from a scalar for each lane. */
export interface Join extends Valued {
  readonly kind: 'join';
}

/** What a register holds of an element. A narrow one is an i32, and a store keeps the low bits. */
export function cellForm(element: ElementType): Form {
  return element === 'i64' ? element : ELEMENTS[element].loadsAs;
}

/** The cell that is `index + offset` cells past `base`. A `flat` target gets no index. */
export interface Place {
  readonly base: Value;
  readonly index?: Value | undefined;
  readonly offset: number;
}

/** `args` has its own operands, and then the values in `places`. */
interface Access extends Leaf {
  /** An i64 is one cell here. */
  readonly element: ElementType;
  readonly places: readonly Place[];
  /** The size of the lanes of a `whole` access, if they are narrow. It is at least that of the element. */
  readonly bits?: LaneBits | undefined;
}

/**
 * `one` gives a scalar, `splat` that in every lane, and `whole` consecutive cells. `lanes` has a place for each lane.
 * `parts` fills an equal part of the register with the bytes at each place: a block, or a word of narrow cells.
 * `masked` is `whole` with a mask as its operand: the other lanes touch no memory, and give 0.
 */
export interface Load extends Access {
  readonly kind: 'load';
  readonly how: 'one' | 'splat' | 'whole' | 'lanes' | 'parts' | 'masked';
  readonly result: Variable;
}

/** Its operands are the value, and then the mask of a `masked` one. `one` stores a scalar, or `lane` of a vector, and `block` its block of that number. */
export interface Store extends Access {
  readonly kind: 'store';
  readonly how: 'one' | 'block' | 'whole' | 'masked';
  readonly lane?: number | undefined;
}

/** On an i32 or i64 cell, with the operands and result of core's `atomic`. A `load` has no operands. */
export interface Atomic extends Access {
  readonly kind: 'atomic';
  readonly op: Exclude<AtomicOp, 'min' | 'max'> | 'load';
  readonly result: Variable;
}

/** Its place may be outside any array. */
export interface Prefetch extends Access {
  readonly kind: 'prefetch';
}

/** Code that is seldom run, so that its length matters more than the cost of a call. */
export interface Routine {
  /** A valid name in any language, and unique in the program. */
  readonly name: string;
  readonly params: readonly Variable[];
  /** It yields the result, if there is one. */
  readonly body: MachineBlock;
}

export interface Call extends Leaf {
  readonly kind: 'call';
  readonly routine: Routine;
}

export type MachineInstruction =
  | ScalarOperation
  | VectorOperation
  | PackedOperation
  | Input
  | Likely
  | VectorConstant
  | Shuffle
  | Extract
  | Join
  | Load
  | Store
  | Atomic
  | Prefetch
  | Call
  | Fail;

export type MachineBlock = Block<MachineInstruction>;

export interface MachineProgram {
  readonly body: MachineBlock;
  readonly at: SourcePosition;
  /** Every variable's id is below it. */
  readonly variableCount: number;
  /** The parameters of loops that seldom make a second pass. */
  readonly brief: ReadonlySet<Value>;
  /** None calls another. */
  readonly routines: readonly Routine[];
  /** Laid end to end, each starts at its `offset` in bytes. */
  readonly tables: readonly { readonly table: TableArray; readonly offset: number }[];
  readonly tableBytes: number;
  /** The first cache line is the target's own, but for the engine's orders. */
  readonly scratchBytes: number;
  readonly atomics: Atomics;
}
