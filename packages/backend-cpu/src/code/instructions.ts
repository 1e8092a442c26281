/**
 * A function on its way to machine code: the machine program's control flow, around a processor's own instructions.
 *
 * - Each `Virtual` register is written once. A general one that holds 32 bits has zeros above them.
 * - The flags are not a register. An instruction that reads them follows the one that sets them, with nothing between
 *   but other readers. What the allocator puts there leaves them alone.
 */
import type { Assembler, Label } from './assembler.js';

/** The kinds of register. Floats are held in vector registers. */
export const [GENERAL, VECTOR, MASK] = [0, 1, 2] as const;
export type File = typeof GENERAL | typeof VECTOR | typeof MASK;
export const FILES: readonly File[] = [GENERAL, VECTOR, MASK];

/** A real register is `FILE_SIZE * file` plus its number. An opcode is given the number alone. */
export const FILE_SIZE = 32;
export const NOWHERE = -1;

/** A position after all others. Unlike `Infinity`, V8 keeps it in the object that holds it. */
export const NEVER: number = 2 ** 30 - 1;

/** One row of a target's table. It may stand for a short, fixed sequence. */
export interface Opcode {
  /** Bit `n` is set if operand `n` may be an address and not a register, as one at most is. */
  readonly memory?: number;
  /** How many bytes it reads at such an address. */
  readonly readBytes?: (size: number) => number;
  /** The result goes to the register of one of these operands, as bits. The last is preferred. */
  readonly ties?: number;
  /** General registers that it overwrites, as bits. No operand is put in one. */
  readonly clobbers?: number;
  /** Whether it writes its result before it has read all its operands. */
  readonly isEarly?: boolean;
  /**
   * A `load` copies its one address unchanged, so that its only reader may take the address. An `effect` is kept
   * whether or not its result is used, and no load moves across it.
   */
  readonly role?: 'load' | 'effect' | 'setsFlags' | 'readsFlags';
  write(out: Assembler, instruction: Placed): void;
}

/** A place in the frame. Values that are never alive at once may share one. */
export class Slot {
  readonly kind = 'slot';
  readonly bytes: number;
  /** The positions between which it is in use. */
  start: number = NEVER;
  end = 0;
  offset = 0;

  constructor(bytes: number) {
    this.bytes = bytes;
  }

  static lasting(bytes: number): Slot {
    const slot = new Slot(bytes);
    [slot.start, slot.end] = [0, NEVER];
    return slot;
  }
}

/** Values that flow into one another, and so are best kept in one register and one slot. */
export class Family extends Slot {
  register: number = NOWHERE;
  living = 0;
}

export interface Address<Register = Virtual> {
  readonly kind: 'address';
  readonly base: Register | Slot | Label;
  readonly index: Register | undefined;
  readonly scale: number;
  readonly offset: number;
}

export function address<Register = Virtual>(
  base: NoInfer<Register> | Slot | Label,
  offset = 0,
  index?: NoInfer<Register>,
  scale = 1,
): Address<Register> {
  return { kind: 'address', base, index, scale, offset };
}

/** A value that is made again wherever it is wanted, by an instruction that leaves the flags alone. */
export interface Recipe {
  readonly opcode: Opcode;
  readonly size: number;
  readonly immediate?: number;
  readonly operands?: readonly Address<number>[];
  /** Where its bytes can be read. */
  readonly home?: Address<number>;
}

export class Virtual {
  readonly kind = 'virtual';
  readonly file: File;
  /** What a copy must move. */
  readonly bytes: number;
  /** Of the scope in which the selector made it. */
  readonly depth: number;
  readonly recipe: Recipe | undefined;
  source: Instruction | undefined = undefined;
  /** A mask that holds the opposite, and was cheaper to make. */
  opposite: Virtual | undefined = undefined;
  uses = 0;

  /** What `liveness.ts` finds: the positions of its life, and how often it is made and read. */
  start = -1;
  end = -1;
  weight = 0;
  useWeight = 0;
  family: Family | undefined = undefined;
  slot: Slot | undefined = undefined;

  /** As a walk goes: the position of its next use, or `NEVER` if it is dead, and where it is. */
  next: number = NEVER;
  register: number = NOWHERE;
  isStoredAtOnce = false;

  constructor(file: File, bytes: number, depth: number, recipe?: Recipe) {
    this.file = file;
    this.bytes = bytes;
    this.depth = depth;
    this.recipe = recipe;
  }
}

export type Operand = Virtual | Address;

export class Instruction {
  readonly kind = 'instruction';
  readonly opcode: Opcode;
  /** In bytes. The opcode says of what. */
  readonly size: number;
  readonly result: Virtual | undefined;
  readonly operands: Operand[];
  readonly immediate: number;
  label: Label | undefined = undefined;
  /** Instructions of one era have no effect and no branch between them. */
  readonly era: number;
  isRemoved = false;

  position = 0;
  /** The registers among its operands and their addresses, and the next use of each after it. */
  readonly reads: Virtual[] = [];
  readonly nexts: number[] = [];
  firstUse: number = NEVER;

  constructor(
    opcode: Opcode,
    size: number,
    result: Virtual | undefined,
    operands: Operand[],
    immediate: number,
    era: number,
  ) {
    this.opcode = opcode;
    this.size = size;
    this.result = result;
    this.operands = operands;
    this.immediate = immediate;
    this.era = era;
  }
}

/** An instruction on real registers. Its result, if it has one, is its first operand. */
export interface Placed {
  readonly opcode: Opcode;
  readonly size: number;
  readonly operands: readonly (number | Address<number>)[];
  readonly immediate: number;
  readonly label: Label | undefined;
}

export function placed(
  opcode: Opcode,
  size: number,
  operands: Placed['operands'],
  immediate = 0,
  label?: Label,
): Placed {
  return { opcode, size, operands, immediate, label };
}

/** It ends in a conditional jump, whose immediate is the condition. Flipping the lowest bit gives the opposite. */
export type Test = readonly Instruction[];

/** The next use of each of these values, from some point on. */
export type Outlook = Map<Virtual, number>;

/** Values that go along an edge to the `results` or `params` at its end. */
export interface Edge {
  readonly values: readonly Virtual[];
  position: number;
  nexts: number[];
}

export interface Arm {
  readonly nodes: readonly Node[];
  readonly edge: Edge;
  start: number;
  entering: Outlook;
}

/** Runs its first arm if every test holds. Their jumps are taken if they do not. */
export interface Choice {
  readonly kind: 'choice';
  readonly tests: readonly Test[];
  readonly arms: readonly [Arm, Arm];
  readonly isSecondCold: boolean;
  readonly results: readonly Virtual[];
  firstUses: number[];
}

export interface Exit {
  readonly kind: 'exit';
  readonly test: Test;
  readonly edge: Edge;
}

export interface Loop {
  readonly kind: 'loop';
  readonly entry: Edge;
  readonly params: readonly Virtual[];
  readonly nodes: readonly Node[];
  readonly back: Edge;
  readonly results: readonly Virtual[];
  /** Whether it seldom makes a second pass. */
  readonly isBrief: boolean;

  /** What it reads from outside, and how often. */
  readonly invariants: Map<Virtual, number>;
  isInnermost: boolean;
  /** For each file, the most of its own values that are alive at once off the cold paths. */
  pressure: number[];
  paramUses: number[];
  firstUses: number[];
  leaving: Outlook;
}

export type Node = Instruction | Choice | Loop | Exit;

export interface SelectedFunction {
  /** They arrive in the architecture's `parameters`. */
  readonly params: readonly Virtual[];
  readonly nodes: readonly Node[];
}
