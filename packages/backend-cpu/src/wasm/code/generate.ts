/** Encodes the lowering's program as WebAssembly. */
import {
  ELEMENTS,
  isControl,
  mayFail,
  TRUE,
  type KernelIR,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { isDue, toSteps, type Steps } from '@lanewise/core/stepwise';
import type { Mode } from '@lanewise/runtime';
import { estimateItemCycles } from '../../lowering/cost.js';
import {
  lanesOf,
  type VectorBlock,
  type VectorInstruction,
  type VectorProgram,
  type VectorStatement,
} from '../../lowering/program.js';
import { vectorProgram } from '../../vector-program.js';
import type { KernelCode, Target } from '../kernel-abi.js';
import { Accesses, clear } from './accesses.js';
import { assemble } from './assemble.js';
import { displaced, type Exit, type Node } from './builder.js';
import { EntryPoint, newEntry } from './entry-point.js';
import { acrossLanes, permuteLanes } from './lanes.js';
import { laneOf, Registers, upTo, WIDTH } from './registers.js';
import { scalarOperation } from './scalar-ops.js';
import { testForms } from './sums.js';
import { updateLanes } from './updates.js';
import { vectorOperation } from './vector-ops.js';

export function* generateWasm(ir: KernelIR, mode: Mode, { isRelaxed, memory }: Target): Steps<KernelCode> {
  const program = yield* vectorProgram(ir, { mode, width: WIDTH, fuses: isRelaxed });
  const { code, parameters } = newEntry();
  const entry = new EntryPoint(program, code, parameters);
  yield* entry.write(() =>
    new Encoder(program, new Registers(code, isRelaxed), entry).statements(program.body),
  );
  const { span, axes } = program;
  return {
    bytes: yield* assemble(code, {
      memory,
      sink: parameters.scratch,
      result: mayFail(ir) ? code.int(0) : undefined,
    }),
    shape: {
      span,
      axes,
      workgroup: ir.workgroup,
      itemCycles: yield* estimateItemCycles(program, WIDTH, Infinity),
    },
    scratchBytes: entry.scratchBytes,
    tables: entry.tables,
  };
}

interface OpenLoop {
  readonly exit: Exit;
  readonly results: readonly Variable[];
}

class Encoder {
  readonly #program: VectorProgram;
  readonly #registers: Registers;
  readonly #entry: EntryPoint;
  readonly #likely = new Set<Value>();

  constructor(program: VectorProgram, registers: Registers, entry: EntryPoint) {
    this.#program = program;
    this.#registers = registers;
    this.#entry = entry;
  }

  *statements(statements: readonly VectorStatement[], loop?: OpenLoop): Steps {
    const registers = this.#registers;
    const { code } = registers;
    for (const statement of statements) {
      if (isDue()) yield;
      if (!isControl(statement)) {
        const nodes = this.#instruction(statement);
        if (statement.result) registers.define([statement.result], nodes!);
      } else if (statement.kind === 'break') {
        loop!.exit(registers.scalar(statement.condition), this.#carried(statement.values, loop!.results));
      } else if (statement.kind === 'if') {
        const { condition, whenTrue, whenFalse, results } = statement;
        const arm = (block: VectorBlock) => () => this.#block(block, results);
        registers.define(
          results,
          yield* toSteps(
            code.branch(
              registers.scalar(condition),
              arm(whenTrue),
              arm(whenFalse),
              this.#likely.has(condition),
            ),
          ),
        );
      } else {
        const { params, inits, body, results } = statement;
        const types = results.flatMap((result) => registers.typesOf(result));
        const nodes = yield* code.loop(this.#carried(inits, params), types, (current, exit) => {
          registers.define(params, current);
          return this.#block(body, params, { exit, results });
        });
        registers.define(results, nodes);
      }
    }
  }

  *#block({ statements, yields }: VectorBlock, targets: readonly Variable[], loop?: OpenLoop): Steps<Node[]> {
    yield* this.statements(statements, loop);
    return this.#carried(yields, targets);
  }

  #carried(values: readonly Value[], targets: readonly Variable[]): Node[] {
    return values.flatMap((value, index) => this.#registers.read(value, lanesOf(targets[index]!)));
  }

  /** Gives each register of the result. */
  #instruction(instruction: VectorInstruction): readonly Node[] | void {
    const [registers, entry] = [this.#registers, this.#entry];
    switch (instruction.kind) {
      case 'op':
        return lanesOf(instruction.result) === 1
          ? [scalarOperation(registers, instruction)]
          : vectorOperation(registers, instruction);
      case 'input':
        return [entry.input(instruction)];
      case 'holds':
        return [testForms(registers, instruction)];
      case 'likely':
        this.#likely.add(instruction.result);
        return [registers.scalar(instruction.args[0]!)];
      case 'ramp':
        return upTo(lanesOf(instruction.result) / WIDTH).map((part) =>
          registers.code.vector(
            Int32Array.from(upTo(WIDTH), (lane) => (part * WIDTH + lane) * instruction.stride),
          ),
        );
      case 'across':
        return acrossLanes(registers, instruction);
      case 'permute':
        return permuteLanes(registers, instruction);
      case 'lookup':
        return this.#lookUp(instruction.args[0]!, instruction.args[1]!);
      case 'load':
        return this.#accesses(instruction.array, lanesOf(instruction.result)).load(instruction);
      case 'store':
        return this.#accesses(instruction.array, instruction.lanes).store(instruction);
      case 'spaced':
        return this.#accesses(instruction.array, instruction.lanes).spaced(instruction);
      case 'gather':
        return this.#accesses(instruction.array, lanesOf(instruction.result)).gather(
          instruction.args[0]!,
          instruction.args[1]!,
        );
      case 'scatter':
        return this.#accesses(instruction.array, instruction.lanes).scatter(instruction);
      case 'update':
        return updateLanes(
          registers,
          instruction,
          entry.startOf(instruction.array),
          this.#program.arrays[instruction.array]!.element,
        );
      // WebAssembly has no such hint.
      case 'prefetch':
        return [];
      case 'fail':
        return registers.code.effect('return', [registers.code.int(instruction.site)]);
      case 'zero': {
        const info = this.#program.arrays[instruction.array]!;
        return clear(
          registers,
          entry.startOf(instruction.array),
          'length' in info ? info.length * ELEMENTS[info.element].bytes : 0,
        );
      }
    }
  }

  #accesses(array: number, lanes: number): Accesses {
    return new Accesses(
      this.#registers,
      this.#entry.startOf(array),
      this.#program.arrays[array]!.element,
      lanes,
    );
  }

  #lookUp(vector: Value, lane: Value): readonly Node[] {
    const registers = this.#registers;
    const parts = registers.read(vector, lanesOf(vector));
    const spilled = this.#entry.reserve(16 * parts.length);
    parts.forEach((part, index) => registers.code.store('v128.store', displaced(spilled, 16 * index), part));
    return new Accesses(registers, spilled, laneOf(vector.type), lanesOf(lane)).gather(lane, TRUE);
  }
}
