/** The IR's instructions, with what has been proved about them, and two of our own. */
import type {
  Atomic,
  Block,
  Instruction,
  Leaf,
  Load,
  Operation,
  Range,
  Statement,
  Store,
  Value,
  Variable,
} from '@lanewise/core/compiler';

export interface RangedOperation extends Operation {
  /** One for each of `args`. */
  readonly ranges: readonly Range[];
  /** Whether an integer result may overflow. */
  readonly wraps: boolean;
}

/** `counter * scale + offset`, worked out without wrapping. */
export interface Affine {
  readonly counter: Value;
  readonly scale: Value;
  readonly offset: Value;
}

export type Access = (Load | Store | Atomic) & {
  /** Whether the index must be tested. */
  readonly guarded: boolean;
  /** Equals the index wherever that is in bounds. The compiler can step such an address, or share its base. */
  readonly exactIndex?: Affine;
};

/**
 * Whether `counter * scale + offset` is within an array for each counter from `first` to just below `end`.
 * `args` is `[first, end, scale, offset]`.
 */
export interface SpanTest extends Leaf {
  readonly kind: 'span-test';
  readonly array: number;
  readonly result: Variable;
}

/** Loads of consecutive elements of a buffer. They are made `width` at a time where the address allows. */
export interface WideLoad extends Leaf {
  readonly kind: 'wide-load';
  readonly width: 2 | 4;
  /** The index of each but the first is not computed yet, so they go by `args[0]` plus `start` plus their place. */
  readonly start: number;
  readonly loads: readonly (Access & Load)[];
}

type UnchangedInstruction = Exclude<Instruction, Operation | Load | Store | Atomic>;

export type CudaInstruction = UnchangedInstruction | RangedOperation | Access | SpanTest | WideLoad;

export type CudaStatement = Statement<CudaInstruction>;

export type CudaBlock = Block<CudaInstruction>;
