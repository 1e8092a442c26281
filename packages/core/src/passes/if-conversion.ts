import { hasEffect } from '../ir/effects.js';
import type { Block, If, KernelIR, Statement, Value } from '../ir/nodes.js';
import type { OpName } from '../ir/ops.js';
import { rewrite, type Rewriter } from '../ir/rewrite.js';
import { someStatement } from '../ir/walk.js';
import type { Steps, Work } from '../steps.js';

/** Per arm. Computing this many in vain costs about as much as a branch over a vector's lanes. */
const MAX_OPERATIONS = 6;

const SLOW: ReadonlySet<OpName> = new Set(['div', 'divU', 'rem', 'remU', 'sqrt', 'wrapToInt']);

function costOf(statement: Statement): number {
  if (statement.kind === 'op') return SLOW.has(statement.op) ? Infinity : 1;
  return hasEffect(statement, 'pure') ? 0 : Infinity;
}

function isQuick({ statements }: Block): boolean {
  return statements.reduce((cost, statement) => cost + costOf(statement), 0) <= MAX_OPERATIONS;
}

/** Turns an `if` whose arms are a few quick operations into both arms and a `select` for each result. */
export function* convertIfs(ir: KernelIR): Steps<KernelIR> {
  const hasResults = (statement: Statement): boolean =>
    statement.kind === 'if' && statement.results.length > 0;
  if (!someStatement(ir.body.statements, hasResults)) return ir;

  // One arm of a guard is nearly always enough.
  const guards = new Set<Value>();
  return yield* rewrite(ir, (statement, rewriter): Work<readonly Value[] | undefined> => {
    if (statement.kind === 'op' && statement.op === 'usually') guards.add(statement.result);
    if (statement.kind !== 'if' || guards.has(statement.condition)) return undefined;
    return convert(statement, rewriter);
  });
}

function* convert(statement: If, rewriter: Rewriter): Steps<Value[]> {
  const condition = rewriter.value(statement.condition);
  const whenTrue = yield* rewriter.block(statement.whenTrue);
  const whenFalse = yield* rewriter.block(statement.whenFalse);
  if (!isQuick(whenTrue) || !isQuick(whenFalse))
    return rewriter.branch(condition, whenTrue, whenFalse, statement.at);
  for (const inner of [...whenTrue.statements, ...whenFalse.statements]) rewriter.emit(inner);
  return whenTrue.yields.map((value, index) =>
    rewriter.op('select', [condition, value, whenFalse.yields[index]!], statement.at),
  );
}
