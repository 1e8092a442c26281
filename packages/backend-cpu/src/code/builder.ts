/** What a target's rules write with. It knows the register of each of the machine program's values. */
import { ELEMENTS, type ElementType, type Value, type Variable } from '@lanewise/core/compiler';
import { formOf, wordsOf, type Form, type MachineInstruction, type Place } from '../machine/program.js';
import type { Architecture } from './architecture.js';
import { Label } from './assembler.js';
import {
  address,
  GENERAL,
  Instruction,
  MASK,
  VECTOR,
  Virtual,
  type Address,
  type File,
  type Node,
  type Opcode,
  type Operand,
  type Recipe,
} from './instructions.js';
import type { Facts } from './survey.js';

export interface Scope {
  readonly nodes: Node[];
  readonly parent: Scope | undefined;
  readonly kind: 'plain' | 'loop' | 'cold';
  readonly depth: number;
  /** How many loops it is in. */
  readonly loops: number;
  /** By what they are made from. */
  derived: Map<Virtual, Map<string, Virtual>> | undefined;
}

/** A float in a register is this long, so that an instruction on short vectors may read it from memory. */
export const LEAST_VECTOR_BYTES = 16;

export function isFloat(form: Form): boolean {
  return form === 'f32' || form === 'f64';
}

/** Of a vector, or of the register that holds a scalar. */
export function sizeOf(value: Value): number {
  const form = formOf(value);
  return (
    4 * wordsOf(value) || (isFloat(form) ? LEAST_VECTOR_BYTES : form === 'i64' || form === 'pointer' ? 8 : 4)
  );
}

export class Builder {
  readonly architecture: Architecture;
  readonly facts: Facts;
  readonly instructions: Instruction[] = [];
  scope: Scope = { nodes: [], parent: undefined, kind: 'plain', depth: 0, loops: 0, derived: undefined };
  #era = 0;
  /** These go by a variable's id. */
  readonly #registers: (Virtual | (() => Virtual))[] = [];
  readonly #definitions: MachineInstruction[] = [];
  readonly #loops: number[] = [];
  readonly #constants = new Map<string | number | Label, Virtual>();
  readonly #numbers = new Map<Virtual, number>();
  readonly #displaced = new Map<Virtual, readonly [base: Virtual, offset: number]>();

  constructor(architecture: Architecture, facts: Facts) {
    this.architecture = architecture;
    this.facts = facts;
  }

  /** A function gives the register each time that it is asked for. */
  define(variable: Variable, register: Virtual | (() => Virtual), definition?: MachineInstruction): void {
    this.#registers[variable.id] = register;
    this.#loops[variable.id] = this.scope.loops;
    if (definition) this.#definitions[variable.id] = definition;
  }

  /** The register is written at the start of each cold arm that asks for it, or else here. */
  defineSeldom(variable: Variable, write: () => Virtual): void {
    const [own, token] = [this.scope, this.virtual(GENERAL, 0)];
    const register = (): Virtual => {
      let home = own;
      for (let scope = this.scope; scope !== own; scope = scope.parent!)
        if (scope.kind === 'cold') home = scope;
      const written = (): Virtual => this.derived(token, '', write);
      return home === this.scope ? written() : this.within(home, written);
    };
    this.define(variable, register);
  }

  /** It may write instructions, so ask before setting the flags. */
  register(value: Value): Virtual {
    if (value.kind === 'constant') {
      const form = formOf(value);
      if (isFloat(form)) return this.constant(form, [value.value]);
      return this.integer(form === 'i64' ? value.value : value.value >>> 0);
    }
    const known = this.#registers[value.id]!;
    return typeof known === 'function' ? known() : known;
  }

  /** The instruction that gave the value, unless that is outside this loop, where its work is best left. */
  definition(value: Value): MachineInstruction | undefined {
    if (value.kind === 'constant' || this.#loops[value.id] !== this.scope.loops) return undefined;
    return this.#definitions[value.id];
  }

  /** The operands of the value's definition, if it is this operation and nothing else reads it. */
  match(value: Value, op: string): readonly Value[] | undefined {
    const definition = this.definition(value);
    const isOperation = definition?.kind === 'scalar' || definition?.kind === 'vector';
    return isOperation && definition.op === op && this.uses(value) === 1 ? definition.args : undefined;
  }

  /** The number in a scalar constant, or in every lane of a constant vector. */
  known(value: Value): number | undefined {
    if (value.kind === 'constant') return value.value;
    const definition = this.#definitions[value.id];
    if (definition?.kind !== 'constant') return undefined;
    const [first] = definition.lanes;
    return definition.lanes.every((lane) => Object.is(lane, first)) ? first : undefined;
  }

  /** Whether nothing can have changed memory since the register was written. */
  isFresh({ source }: Virtual): boolean {
    return source?.era === this.#era;
  }

  uses(value: Value): number {
    return value.kind === 'constant' ? Infinity : (this.facts.uses[value.id] ?? 0);
  }

  integer(value: number): Virtual {
    return this.recipe(value, GENERAL, 8, () => this.architecture.recipes.integer(value));
  }

  /** Lanes that do not fill the shortest vector are followed by zeros. */
  constant(form: Form, lanes: readonly number[]): Virtual {
    const Lanes = form === 'f64' ? Float64Array : form === 'f32' ? Float32Array : Int32Array;
    const typed = new Lanes(Math.max(lanes.length, LEAST_VECTOR_BYTES / Lanes.BYTES_PER_ELEMENT));
    typed.set(lanes);
    const { constants } = this.facts;
    const key = new Int32Array(typed.buffer).join();
    if (!constants.has(key)) constants.set(key, new Label(new Uint8Array(typed.buffer)));
    const label = constants.get(key)!;
    return this.recipe(label, VECTOR, typed.byteLength, () => this.architecture.recipes.vector(label));
  }

  /** A vector of `size` bytes with this in every lane. */
  filled(form: Form, size: number, lane: number): Virtual {
    return this.constant(form, Array<number>(size / (form === 'f64' ? 8 : 4)).fill(lane));
  }

  recipe(key: string | number | Label, file: File, bytes: number, make: () => Recipe): Virtual {
    if (!this.#constants.has(key)) this.#constants.set(key, new Virtual(file, bytes, 0, make()));
    return this.#constants.get(key)!;
  }

  general(opcode: Opcode, size: number, operands: Operand[], immediate = 0): Virtual {
    return this.#add(opcode, size, this.virtual(GENERAL, 8), operands, immediate).result!;
  }

  /** `bytes` is the size of the result, where that is not the instruction's. */
  vector(opcode: Opcode, size: number, operands: Operand[], immediate = 0, bytes: number = size): Virtual {
    const result = this.virtual(VECTOR, Math.max(bytes, LEAST_VECTOR_BYTES));
    return this.#add(opcode, size, result, operands, immediate).result!;
  }

  mask(opcode: Opcode, size: number, operands: Operand[], immediate = 0): Virtual {
    return this.#add(opcode, size, this.virtual(MASK, 8), operands, immediate).result!;
  }

  /** An instruction with no result. */
  run(opcode: Opcode, size: number, operands: Operand[], immediate = 0): Instruction {
    return this.#add(opcode, size, undefined, operands, immediate);
  }

  virtual(file: File, bytes: number, deeper = 0): Virtual {
    return new Virtual(file, bytes, this.scope.depth + deeper);
  }

  /**
   * What `write` makes from `source` and constants alone. It is written once for all the places that can see it, in
   * front of the loops that `source` is outside.
   */
  derived(source: Virtual, name: string, write: () => Virtual): Virtual {
    let [home, canLift] = [this.scope, !source.recipe];
    for (let scope: Scope | undefined = home; scope && scope.depth >= source.depth; scope = scope.parent) {
      const known = scope.derived?.get(source)?.get(name);
      if (known) return known;
      canLift &&= scope.kind !== 'cold';
      if (canLift && scope.kind === 'loop' && scope.depth > source.depth) home = scope.parent!;
    }
    const made = home === this.scope ? write() : this.within(home, write);
    const bySource = (home.derived ??= new Map());
    bySource.set(source, (bySource.get(source) ?? new Map<string, Virtual>()).set(name, made));
    return made;
  }

  /** The same for what is made from two registers. */
  derivedFromBoth(x: Virtual, y: Virtual, name: string, write: () => Virtual): Virtual {
    const [later, earlier] = x.depth > y.depth ? [x, y] : [y, x];
    if (!this.#numbers.has(earlier)) this.#numbers.set(earlier, this.#numbers.size);
    return this.derived(
      later,
      `${name} ${later === x ? 'before' : 'after'} ${this.#numbers.get(earlier)}`,
      write,
    );
  }

  /** Says that `pointer` is `offset` bytes past `base`, so that accesses need no register for it. */
  displace(pointer: Virtual, base: Virtual, offset: number): void {
    this.#displaced.set(pointer, [base, offset]);
  }

  /** The place as one sum. The target must see to it that an instruction can take it. */
  address(element: ElementType, { base, index, offset }: Place): Address {
    const { bytes } = ELEMENTS[element];
    const pointer = this.register(base);
    const [root, distance] = this.#displaced.get(pointer) ?? [pointer, 0];
    if (index?.kind === 'variable')
      return address(root, distance + offset * bytes, this.register(index), bytes);
    return address(root, distance + (offset + (index?.value ?? 0)) * bytes);
  }

  /** Makes a scope inside this one the current one. */
  open(kind: Scope['kind']): Scope {
    const { scope: parent } = this;
    const loops = parent.loops + Number(kind === 'loop');
    this.#era++;
    return (this.scope = { nodes: [], parent, kind, depth: parent.depth + 1, loops, derived: undefined });
  }

  close(): Node[] {
    const { nodes, parent } = this.scope;
    this.#era++;
    this.scope = parent!;
    return nodes;
  }

  /** Writes at the present end of a scope that is open. */
  within<T>(scope: Scope, write: () => T): T {
    const [inner, era] = [this.scope, this.#era];
    this.scope = scope;
    this.#era = -1 - this.instructions.length;
    const result = write();
    [this.scope, this.#era] = [inner, era];
    return result;
  }

  #add(
    opcode: Opcode,
    size: number,
    result: Virtual | undefined,
    operands: Operand[],
    immediate: number,
  ): Instruction {
    const instruction = new Instruction(opcode, size, result, operands, immediate, this.#era);
    if (opcode.role === 'effect') this.#era++;
    if (result) result.source = instruction;
    forEachRegister(operands, countUse);
    this.scope.nodes.push(instruction);
    this.instructions.push(instruction);
    return instruction;
  }
}

function countUse(register: Virtual): void {
  register.uses++;
}

export function forEachRegister(operands: readonly Operand[], visit: (register: Virtual) => void): void {
  for (const operand of operands) {
    if (operand.kind === 'virtual') visit(operand);
    else {
      if (operand.base.kind === 'virtual') visit(operand.base);
      if (operand.index) visit(operand.index);
    }
  }
}
