import { commentText, isControl, type KernelIR } from '@lanewise/core/compiler';
import { mapSteps, printStatements, visitStatements, type Steps } from '@lanewise/core/stepwise';
import type { MachineBlock, Routine, Target } from '../machine/program.js';
import { machineProgram } from '../machine-program.js';
import { CDialect } from './dialect.js';
import { ENTRY_POINT, type KernelSource } from './kernel-abi.js';
import { valueText } from './spelling.js';
import { isLong, longTable, shortTable } from './tables.js';

export interface GenerateOptions {
  readonly mode: 'checked' | 'unchecked';
  /** The f32 lanes of one machine vector: 4, 8 or 16. */
  readonly lanes: number;
}

/** What a branch, or a routine that has branches inside it, costs a C compiler beside a plain statement. */
const BRANCH_SIZE = 8;

function targetFor(width: number): Target {
  return {
    width,
    addressing: 'indexed',
    fuses: 'everything',
    hasLaneShifts: true,
    // The vector extensions cannot say them.
    hasMaskedMoves: false,
    hasCalls: true,
    hasPrefetch: true,
    lifts: false,
  };
}

export function* generateC(ir: KernelIR, { mode, lanes }: GenerateOptions): Steps<KernelSource> {
  const program = yield* machineProgram(ir, mode, targetFor(lanes));
  const { body, routines, tables, scratchBytes, atomics, span, axes, itemCycles, strays } = program;
  const size = yield* sizeOf(body);
  const dialect = new CDialect();
  const functions = yield* mapSteps(routines, (routine) => printRoutine(dialect, routine));
  const lines = yield* printStatements(dialect, body.statements, 1);
  const [short, long]: [string[], string[]] = [[], []];
  for (const [index, { table }] of tables.entries()) {
    if (isLong(table)) long.push(...(yield* longTable(`table${index}`, table)));
    else short.push(shortTable(`table${index}`, table));
  }
  const items = (axis: number): string => `(words[${axis}] + ${span[axis]! - 1}) / ${span[axis]}`;
  const code = [
    `/* ${commentText(ir.name)} */`,
    dialect.speller.toString(),
    ...short,
    ...functions,
    '',
    `static unsigned run(\n    ${[...dialect.inputs.keys()].join(',\n    ')}) {`,
    ...lines,
    '  return 0;',
    '}',
    '',
    `__attribute__((visibility("default")))`,
    `unsigned ${ENTRY_POINT}(const u64 *words, u64 begin, u64 end, char *scratch) {`,
    `  u64 width = ${items(axes[0])}, height = ${items(axes[1])}, row = begin / width;`,
    `  return run(${[...dialect.inputs.values()].join(', ')});`,
    '}',
    '',
  ].join('\n');
  return {
    code,
    tables: long,
    size,
    span,
    axes,
    scratchBytes,
    atomics,
    strays,
    itemCycles,
  };
}

function* printRoutine(dialect: CDialect, { name, params, body }: Routine): Steps<string> {
  const c = dialect.speller;
  const [result] = body.yields;
  const declarations = params.map((param) => `${c.typeOf(param)} ${valueText(param)}`);
  return [
    `OUT_OF_LINE ${result ? c.typeOf(result) : 'void'} ${name}(${declarations.join(', ')}) {`,
    ...(yield* printStatements(dialect, body.statements, 1)),
    ...(result ? [`  return ${valueText(result)};`] : []),
    '}',
  ].join('\n');
}

function* sizeOf({ statements }: MachineBlock): Steps<number> {
  let size = 0;
  yield* visitStatements(statements, (statement) => {
    size += isControl(statement) || statement.kind === 'call' ? BRANCH_SIZE : 1;
  });
  return size;
}
