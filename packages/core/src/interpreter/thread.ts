import { failureOf } from '../ir/failures.js';
import { fmaF32 } from '../ir/fma.js';
import { logText } from '../ir/log-text.js';
import type { Atomic, Log, Operation } from '../ir/nodes.js';
import { OPS } from '../ir/ops.js';
import { quickFma } from './quick-fma.js';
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
    const r = registers.values;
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
          break;
        case 1 satisfies Opcodes['select']:
          r[d] = r[r[a] ? b : code[at + 4]!]!;
          break;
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
        case 11 satisfies Opcodes['print']:
          this.#log(at, d);
          break;
        case 12 satisfies Opcodes['add_i32']:
          r[d] = (r[a]! + r[b]!) | 0;
          break;
        case 13 satisfies Opcodes['sub_i32']:
          r[d] = (r[a]! - r[b]!) | 0;
          break;
        case 14 satisfies Opcodes['mul_i32']:
          r[d] = Math.imul(r[a]!, r[b]!);
          break;
        case 15 satisfies Opcodes['neg_i32']:
          r[d] = -r[a]! | 0;
          break;
        case 16 satisfies Opcodes['abs_i32']:
          r[d] = Math.abs(r[a]!) | 0;
          break;
        case 17 satisfies Opcodes['min_i32']:
          r[d] = Math.min(r[a]!, r[b]!);
          break;
        case 18 satisfies Opcodes['max_i32']:
          r[d] = Math.max(r[a]!, r[b]!);
          break;
        case 19 satisfies Opcodes['eq']:
          r[d] = r[a] === r[b] ? 1 : 0;
          break;
        case 20 satisfies Opcodes['ne']:
          r[d] = r[a] !== r[b] ? 1 : 0;
          break;
        case 21 satisfies Opcodes['lt']:
          r[d] = r[a]! < r[b]! ? 1 : 0;
          break;
        case 22 satisfies Opcodes['le']:
          r[d] = r[a]! <= r[b]! ? 1 : 0;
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
        case 26 satisfies Opcodes['not_bool']:
          r[d] = 1 - r[a]!;
          break;
        case 27 satisfies Opcodes['shl']:
          r[d] = r[a]! << r[b]!;
          break;
        case 28 satisfies Opcodes['shr']:
          r[d] = r[a]! >> r[b]!;
          break;
        case 29 satisfies Opcodes['shrU']:
          r[d] = (r[a]! >>> r[b]!) | 0;
          break;
        case 31 satisfies Opcodes['add_f32']:
          r[d] = Math.fround(r[a]! + r[b]!);
          break;
        case 32 satisfies Opcodes['sub_f32']:
          r[d] = Math.fround(r[a]! - r[b]!);
          break;
        case 33 satisfies Opcodes['mul_f32']:
          r[d] = Math.fround(r[a]! * r[b]!);
          break;
        case 34 satisfies Opcodes['div_f32']:
          r[d] = Math.fround(r[a]! / r[b]!);
          break;
        case 35 satisfies Opcodes['fma_f32']:
          r[d] = fmaF32(r[a]!, r[b]!, r[code[at + 4]!]!);
          break;
        case 38 satisfies Opcodes['fma_f64']:
          r[d] = quickFma(r[a]!, r[b]!, r[code[at + 4]!]!);
          break;
        case 36 satisfies Opcodes['neg_f32']:
          registers.setF32Bits(d, registers.f32Bits(a) ^ (1 << 31));
          break;
        case 37 satisfies Opcodes['abs_f32']:
          registers.setF32Bits(d, registers.f32Bits(a) & ~(1 << 31));
          break;
        case 42 satisfies Opcodes['intToF32']:
          r[d] = Math.fround(r[a]!);
          break;
        case 43 satisfies Opcodes['bitcast_i32']:
          registers.setF32Bits(d, r[a]! | 0);
          break;
        case 44 satisfies Opcodes['bitcast_f32']:
          r[d] = registers.f32Bits(a);
          break;
        case 45 satisfies Opcodes['lookUp']:
          this.#lookUp(at, d, a, b, code[at + 4]!);
          break;
        case 46 satisfies Opcodes['shuffle']:
          this.#address = next;
          return 'shuffle';
        case 47 satisfies Opcodes['fail']:
          throw failureOf(machine.program.ir, d);
      }
    }
  }

  /** Ends the shuffle at which the whole group has stopped. `threads[first]` is lane 0 of this subgroup. */
  finishShuffle(threads: readonly Thread[], first: number): void {
    const { code } = this.#machine.program;
    const at = this.#address - WIDTH;
    const [target, value, lane] = [code[at + 1]!, code[at + 2]!, code[at + 3]!];
    const { values } = this.registers;
    const source = (threads[first + values[lane]!] ?? this).registers;
    values[target] = source.values[value]!;
  }

  #lookUp(at: number, target: number, a: number, b: number, c: number): void {
    const { values } = this.registers;
    const { op, args, result } = this.#machine.program.sites[at / WIDTH] as Operation;
    values[target] = normalize(
      result.type,
      OPS[op].evaluate(args[0]!.type, values[a]!, values[b]!, values[c]!),
    );
  }

  /** The index in `register`, or -1 when it is out of bounds and the run is lenient. */
  #index(at: number, register: number, memory: Memory): number {
    const index = this.registers.values[register]!;
    if (index >= 0 && index < memory.length) return index;
    const { inspector } = this.#machine;
    if (inspector) throw inspector.outOfBounds(at / WIDTH, index, memory.length);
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
