/** Turns the lowering's program into one for a machine. Whatever targets would otherwise each work out is done here. */
import { fixedLength, int, isControl, type Value, type Variable } from '@lanewise/core/compiler';
import { isDue, toSteps, withoutDeadCode, type Steps } from '@lanewise/core/stepwise';
import { chooseLaneWidths, type LaneWidths } from '../lowering/lane-widths.js';
import type { VectorBlock, VectorInstruction, VectorProgram } from '../lowering/program.js';
import { signsThatShow } from '../lowering/signed-zeros.js';
import { accessBlocks } from './blocks.js';
import { Cells } from './cells.js';
import { Entry, linesFor } from './entry.js';
import { gather, lookUp, scatter } from './gathers.js';
import { KnownCells } from './known-cells.js';
import { MAX_NESTED_SINGLES, writeLoop, type Exits, type LoopSite } from './loops.js';
import { narrowOperation } from './narrow-operations.js';
import { permuteLanes } from './permutes.js';
import type { MachineInstruction, MachineProgram, Target } from './program.js';
import { Registers } from './registers.js';
import { accessSpaced, accessStrided, fillLines } from './strided.js';
import { updateLanes } from './updates.js';
import { acrossLanes, splitOperation } from './vectors.js';
import { MachineWriter, upTo } from './writer.js';

function isKept({ kind, result }: MachineInstruction): boolean {
  return !result || kind === 'atomic' || kind === 'call';
}

export function* legalize(program: VectorProgram, target: Target): Steps<MachineProgram> {
  const writer = new MachineWriter(target, program.kernel.at);
  const entry = new Entry(program, writer);
  const legalizer = new Legalizer(
    program,
    entry,
    yield* chooseLaneWidths(program, target.width),
    yield* signsThatShow(program),
  );
  yield* entry.write(function* () {
    yield* legalizer.block({ statements: program.body, yields: [] }, []);
  });
  const { tables, tableBytes, scratchBytes, atomics } = entry;
  return {
    body: yield* withoutDeadCode({ statements: writer.scope.statements, yields: [] }, isKept),
    at: program.kernel.at,
    variableCount: writer.nextId,
    brief: writer.brief,
    routines: [...writer.routines.values()],
    tables,
    tableBytes,
    scratchBytes,
    atomics,
  };
}

class Legalizer {
  readonly #program: VectorProgram;
  readonly #entry: Entry;
  readonly #writer: MachineWriter;
  readonly #registers: Registers;
  readonly #known: KnownCells;
  readonly #loopSite: LoopSite;
  readonly #signed: ReadonlySet<Value>;

  constructor(program: VectorProgram, entry: Entry, widths: LaneWidths, signed: ReadonlySet<Value>) {
    this.#signed = signed;
    this.#program = program;
    this.#entry = entry;
    this.#writer = entry.site.writer;
    this.#registers = new Registers(this.#writer, widths);
    const [registers, { sums }] = [this.#registers, entry.site];
    const known = (this.#known = new KnownCells(program, registers, sums));
    this.#loopSite = {
      program,
      registers,
      sums,
      known,
      block: this.block.bind(this),
      room: MAX_NESTED_SINGLES,
    };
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
        this.#known.note(statement);
      } else if (statement.kind === 'break') {
        if (statement === statements.at(-1)) exits!.loop.advance();
        this.#known.doubt();
        exits!.loop.exit(
          registers.part(statement.condition),
          registers.carried(statement.values, exits!.results),
        );
      } else if (statement.kind === 'loop') {
        registers.define(statement.results, yield* writeLoop(this.#loopSite, statement));
      } else {
        const { condition, whenTrue, whenFalse, results } = statement;
        const arm = (block: VectorBlock) => () => this.block(block, results);
        registers.define(
          results,
          yield* toSteps(w.branch(registers.part(condition), arm(whenTrue), arm(whenFalse))),
        );
      }
    }
    return registers.carried(yields, targets);
  }

  /** Gives each register of the result. */
  #instruction(instruction: VectorInstruction): readonly Value[] | void {
    const w = this.#writer;
    const registers = this.#registers;
    const entry = this.#entry;
    const cells = entry.arrays['array' in instruction ? instruction.array : 0]!;
    switch (instruction.kind) {
      case 'op': {
        const way = registers.widths.ways.get(instruction.result);
        return way
          ? narrowOperation(registers, way, instruction.result)
          : splitOperation(registers, instruction, this.#signed.has(instruction.result));
      }
      case 'input':
        return [entry.input(instruction)];
      case 'holds':
        return [entry.site.sums.hold(instruction.forms.map((form) => registers.form(form)))];
      case 'likely':
        return [w.likely(registers.part(instruction.args[0]!))];
      case 'ramp':
        return registers.pieces(instruction.result).map(({ part, count }) => {
          const lanes = upTo(count).map((lane) => ((part * count + lane) * instruction.stride) | 0);
          return w.constant('i32', lanes);
        });
      case 'across':
        return acrossLanes(registers, instruction);
      case 'permute':
        return permuteLanes(registers, instruction);
      case 'lookup':
        return lookUp(registers, entry.site, instruction);
      case 'load':
        return this.#known.load(cells, instruction);
      case 'store':
        return accessStrided(registers, cells, instruction);
      case 'spaced':
        return accessSpaced(registers, cells, instruction);
      case 'blocks':
        return accessBlocks(registers, cells, instruction);
      case 'gather':
        return gather(registers, cells, instruction);
      case 'scatter':
        return scatter(registers, cells, instruction);
      case 'update':
        return updateLanes(registers, cells, instruction, () => entry.ownsBuffer(instruction.array));
      case 'prefetch':
        return cells.prefetch(registers.form(instruction.address), instruction.lanes);
      case 'zero': {
        const info = this.#program.arrays[instruction.array]!;
        const { bytes, site, start } = cells;
        return fillLines(
          new Cells(site, start, 'i32'),
          int(linesFor((instruction.length ?? fixedLength(info)!) * bytes)),
          int(0),
        );
      }
      case 'fail':
        return w.emit(instruction);
    }
  }
}
