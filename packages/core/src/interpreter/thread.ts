import { logText } from '../ir/log-text.js';
import { fmaF32 } from '../ir/fma.js';
import type { Atomic, Log, Operation } from '../ir/nodes.js';
import { OPS, type OpName } from '../ir/ops.js';
import { normalize } from '../ir/values.js';
import type { Program } from './assemble.js';
import type { Inspector } from './inspector.js';
import type { Memory } from './memory.js';
import { WIDTH, type Opcodes } from './opcodes.js';
import { ATOMIC, READ, WRITE, type Access } from './races.js';
import { Registers } from './registers.js';

/** What the threads of a launch share. */
export interface Machine {
  readonly program: Program;
  /** Present in a strict run. */
  readonly inspector: Inspector | undefined;
  readonly log: ((line: string) => void) | undefined;
  /** About how many instructions may run before the next pause. */
  fuel: number;
}

export type Stop = 'paused' | 'barrier' | 'shuffle' | 'finished';

/** How the operations without an opcode read their integers. The others take only the bits. */
const READS: Partial<Record<OpName, 'signed' | 'unsigned'>> = {
  div: 'signed',
  rem: 'signed',
  toFloat: 'signed',
  divU: 'unsigned',
  remU: 'unsigned',
  minU: 'unsigned',
  maxU: 'unsigned',
  ltU: 'unsigned',
  leU: 'unsigned',
  toFloatU: 'unsigned',
};
const GIVES_UNSIGNED: ReadonlySet<OpName> = new Set(['divU', 'remU', 'minU', 'maxU', 'toIntU', 'asUnsigned']);

/** From this size on, an integer stands only for its sign and its low 32 bits. */
const HUGE = 2 ** 52;

/** Printing a line takes about as long as this many instructions. */
const LOG_COST = 2000;

/** Runs one thread at a time, and can stop and go on. */
export class Thread {
  readonly registers: Registers;
  /** The number of the thread that it is running. */
  number = 0;
  readonly #machine: Machine;
  readonly #memories: readonly Memory[];
  readonly #locals: readonly Memory[];
  #address = 0;

  constructor(machine: Machine, memories: readonly Memory[], locals: readonly Memory[]) {
    this.registers = new Registers(machine.program.registers);
    this.#machine = machine;
    this.#memories = memories;
    this.#locals = locals;
  }

  restart(number: number): void {
    this.number = number;
    this.#address = 0;
    this.#machine.fuel -= this.#machine.program.sites.length;
    for (const local of this.#locals) this.#clear(local);
  }

  /** The cases are literals because only then do JavaScript engines make a jump table of them. */
  run(): Stop {
    const machine = this.#machine;
    const { code } = machine.program;
    const { registers } = this;
    const { values: r, overflows } = registers;
    if (machine.inspector) machine.inspector.races.thread = this.number;
    const width = WIDTH;
    for (let next = this.#address; ;) {
      const at = next;
      const d = code[at + 1]!;
      const a = code[at + 2]!;
      const b = code[at + 3]!;
      next += width;
      switch (code[at] as Opcodes[keyof Opcodes]) {
        case 0 satisfies Opcodes['move']:
          r[d] = r[a]!;
          overflows[d] = overflows[a]!;
          break;
        case 1 satisfies Opcodes['select']: {
          const chosen = r[a] ? b : code[at + 4]!;
          r[d] = r[chosen]!;
          overflows[d] = overflows[chosen]!;
          break;
        }
        case 2 satisfies Opcodes['jump']:
          next = d;
          break;
        case 3 satisfies Opcodes['jumpUnless']:
          if (r[a] === 0) next = d;
          break;
        case 4 satisfies Opcodes['repeat']:
          machine.fuel -= ((next - d) / width) | 0;
          next = d;
          if (machine.fuel > 0) break;
          this.#address = next;
          return 'paused';
        case 5 satisfies Opcodes['barrier']:
          this.#address = next;
          return 'barrier';
        case 6 satisfies Opcodes['finish']:
          return 'finished';
        case 7 satisfies Opcodes['load']:
          this.#load(at, b, a, d);
          break;
        case 8 satisfies Opcodes['store']:
          this.#store(at, b, a, d);
          break;
        case 9 satisfies Opcodes['atomic']:
          this.#atomic(at, a, d, b, code[at + 4]!);
          break;
        case 10 satisfies Opcodes['clear']:
          this.#clear(this.#memories[d]!);
          break;
        case 11 satisfies Opcodes['log']:
          this.#log(at, d);
          break;
        case 12 satisfies Opcodes['addInt']: {
          const sum = (r[d] = r[a]! + r[b]!);
          if ((sum | 0) !== sum) this.#overflowed(at, d, a, b, (r[a]! | 0) + (r[b]! | 0));
          break;
        }
        case 13 satisfies Opcodes['subInt']: {
          const difference = (r[d] = r[a]! - r[b]!);
          if ((difference | 0) !== difference) this.#overflowed(at, d, a, b, (r[a]! | 0) - (r[b]! | 0));
          break;
        }
        case 14 satisfies Opcodes['mulInt']: {
          // Adding 0 turns -0, which is no integer, into 0.
          const product = (r[d] = r[a]! * r[b]! + 0);
          if ((product | 0) !== product) this.#overflowed(at, d, a, b, Math.imul(r[a]!, r[b]!));
          break;
        }
        case 15 satisfies Opcodes['negInt']: {
          const negated = (r[d] = 0 - r[a]!);
          if ((negated | 0) !== negated) this.#overflowed(at, d, a, a, negated);
          break;
        }
        case 16 satisfies Opcodes['absInt']:
          this.#abs(at, d, a);
          break;
        case 17 satisfies Opcodes['minInt']:
          r[d] = Math.min(this.#signed(at, a), this.#signed(at, b));
          break;
        case 18 satisfies Opcodes['maxInt']:
          r[d] = Math.max(this.#signed(at, a), this.#signed(at, b));
          break;
        case 19 satisfies Opcodes['eqInt']:
          r[d] = this.#signed(at, a) === this.#signed(at, b) ? 1 : 0;
          break;
        case 20 satisfies Opcodes['neInt']:
          r[d] = this.#signed(at, a) !== this.#signed(at, b) ? 1 : 0;
          break;
        case 21 satisfies Opcodes['ltInt']:
          r[d] = this.#signed(at, a) < this.#signed(at, b) ? 1 : 0;
          break;
        case 22 satisfies Opcodes['leInt']:
          r[d] = this.#signed(at, a) <= this.#signed(at, b) ? 1 : 0;
          break;
        case 23 satisfies Opcodes['and']:
          r[d] = r[a]! & r[b]!;
          break;
        case 24 satisfies Opcodes['or']:
          r[d] = r[a]! | r[b]!;
          break;
        case 25 satisfies Opcodes['xor']:
          r[d] = r[a]! ^ r[b]!;
          break;
        case 26 satisfies Opcodes['notBool']:
          r[d] = 1 - r[a]!;
          break;
        case 27 satisfies Opcodes['shl']:
          r[d] = r[a]! << r[b]!;
          break;
        case 28 satisfies Opcodes['shr']:
          r[d] = r[a]! >> r[b]!;
          break;
        case 29 satisfies Opcodes['shrU']:
          r[d] = r[a]! >>> r[b]!;
          break;
        case 30 satisfies Opcodes['asSigned']:
          r[d] = r[a]! | 0;
          break;
        case 31 satisfies Opcodes['addF32']:
          r[d] = Math.fround(r[a]! + r[b]!);
          break;
        case 32 satisfies Opcodes['subF32']:
          r[d] = Math.fround(r[a]! - r[b]!);
          break;
        case 33 satisfies Opcodes['mulF32']:
          r[d] = Math.fround(r[a]! * r[b]!);
          break;
        case 34 satisfies Opcodes['divF32']:
          r[d] = Math.fround(r[a]! / r[b]!);
          break;
        case 35 satisfies Opcodes['fmaF32']:
          r[d] = fmaF32(r[a]!, r[b]!, r[code[at + 4]!]!);
          break;
        case 36 satisfies Opcodes['negF32']:
          registers.setF32Bits(d, registers.f32Bits(a) ^ (1 << 31));
          break;
        case 37 satisfies Opcodes['absF32']:
          registers.setF32Bits(d, registers.f32Bits(a) & ~(1 << 31));
          break;
        case 38 satisfies Opcodes['eqFloat']:
          r[d] = r[a] === r[b] ? 1 : 0;
          break;
        case 39 satisfies Opcodes['neFloat']:
          r[d] = r[a] !== r[b] ? 1 : 0;
          break;
        case 40 satisfies Opcodes['ltFloat']:
          r[d] = r[a]! < r[b]! ? 1 : 0;
          break;
        case 41 satisfies Opcodes['leFloat']:
          r[d] = r[a]! <= r[b]! ? 1 : 0;
          break;
        case 42 satisfies Opcodes['intToF32']:
          r[d] = Math.fround(this.#signed(at, a));
          break;
        case 43 satisfies Opcodes['fromBits']:
          registers.setF32Bits(d, r[a]! | 0);
          break;
        case 44 satisfies Opcodes['toBits']:
          r[d] = registers.f32Bits(a);
          break;
        case 45 satisfies Opcodes['lookUp']:
          this.#lookUp(at, d, a, b, code[at + 4]!);
          break;
        case 46 satisfies Opcodes['shuffle']:
          this.#address = next;
          return 'shuffle';
      }
    }
  }

  /** Ends the shuffle at which the whole group has stopped. `threads[first]` is lane 0 of this subgroup. */
  finishShuffle(threads: readonly Thread[], first: number): void {
    const { code } = this.#machine.program;
    const at = this.#address - WIDTH;
    const [target, value, lane] = [code[at + 1]!, code[at + 2]!, code[at + 3]!];
    const { values, overflows } = this.registers;
    const source = (threads[first + values[lane]!] ?? this).registers;
    values[target] = source.values[value]!;
    overflows[target] = source.overflows[value]!;
  }

  #lookUp(at: number, target: number, a: number, b: number, c: number): void {
    const { values } = this.registers;
    const { op, args, result } = this.#machine.program.sites[at / WIDTH] as Operation;
    const { type } = args[0]!;
    let answer: number;
    if (type === 'i32') {
      const reading = READS[op];
      if (reading) this.#use(at, a, reading);
      if (reading && args.length > 1) this.#use(at, b, reading);
      answer = OPS[op].evaluate(type, values[a]! | 0, values[b]! | 0, 0);
    } else {
      answer = OPS[op].evaluate(type, values[a]!, values[b]!, values[c]!);
    }
    values[target] =
      result.type === 'i32' && GIVES_UNSIGNED.has(op) ? answer >>> 0 : normalize(result.type, answer);
  }

  /** Notes that `target`, computed from `a` and `b`, has left i32. `low` has its true low 32 bits. */
  #overflowed(at: number, target: number, a: number, b: number, low: number): void {
    const { values, overflows } = this.registers;
    const exact = values[target]!;
    if (Math.abs(exact) >= HUGE) values[target] = exact > 0 ? HUGE + (low >>> 0) : -HUGE - (-low >>> 0);
    overflows[target] = this.#overflowOf(a) || this.#overflowOf(b) || at / WIDTH + 1;
  }

  #overflowOf(register: number): number {
    const { values, overflows } = this.registers;
    return (values[register]! | 0) === values[register] ? 0 : overflows[register]!;
  }

  /**
   * An overflow passes through `abs` unless it has changed the sign, which changes the result's bits. None
   * starts here: the size of the lowest i32 is a u32.
   */
  #abs(at: number, target: number, source: number): void {
    const { values, overflows } = this.registers;
    const exact = values[source]!;
    values[target] = Math.abs(exact < 0 === (exact | 0) < 0 ? exact : this.#signed(at, source));
    overflows[target] = this.#overflowOf(source);
  }

  #signed(at: number, register: number): number {
    const value = this.registers.values[register]!;
    if ((value | 0) !== value) this.#use(at, register, 'signed');
    return value | 0;
  }

  /** In a strict run, fails if an overflow makes this reading of an integer differ from JavaScript's value. */
  #use(at: number, register: number, reading: 'signed' | 'unsigned'): void {
    const { inspector } = this.#machine;
    const origin = this.#overflowOf(register);
    if (origin === 0 || !inspector) return;
    const exact = this.registers.values[register]!;
    const wrapped = reading === 'signed' ? exact | 0 : exact >>> 0;
    if (wrapped !== exact) throw inspector.overflow(at / WIDTH, origin - 1, exact, wrapped);
  }

  /** The index in `register`, or -1 when it is out of bounds and the run is lenient. */
  #index(at: number, register: number, memory: Memory): number {
    const index = this.#signed(at, register);
    if (index >= 0 && index < memory.length) return index;
    const { inspector } = this.#machine;
    if (inspector) throw inspector.outOfBounds(at / WIDTH, this.registers.values[register]!, memory.length);
    return -1;
  }

  #watch(at: number, array: number, index: number, access: Access, repeats: boolean): void {
    const { inspector } = this.#machine;
    const conflict = inspector?.races.record(array, index, access, at / WIDTH, repeats);
    if (conflict) throw inspector!.race(at / WIDTH, index, conflict);
  }

  #load(at: number, array: number, position: number, target: number): void {
    const memory = this.#memories[array]!;
    const index = this.#index(at, position, memory);
    if (index < 0) {
      this.registers.values[target] = 0;
      return;
    }
    memory.load(index, this.registers, target);
    this.#watch(at, array, index, READ, false);
  }

  #store(at: number, array: number, position: number, source: number): void {
    const memory = this.#memories[array]!;
    const index = this.#index(at, position, memory);
    if (index >= 0) this.#watch(at, array, index, WRITE, !memory.store(index, this.registers, source));
  }

  #atomic(at: number, position: number, target: number, expected: number, source: number): void {
    const { op, array } = this.#machine.program.sites[at / WIDTH] as Atomic;
    const memory = this.#memories[array]!;
    const index = this.#index(at, position, memory);
    if (index < 0) {
      this.registers.values[target] = 0;
      return;
    }
    memory.update(op, index, this.registers, target, expected, source);
    this.#watch(at, array, index, ATOMIC, false);
  }

  #clear(memory: Memory): void {
    memory.clear();
    this.#machine.fuel -= memory.length >> 4;
  }

  #log(at: number, firstRegister: number): void {
    const call = this.#machine.program.sites[at / WIDTH] as Log;
    this.#machine.log?.(logText(call, this.registers.values.subarray(firstRegister)));
    this.#machine.fuel -= LOG_COST;
  }
}
