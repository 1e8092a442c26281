import { isControl, type Loop, type OpName } from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import { lanesOf, type VectorInstruction, type VectorProgram, type VectorStatement } from './program.js';

/** The lanes of a loop that diverges wait for the slowest. */
const DIVERGENCE_PENALTY = 1.5;
/** In cycles, as are all the costs here. A core starts two or three simple instructions in each. */
const SIMPLE = 0.4;
const PER_LANE_ACCESS = 2;
const SLOW_OPS: Partial<Record<OpName, number>> = { div: 4, divU: 4, rem: 4, remU: 4, sqrt: 5 };

/**
 * A rough time for one item, on its likely path, with `width` lanes in a machine vector. A loop whose length
 * is not known makes `unknownPasses`.
 */
export function estimateItemCycles(
  { body }: VectorProgram,
  width: number,
  unknownPasses: number,
): Steps<number> {
  const items = body.find((statement) => statement.kind === 'loop')!;
  return estimateCycles(items.body.statements, width, unknownPasses, new Set());
}

function* estimateCycles(
  statements: readonly VectorStatement[],
  width: number,
  unknownPasses: number,
  likely: Set<unknown>,
): Steps<number> {
  let cycles = 0;
  for (const statement of statements) {
    if (isDue()) yield;
    if (!isControl(statement)) {
      if (statement.kind === 'likely') likely.add(statement.result);
      cycles += instructionCycles(statement, width);
    } else if (statement.kind === 'if') {
      const first = yield* estimateCycles(statement.whenTrue.statements, width, unknownPasses, likely);
      const second = likely.has(statement.condition)
        ? 0
        : yield* estimateCycles(statement.whenFalse.statements, width, unknownPasses, likely);
      cycles += SIMPLE + Math.max(first, second);
    } else if (statement.kind === 'loop') {
      const diverges = statement.params.some((param) => param.type === 'bool' && lanesOf(param) > 1);
      const pass = SIMPLE + (yield* estimateCycles(statement.body.statements, width, unknownPasses, likely));
      cycles += pass * (passesOf(statement) ?? unknownPasses) * (diverges ? DIVERGENCE_PENALTY : 1);
    }
  }
  return cycles;
}

/** For a loop that starts by testing a counter against a constant. */
function passesOf({ params, inits, body }: Loop<VectorInstruction>): number | undefined {
  const [test, exit] = body.statements;
  if (test?.kind !== 'op' || test.op !== 'le' || exit?.kind !== 'break') return undefined;
  const [end, counter] = test.args;
  const first = inits[params.findIndex((param) => param === counter)];
  return end?.kind === 'constant' && first?.kind === 'constant'
    ? Math.max(1, end.value - first.value)
    : undefined;
}

function instructionCycles(instruction: VectorInstruction, width: number): number {
  const lanes =
    'lanes' in instruction ? instruction.lanes : instruction.result ? lanesOf(instruction.result) : 1;
  const isByLane =
    ['gather', 'scatter', 'spaced', 'update'].includes(instruction.kind) ||
    ('stride' in instruction && Math.abs(instruction.stride) > 1);
  if (isByLane && lanes > 1) return lanes * PER_LANE_ACCESS;
  return (
    Math.ceil(lanes / width) * (instruction.kind === 'op' ? (SLOW_OPS[instruction.op] ?? SIMPLE) : SIMPLE)
  );
}
