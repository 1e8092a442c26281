import {
  someStatement,
  type ArrayInfo,
  type KernelIR,
  type Loop,
  type OpName,
  type Statement,
  type Uniformity,
} from '@lanewise/core/compiler';

/** A shorter row of threads spans too few cache lines for their order to matter. */
const LONG_ROW = 128;
const DIVISIONS: ReadonlySet<OpName> = new Set(['div', 'divU', 'rem', 'remU']);

/**
 * Tells the loops in which a whole group had better make one pass before the next, as if they held a barrier. Each
 * vector is then tested in each pass, which repays itself in two cases. Several vectors go through a buffer
 * once between them. And a quotient such as `index / area` is seen to be the same in all lanes.
 */
export function loopsInStep(
  { arrays, body, workgroup }: KernelIR,
  uniformity: Uniformity,
): (loop: Loop) => boolean {
  const touches = (statements: readonly Statement[], space: ArrayInfo['space']): boolean =>
    someStatement(
      statements,
      (statement) => 'array' in statement && arrays[statement.array]!.space === space,
    );
  // A local array that two regions use takes room for each thread of the group, and not just for each lane.
  if (touches(body.statements, 'local')) return () => false;

  const hasManyVectors = workgroup[0] >= LONG_ROW || workgroup[1] * workgroup[2] > 1;
  const dividesLanes = (statement: Statement): boolean =>
    statement.kind === 'op' &&
    statement.result.type === 'i32' &&
    DIVISIONS.has(statement.op) &&
    !uniformity.isUniform(statement.result);

  return ({ params, body: { statements } }) => {
    const exits = statements.flatMap((statement) => (statement.kind === 'break' ? statement.condition : []));
    return (
      // A thread's own running values are better off in registers.
      [...params, ...exits].every((value) => uniformity.isUniform(value)) &&
      touches(statements, 'buffer') &&
      (hasManyVectors || someStatement(statements, dividesLanes))
    );
  };
}
