import {
  tableBytes,
  type ElementType,
  type KernelIR,
  type SourcePosition,
  type Value,
} from '@lanewise/core/compiler';
import { finish, type Steps } from '@lanewise/core/stepwise';
import type { Mode } from '@lanewise/runtime';
import { machineProgram } from '../../machine-program.js';
import { Cells, type Site } from '../../machine/cells.js';
import type { Target } from '../../machine/program.js';
import { schedule } from '../../machine/scheduling.js';
import { sinkIntoArms } from '../../machine/sinking.js';
import { Sums } from '../../machine/sums.js';
import { MachineWriter } from '../../machine/writer.js';
import { WIDTH, type Host, type KernelCode } from '../kernel-abi.js';
import { assemble } from './assemble.js';

const NOWHERE: SourcePosition = { source: { name: '', text: '' }, start: 0, end: 0 };

/** Of the 16 of x86-64, an engine keeps one for itself, and wants another for `select`. */
const VECTOR_REGISTERS = 14;

function targetFor({ isRelaxed }: Host): Target {
  return {
    width: WIDTH,
    addressing: 'flat',
    fuses: isRelaxed ? 'vectors' : 'nothing',
    hasLaneShifts: false,
    hasMaskedMoves: false,
    hasCalls: false,
    hasPrefetch: false,
    lifts: true,
  };
}

export function* generateWasm(ir: KernelIR, mode: Mode, host: Host): Steps<KernelCode> {
  const program = yield* machineProgram(ir, mode, targetFor(host));
  const { body, span, axes, itemCycles, scratchBytes, atomics, strays } = program;
  const tables = new Uint8Array(program.tableBytes);
  for (const { table, offset } of program.tables) {
    tables.set(tableBytes(table), offset);
    yield;
  }
  return {
    bytes: yield* assemble(yield* schedule(yield* sinkIntoArms(body), VECTOR_REGISTERS), host),
    shape: { span, axes, workgroup: ir.workgroup, itemCycles, atomics, strays },
    scratchBytes,
    tables,
  };
}

/** A module of the engine's own. `cellsAt` reads the memory at any address. */
export function ownModule(
  host: Host,
  write: (writer: MachineWriter, cellsAt: (base: Value, element: ElementType) => Cells) => void,
): Uint8Array<ArrayBuffer> {
  const writer = new MachineWriter(targetFor(host), NOWHERE);
  const site: Site = {
    writer,
    sums: new Sums(writer),
    spill: { base: writer.input('scratch', 0, 'i32'), bytes: 0 },
  };
  write(writer, (base, element) => new Cells(site, { base, bytes: 0 }, element));
  return finish(assemble({ statements: writer.scope.statements, yields: [] }, host));
}
