/** All that the selector and the allocator know of a processor. */
import type { Value } from '@lanewise/core/compiler';
import type {
  Atomic,
  Extract,
  Join,
  Load,
  PackedOp,
  PackedOperation,
  Prefetch,
  ScalarOp,
  ScalarOperation,
  Shuffle,
  Store,
  Target,
  VectorOp,
  VectorOperation,
} from '../machine/program.js';
import type { Assembler, Label } from './assembler.js';
import type { Builder } from './builder.js';
import type { File, Opcode, Recipe, Slot, Virtual } from './instructions.js';

/** Writes the instructions for one of the machine program's, and gives its result. What nothing uses is removed later. */
export type Rule<I, Result = Virtual> = (b: Builder, instruction: I) => Result;

export interface Rules {
  /** `divU` and `remU` may also be of i64. */
  readonly scalar: Readonly<Record<ScalarOp, Rule<ScalarOperation>>>;
  readonly vector: Readonly<Record<VectorOp, Rule<VectorOperation>>>;
  readonly packed: Readonly<Record<PackedOp, Rule<PackedOperation>>>;
  readonly shuffle: Rule<Shuffle>;
  readonly extract: Rule<Extract>;
  readonly join: Rule<Join>;
  readonly load: Rule<Load>;
  readonly store: Rule<Store, void>;
  readonly atomic: Rule<Atomic>;
  readonly prefetch: Rule<Prefetch, void>;
  /** Writes a `Test` whose jump is taken if the scalar bool equals `wanted`. */
  readonly jumpIf: (b: Builder, condition: Value, wanted: boolean) => void;
  /** Where masks have a file of their own: whether such a value crosses an edge in it, and the ways between the files. */
  readonly masks?: {
    readonly suits: (b: Builder, value: Value) => boolean;
    readonly toMask: (b: Builder, value: Value) => Virtual;
    readonly toVector: (b: Builder, value: Value) => Virtual;
  };
}

export interface Recipes {
  /** Any whole number that a double holds. */
  readonly integer: (value: number) => Recipe;
  /** 16 bytes or more. */
  readonly vector: (data: Label) => Recipe;
  readonly addressOf: (data: Label) => Recipe;
}

export interface RegisterFile {
  /** Those that the allocator may use, in the order in which it prefers them. */
  readonly registers: readonly number[];
  /** The size of a whole register. */
  readonly bytes: number;
  /** Those that the calling convention wants back as they were, and how much of each. */
  readonly preserved: readonly number[];
  readonly preservedBytes: number;
  /** How many to keep free in a loop, for what it reads from memory. */
  readonly spare: number;
  /** Their size is that of the value, and a store's operands are the address and then the register. */
  readonly copy: Opcode;
  readonly load: Opcode;
  readonly store: Opcode;
}

export interface Architecture {
  readonly target: Target;
  readonly files: Readonly<Record<File, RegisterFile | undefined>>;
  /** The general registers of the entry's four parameters. */
  readonly parameters: readonly number[];
  readonly rules: Rules;
  readonly recipes: Recipes;
  readonly jump: Opcode;
  /** Stands at the top of a loop that ends at its label, and calls `alignLoop`. */
  readonly align: Opcode;
  /** A routine shares the entry's frame, and changes no register. `callBytes` is what a call pushes. */
  readonly call: Opcode;
  readonly callBytes: number;
  readonly return: Opcode;
  /** Puts its immediate where the entry's result goes. */
  readonly answer: Opcode;
  /** Leaves the stack pointer at a multiple of a vector's size, below a frame whose pages it has touched. `own` is its to use. */
  readonly enter: (out: Assembler, frameBytes: number, own: Slot) => void;
  readonly leave: (out: Assembler, frameBytes: number, own: Slot) => void;
  /** The lines that an assembler needs first, and what starts a comment. */
  readonly syntax: { readonly header: readonly string[]; readonly comment: string };
}
