import type {
  Block,
  BuiltinName,
  Instruction,
  KernelIR,
  Loop,
  Operation,
  Statement,
  Value,
  Variable,
} from '../ir/nodes.js';
import { valueKey } from '../ir/values.js';
import { OPCODES, WIDTH, type Opcodes } from './opcodes.js';

/** The first registers hold the thread's ids, three for each name. */
export const ID_REGISTERS: Readonly<Record<BuiltinName, number>> = {
  globalId: 0,
  localId: 3,
  groupId: 6,
  groupCount: 9,
};
const ID_REGISTER_COUNT = 12;

/** A kernel as flat code over numbered registers. */
export interface Program {
  readonly ir: KernelIR;
  readonly code: Int32Array;
  /** The statement that each instruction came from. */
  readonly sites: readonly (Statement | undefined)[];
  /** What each register holds when a thread starts. */
  readonly registers: readonly number[];
}

function opcodeOf({ op, args, result }: Operation): keyof Opcodes {
  const { type } = args[0]!;
  if (op === 'toFloat' && type === 'i32' && result.type === 'f32') return 'intToF32';
  if (op === 'rounded') return 'move';
  return [`${op}_${type}`, op].find((name): name is keyof Opcodes => name in OPCODES) ?? 'lookUp';
}

/** Scalars and lengths are fixed for a launch, so they become constants. */
export function assemble(ir: KernelIR, scalars: readonly number[], lengths: readonly number[]): Program {
  return new Assembler(scalars, lengths).program(ir);
}

class Assembler {
  readonly #scalars: readonly number[];
  readonly #lengths: readonly number[];
  readonly #code: number[] = [];
  readonly #sites: (Statement | undefined)[] = [];
  readonly #registers = Array<number>(ID_REGISTER_COUNT).fill(0);
  readonly #assigned = new Map<Variable | string, number>();

  constructor(scalars: readonly number[], lengths: readonly number[]) {
    this.#scalars = scalars;
    this.#lengths = lengths;
  }

  program(ir: KernelIR): Program {
    this.#block(ir.body, []);
    this.#emit('finish', []);
    return { ir, code: Int32Array.from(this.#code), sites: this.#sites, registers: this.#registers };
  }

  #block(block: Block, results: readonly Variable[]): void {
    for (const statement of block.statements) this.#statement(statement);
    this.#move(results, block.yields);
  }

  #statement(statement: Statement): void {
    if (statement.kind === 'loop') return this.#loop(statement);
    if (statement.kind === 'break') return;
    if (statement.kind !== 'if') return this.#instruction(statement);
    let jump = this.#emit('jumpUnless', [0, this.#register(statement.condition)]);
    this.#block(statement.whenTrue, statement.results);
    if (statement.whenFalse.statements.length + statement.results.length > 0) {
      const overElse = this.#emit('jump', []);
      this.#land(jump);
      this.#block(statement.whenFalse, statement.results);
      jump = overElse;
    }
    this.#land(jump);
  }

  #loop(loop: Loop): void {
    this.#move(loop.params, loop.inits);
    const start = this.#code.length;
    const exits: number[] = [];
    for (const statement of loop.body.statements) {
      if (statement.kind !== 'break') {
        this.#statement(statement);
        continue;
      }
      const stay = this.#emit('jumpUnless', [0, this.#register(statement.condition)]);
      this.#move(loop.results, statement.values);
      exits.push(this.#emit('jump', []));
      this.#land(stay);
    }
    this.#move(loop.params, loop.body.yields);
    this.#emit('repeat', [start]);
    for (const exit of exits) this.#land(exit);
  }

  #instruction(instruction: Instruction): void {
    const args = instruction.args.map((arg) => this.#register(arg));
    switch (instruction.kind) {
      case 'op':
        this.#emit(opcodeOf(instruction), [this.#register(instruction.result), ...args], instruction);
        return;
      case 'builtin':
        this.#assigned.set(instruction.result, ID_REGISTERS[instruction.name] + instruction.axis);
        return;
      case 'scalar':
        this.#assigned.set(instruction.result, this.#allocate(this.#scalars[instruction.index]!));
        return;
      case 'length':
        this.#assigned.set(instruction.result, this.#allocate(this.#lengths[instruction.array]!));
        return;
      case 'load':
        this.#emit('load', [this.#register(instruction.result), args[0]!, instruction.array], instruction);
        return;
      case 'store':
        this.#emit('store', [args[1]!, args[0]!, instruction.array], instruction);
        return;
      case 'atomic':
        this.#emit(
          'atomic',
          [this.#register(instruction.result), args[0]!, args[1]!, args.at(-1)!],
          instruction,
        );
        return;
      case 'clear':
        this.#emit('clear', [instruction.array]);
        return;
      case 'barrier':
        this.#emit('barrier', []);
        return;
      case 'fail':
        this.#emit('fail', [instruction.site]);
        return;
      // The other subgroup operations have been expanded.
      case 'subgroup':
        this.#emit('shuffle', [this.#register(instruction.result), ...args]);
        return;
      case 'log': {
        // A log has any number of operands, so they are lined up in registers of their own.
        const first = this.#registers.length;
        for (const arg of args) this.#emit('move', [this.#allocate(0), arg]);
        this.#emit('print', [first], instruction);
      }
    }
  }

  /** Assigns all of `targets` at once: a loop's parameters may swap. */
  #move(targets: readonly Variable[], values: readonly Value[]): void {
    const overwritten = new Set<Value>(targets);
    const sources = values.map((value, index) => {
      if (!overwritten.has(value) || value === targets[index]) return this.#register(value);
      const saved = this.#allocate(0);
      this.#emit('move', [saved, this.#register(value)]);
      return saved;
    });
    targets.forEach((target, index) => {
      if (target !== values[index]) this.#emit('move', [this.#register(target), sources[index]!]);
    });
  }

  #emit(opcode: keyof Opcodes, operands: readonly number[], site?: Statement): number {
    const address = this.#code.length;
    this.#code.push(OPCODES[opcode]);
    for (let index = 0; index < WIDTH - 1; index++) this.#code.push(operands[index] ?? 0);
    this.#sites.push(site);
    return address;
  }

  /** Makes the jump at `address` go to the next instruction. */
  #land(address: number): void {
    this.#code[address + 1] = this.#code.length;
  }

  #allocate(value: number): number {
    return this.#registers.push(value) - 1;
  }

  #register(value: Value): number {
    const key = value.kind === 'constant' ? valueKey(value) : value;
    if (!this.#assigned.has(key))
      this.#assigned.set(key, this.#allocate(value.kind === 'constant' ? value.value : 0));
    return this.#assigned.get(key)!;
  }
}
