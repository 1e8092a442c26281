import { analyzeUniformity } from '../analysis/uniformity.js';
import type { KernelIR, Operation, Statement, Value } from '../ir/nodes.js';
import { rewrite } from '../ir/rewrite.js';
import { blocksOf, exitsOf, operandsOf, someStatement, visitStatements } from '../ir/walk.js';
import { isDue, type Steps } from '../steps.js';

/** Makes `-a * b` of `-(a * b)`, as minifiers do, so that the two fuse alike. It keeps every result. */
export function* negateFactors(ir: KernelIR): Steps<KernelIR> {
  const uses = new Map<Value, number>();
  const products = new Map<Value, Operation>();
  const negations: Operation[] = [];
  const count = (value: Value): unknown => uses.set(value, (uses.get(value) ?? 0) + 1);
  yield* visitStatements(ir.body.statements, (statement) => {
    operandsOf(statement).forEach(count);
    for (const block of blocksOf(statement)) block.yields.forEach(count);
    if (isProduct(statement)) products.set(statement.result, statement);
    else if (statement.kind === 'op' && statement.op === 'neg') negations.push(statement);
  });
  const moved = new Set(
    negations.map(({ args }) => args[0]!).filter((value) => products.has(value) && uses.get(value) === 1),
  );
  if (moved.size === 0) return ir;
  // Again, for a minus before a minus.
  return yield* negateFactors(
    yield* rewrite(ir, (statement, rewriter) => {
      if (statement.kind !== 'op') return undefined;
      const { op, args, result, at } = statement;
      if (op === 'neg' && moved.has(args[0]!)) return rewriter.values(args);
      if (!moved.has(result)) return undefined;
      const [a, b] = rewriter.values(args) as [Value, Value];
      return [rewriter.op('mul', [rewriter.op('neg', [a], at), b], at)];
    }),
  );
}

/**
 * A float product that is only ever added or subtracted becomes an `fma` in each of those sums. Where both
 * operands are such products, the left one is fused. This changes results, so it goes by data flow alone.
 */
export function* fuseProducts(ir: KernelIR): Steps<KernelIR> {
  const products = new Map<Value, Operation>();
  const sums: Operation[] = [];
  const otherwiseUsed: Value[] = [];
  const totals = yield* carriedByUnevenLoops(ir);
  yield* visitStatements(ir.body.statements, (statement) => {
    if (isSum(statement) && !statement.args.some((arg) => totals.has(arg))) {
      sums.push(statement);
      return;
    }
    if (isProduct(statement)) products.set(statement.result, statement);
    for (const value of operandsOf(statement)) otherwiseUsed.push(value);
    for (const block of blocksOf(statement)) for (const value of block.yields) otherwiseUsed.push(value);
  });
  for (const value of otherwiseUsed) {
    products.delete(value);
    if (isDue()) yield;
  }
  if (products.size === 0) return ir;
  const stillNeeded = new Set(sums.filter(({ args }) => products.has(args[0]!)).map(({ args }) => args[1]));

  return yield* rewrite(ir, (statement, rewriter) => {
    if (statement.kind === 'op' && products.has(statement.result) && !stillNeeded.has(statement.result))
      return [];
    if (!isSum(statement)) return undefined;
    const { op, args, at } = statement;
    const side = args.findIndex((arg) => products.has(arg));
    if (side < 0) return undefined;
    const operands = rewriter.values([...products.get(args[side]!)!.args, args[1 - side]!]);
    if (op === 'sub') {
      const subtracted = side === 0 ? 2 : 0;
      operands[subtracted] = rewriter.op('neg', [operands[subtracted]!], at);
    }
    return [rewriter.op('fma', operands, at)];
  });
}

/**
 * Threads whose loops differ in length cannot take turns to hide a wait. Each pass of a running total waits for
 * the last, and a sum is ready sooner than an `fma`.
 */
function* carriedByUnevenLoops(ir: KernelIR): Steps<Set<Value>> {
  const carried = new Set<Value>();
  if (!someStatement(ir.body.statements, ({ kind }) => kind === 'loop')) return carried;
  const uniformity = yield* analyzeUniformity(ir);
  yield* visitStatements(ir.body.statements, (loop) => {
    if (loop.kind !== 'loop' || exitsOf(loop).every((exit) => uniformity.isUniform(exit.condition))) return;
    for (const param of loop.params) carried.add(param);
  });
  return carried;
}

function isProduct(statement: Statement): statement is Operation & { op: 'mul' } {
  return statement.kind === 'op' && statement.op === 'mul' && statement.result.type !== 'i32';
}

function isSum(statement: Statement): statement is Operation & { op: 'add' | 'sub' } {
  return (
    statement.kind === 'op' &&
    (statement.op === 'add' || statement.op === 'sub') &&
    statement.result.type !== 'i32'
  );
}
