import {
  TRUE,
  type ArrayInfo,
  type Dialect,
  type Register,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { lanesOf, type VectorInstruction } from '../lowering/program.js';
import { Accesses, lanesOfAccess, prefetchLines } from './accesses.js';
import { bytesOf, listLanes, scalarType } from './prelude.js';
import { laneOf, type Registers } from './registers.js';
import { scalarOperation } from './scalar-ops.js';
import { holdsText } from './sums.js';
import { updateLanes } from './updates.js';
import { acrossLanes, permuteLanes, vectorOperation } from './vector-ops.js';

/** C with the vector extensions of GCC and Clang. An input is the variable `<name><index>`. */
export class CDialect implements Dialect<VectorInstruction> {
  readonly endlessLoop: string = 'for (;;)';
  readonly #registers: Registers;
  readonly #arrays: readonly ArrayInfo[];

  constructor(registers: Registers, arrays: readonly ArrayInfo[]) {
    this.#registers = registers;
    this.#arrays = arrays;
  }

  registers(variable: Variable): readonly Register[] {
    return this.#registers.of(variable);
  }

  read(value: Value, target: Variable): readonly string[] {
    return this.#registers.read(value, lanesOf(target));
  }

  condition(value: Value): string {
    return this.#registers.scalar(value);
  }

  declare({ name, type }: Register, initial?: string): string {
    return `${type} ${name}${initial === undefined ? '' : ` = ${initial}`};`;
  }

  instruction(instruction: VectorInstruction): readonly string[] {
    const texts = this.#texts(instruction);
    if (!instruction.result) return texts;
    return this.registers(instruction.result).map((register, part) => this.declare(register, texts[part]));
  }

  /** An expression for each register of the result or, without a result, statements. */
  #texts(instruction: VectorInstruction): readonly string[] {
    const registers = this.#registers;
    switch (instruction.kind) {
      case 'op':
        return lanesOf(instruction.result) === 1
          ? [scalarOperation(registers, instruction)]
          : vectorOperation(registers, instruction);
      case 'input':
        return [`${instruction.name}${instruction.index}`];
      case 'holds':
        return [holdsText(registers.prelude, instruction)];
      case 'likely':
        return [`__builtin_expect(${registers.scalar(instruction.args[0]!)}, 1)`];
      case 'ramp': {
        const count = registers.lanesPer('i32', lanesOf(instruction.result));
        const lanes = (part: number): string =>
          listLanes(count, (lane) => (part * count + lane) * instruction.stride);
        return this.registers(instruction.result).map((_, part) => `{${lanes(part)}}`);
      }
      case 'across':
        return acrossLanes(registers, instruction);
      case 'permute':
        return permuteLanes(registers, instruction);
      case 'load':
        return this.#accesses(instruction).load(instruction);
      case 'store':
        return this.#accesses(instruction).store(instruction);
      case 'gather':
        return this.#accesses(instruction).gather(`a${instruction.array}`, instruction);
      case 'lookup': {
        const [vector, lane] = instruction.args as [Variable, Value];
        const [element, parts] = [laneOf(vector.type), registers.of(vector)];
        const spilled = `((${scalarType(element)} *)(${parts[0]!.type}[]){${parts.map(({ name }) => name).join(', ')}})`;
        return new Accesses(registers, element, lanesOf(lane)).gather(spilled, {
          args: [lane, TRUE],
          rare: false,
        });
      }
      case 'spaced':
        return this.#accesses(instruction).spaced(instruction);
      case 'scatter':
        return this.#accesses(instruction).scatter(instruction);
      case 'update':
        return updateLanes(registers, instruction, this.#arrays[instruction.array]!.element);
      case 'prefetch':
        return prefetchLines(instruction, this.#arrays[instruction.array]!.element);
      case 'fail':
        return [`return ${instruction.site};`];
      case 'zero': {
        const info = this.#arrays[instruction.array]!;
        return [
          `__builtin_memset(a${instruction.array}, 0, ${bytesOf(info.element, 'length' in info ? info.length : 0)});`,
        ];
      }
    }
  }

  #accesses(access: Parameters<typeof lanesOfAccess>[0]): Accesses {
    return new Accesses(this.#registers, this.#arrays[access.array]!.element, lanesOfAccess(access));
  }
}
