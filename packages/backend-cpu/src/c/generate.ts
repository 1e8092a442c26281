import type { KernelIR } from '@lanewise/core/compiler';
import { printStatements, type Steps } from '@lanewise/core/stepwise';
import { estimateItemCycles } from '../lowering/cost.js';
import { vectorProgram } from '../vector-program.js';
import { CDialect } from './dialect.js';
import { EntryPoint } from './entry-point.js';
import type { KernelSource } from './kernel-abi.js';
import { Prelude } from './prelude.js';
import { Registers } from './registers.js';

export interface GenerateOptions {
  readonly mode: 'checked' | 'unchecked';
  /** The f32 lanes of one machine vector: 4, 8 or 16. */
  readonly lanes: number;
}

/** About what a core sustains. */
const INSTRUCTIONS_PER_CYCLE = 2.5;

export function* generateC(ir: KernelIR, { mode, lanes }: GenerateOptions): Steps<KernelSource> {
  const program = yield* vectorProgram(ir, { mode, width: lanes, fuses: true });
  const prelude = new Prelude();
  const body = yield* printStatements(
    new CDialect(new Registers(prelude, lanes), program.arrays),
    program.body,
    1,
  );
  const entry = new EntryPoint(program, prelude);
  return {
    code: entry.print(body),
    tables: yield* entry.longTables(),
    span: program.span,
    scratchBytes: entry.scratchBytes,
    itemCost: (yield* estimateItemCycles(program, lanes, Infinity)) * INSTRUCTIONS_PER_CYCLE,
  };
}
