import { forEachStatement, isControl, someStatement, type OpName } from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import { programWithoutFailures } from './failure-tests.js';
import {
  lanesOf,
  type VectorBlock,
  type VectorInstruction,
  type VectorProgram,
  type VectorStatement,
} from './program.js';

/** The lanes of a loop that diverges wait for the slowest. Loops inside it add little to that. */
const DIVERGENCE_PENALTY = 1.5;
/** Threads that each keep a stack are walking trees, and soon part ways at every branch. */
const STACK_PENALTY = 3;
/** In cycles, as are all the costs here. A core starts two or three simple instructions in each. */
const SIMPLE = 0.4;
export const ASSUMED_PASSES = 16;
const PER_LANE_ACCESS = 2;
export const SLOW_OPS: Partial<Record<OpName, number>> = { div: 4, divU: 4, rem: 4, remU: 4, sqrt: 5 };

/**
 * A rough time for one item, on its likely path, with `width` lanes in a machine vector. A loop whose length
 * is not known makes `unknownPasses`.
 */
export function* estimateItemCycles(
  program: VectorProgram,
  width: number,
  unknownPasses?: number,
): Steps<number> {
  const { item, passes } = program;
  return item.passes * (yield* estimateCycles(workOf(program), { width, passes, unknownPasses }));
}

/** The body of the loop that does the work. */
export function workOf({ body, item }: VectorProgram): readonly VectorStatement[] {
  let work: readonly VectorStatement[] = [];
  forEachStatement(body, (one) => {
    if (one.kind === 'loop' && one.params[0] === item.counter) work = one.body.statements;
  });
  return work;
}

export function* cyclesPerThread(program: VectorProgram, width: number): Steps<number> {
  const { span, arrays } = program;
  const cycles = yield* estimateItemCycles(yield* programWithoutFailures(program), width);
  const keepsStacks = someStatement(
    workOf(program),
    (one) => one.kind === 'scatter' && !one.rare && arrays[one.array]!.space === 'local',
  );
  return (cycles * (keepsStacks ? STACK_PENALTY : 1)) / (span[0] * span[1] * span[2]);
}

interface Assumptions extends Pick<VectorProgram, 'passes'> {
  readonly width: number;
  readonly hasDiverged?: boolean;
  readonly unknownPasses?: number | undefined;
}

export function* estimateCycles(
  statements: readonly VectorStatement[],
  assumptions: Assumptions,
  likely: Set<unknown> = new Set(),
): Steps<number> {
  const { width, passes, unknownPasses = ASSUMED_PASSES } = assumptions;
  const inside = ({ statements: inner }: VectorBlock): Steps<number> =>
    estimateCycles(inner, assumptions, likely);
  let cycles = 0;
  for (const statement of statements) {
    if (isDue()) yield;
    if (!isControl(statement)) {
      if (statement.kind === 'likely') likely.add(statement.result);
      cycles += instructionCycles(statement, width);
    } else if (statement.kind === 'if') {
      const first = yield* inside(statement.whenTrue);
      cycles +=
        SIMPLE + Math.max(first, likely.has(statement.condition) ? 0 : yield* inside(statement.whenFalse));
    } else if (statement.kind === 'loop') {
      const diverges =
        !assumptions.hasDiverged &&
        statement.params.some((param) => param.type === 'bool' && lanesOf(param) > 1);
      const pass =
        SIMPLE +
        (yield* estimateCycles(
          statement.body.statements,
          diverges ? { ...assumptions, hasDiverged: true } : assumptions,
          likely,
        ));
      cycles +=
        pass * (passes.get(statement.params[0]!) ?? unknownPasses) * (diverges ? DIVERGENCE_PENALTY : 1);
    }
  }
  return cycles;
}

function instructionCycles(instruction: VectorInstruction, width: number): number {
  const lanes =
    'lanes' in instruction ? instruction.lanes : instruction.result ? lanesOf(instruction.result) : 1;
  const isByLane =
    ['gather', 'scatter', 'spaced', 'update'].includes(instruction.kind) ||
    ('stride' in instruction && Math.abs(instruction.stride) > 1);
  if (instruction.kind === 'blocks') return lanes * (lanesOf(instruction.args[0]!) > 1 ? 0.5 : 0.25);
  if (isByLane && lanes > 1) return lanes * PER_LANE_ACCESS;
  return (
    Math.ceil(lanes / width) * (instruction.kind === 'op' ? (SLOW_OPS[instruction.op] ?? SIMPLE) : SIMPLE)
  );
}
