/** Turns the lowering's program into one for a machine. Whatever targets would otherwise each work out is done here. */
import {
  constant,
  ELEMENTS,
  forEachUse,
  int,
  isControl,
  type Loop,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { isDue, toSteps, withoutDeadCode, type Steps } from '@lanewise/core/stepwise';
import type { OpenLoop } from '../block-writer.js';
import type { VectorBlock, VectorInstruction, VectorProgram } from '../lowering/program.js';
import { Entry, linesFor } from './entry.js';
import { gather, lookUp, scatter } from './gathers.js';
import { hasEffect, type MachineInstruction, type MachineProgram, type Target } from './program.js';
import { Registers } from './registers.js';
import { accessSpaced, fillLines, loadStrided, prefetchLines, storeStrided } from './strided.js';
import { updateLanes } from './updates.js';
import { acrossLanes, permuteLanes, splitOperation } from './vectors.js';
import { MachineWriter, upTo } from './writer.js';

export function* legalise(program: VectorProgram, target: Target): Steps<MachineProgram> {
  const writer = new MachineWriter(target, program.kernel.at);
  const entry = new Entry(program, writer);
  const legaliser = new Legaliser(program, entry);
  yield* entry.write(function* () {
    yield* legaliser.block({ statements: program.body, yields: [] }, []);
  });
  const { tables, tableBytes, scratchBytes } = entry;
  return {
    body: yield* withoutDeadCode({ statements: writer.scope.statements, yields: [] }, hasEffect),
    routines: [...writer.routines.values()],
    tables,
    tableBytes,
    scratchBytes,
  };
}

interface Exits {
  readonly loop: OpenLoop<MachineInstruction>;
  readonly results: readonly Variable[];
}

class Legaliser {
  readonly #program: VectorProgram;
  readonly #entry: Entry;
  readonly #writer: MachineWriter;
  readonly #registers: Registers;
  readonly #used = new Set<Value>();

  constructor(program: VectorProgram, entry: Entry) {
    this.#program = program;
    this.#entry = entry;
    this.#writer = entry.site.writer;
    this.#registers = new Registers(this.#writer);
    forEachUse(program.body, (value) => this.#used.add(value));
  }

  /** Gives the registers of what the block yields to `targets`. */
  *block({ statements, yields }: VectorBlock, targets: readonly Variable[], exits?: Exits): Steps<Value[]> {
    const [w, registers] = [this.#writer, this.#registers];
    for (const statement of statements) {
      if (isDue()) yield;
      w.at = statement.at;
      if (!isControl(statement)) {
        const values = this.#instruction(statement);
        if (statement.result) registers.define([statement.result], values!);
      } else if (statement.kind === 'break') {
        exits!.loop.exit(
          registers.part(statement.condition),
          this.#carried(statement.values, exits!.results),
        );
      } else if (statement.kind === 'loop') {
        yield* this.#loop(statement);
      } else {
        const { condition, whenTrue, whenFalse, results } = statement;
        const arm = (block: VectorBlock) => () => this.block(block, results);
        registers.define(
          results,
          yield* toSteps(w.branch(registers.part(condition), arm(whenTrue), arm(whenFalse))),
        );
      }
    }
    return this.#carried(yields, targets);
  }

  *#loop(old: Loop<VectorInstruction>): Steps {
    const { params, inits, body, results } = old;
    const values = yield* this.#writer.loop(this.#carried(inits, params), (loop) => {
      this.#registers.define(params, loop.params);
      this.#noteCounters(old, loop);
      return this.block(body, params, { loop, results });
    });
    // A loop with no exit gives nothing, and nothing after it runs.
    const nothing = (): Value[] =>
      this.#carried(
        results.map(({ type }) => constant(type, 0)),
        results,
      );
    this.#registers.define(results, values.length > 0 ? values : nothing());
  }

  #noteCounters({ params, inits, body }: Loop<VectorInstruction>, loop: OpenLoop<MachineInstruction>): void {
    const registers = this.#registers;
    for (const statement of body.statements) {
      if (statement.kind !== 'op' || statement.op !== 'add' || statement.args[1]!.kind !== 'constant')
        continue;
      const index = params.indexOf(statement.args[0] as Variable);
      if (index < 0 || body.yields[index] !== statement.result) continue;
      const progress = { loop, first: registers.part(inits[index]!), steps: [statement.args[1]!] };
      this.#entry.site.sums.counters.set(registers.part(params[index]!), progress);
    }
  }

  #carried(values: readonly Value[], targets: readonly Variable[]): Value[] {
    return values.flatMap((value, index) => this.#registers.whole(value, targets[index]));
  }

  /** Gives each register of the result. */
  #instruction(instruction: VectorInstruction): readonly Value[] | void {
    const [w, registers, entry] = [this.#writer, this.#registers, this.#entry];
    const { arrays } = entry;
    switch (instruction.kind) {
      case 'op':
        return splitOperation(registers, instruction);
      case 'input':
        return [entry.input(instruction)];
      case 'holds':
        return [entry.site.sums.hold(instruction.forms.map((form) => registers.form(form)))];
      case 'likely':
        return [w.likely(registers.part(instruction.args[0]!))];
      case 'ramp': {
        const { lanesEach, parts } = registers.splitOf(instruction.result);
        const lanesIn = (part: number): number[] =>
          upTo(lanesEach).map((lane) => ((part * lanesEach + lane) * instruction.stride) | 0);
        return parts.map((part) => w.constant('i32', lanesIn(part)));
      }
      case 'across':
        return acrossLanes(registers, instruction);
      case 'permute':
        return permuteLanes(registers, instruction);
      case 'lookup':
        return lookUp(registers, entry.site, instruction);
      case 'load':
        return loadStrided(registers, arrays[instruction.array]!, instruction);
      case 'store':
        return storeStrided(registers, arrays[instruction.array]!, instruction);
      case 'spaced':
        return accessSpaced(registers, arrays[instruction.array]!, instruction);
      case 'gather':
        return gather(registers, arrays[instruction.array]!, instruction);
      case 'scatter':
        return scatter(registers, arrays[instruction.array]!, instruction);
      case 'update': {
        const { array, result } = instruction;
        return updateLanes(
          registers,
          arrays[array]!,
          instruction,
          this.#program.arrays[array]!.element,
          this.#used.has(result),
        );
      }
      case 'prefetch':
        return prefetchLines(registers, arrays[instruction.array]!, instruction);
      case 'zero': {
        const info = this.#program.arrays[instruction.array]!;
        const bytes = 'length' in info ? info.length * ELEMENTS[info.element].bytes : 0;
        return fillLines(arrays[instruction.array]!.as('i32'), int(linesFor(bytes)), int(0));
      }
      case 'fail':
        return w.emit(instruction);
    }
  }
}
