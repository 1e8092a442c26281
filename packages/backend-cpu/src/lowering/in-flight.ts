/** How many machine vectors a kernel should have in flight: enough to hide latency, and few enough to stay in registers. */
import {
  blocksOf,
  Definitions,
  exitsOf,
  isGuard,
  memoryOf,
  operandsOf,
  termsKey,
  type Block,
  type KernelIR,
  type Loop,
  type Statement,
  type Uniformity,
  type Value,
} from '@lanewise/core/compiler';
import { analyzeUniformity, type Steps } from '@lanewise/core/stepwise';
import { indexForm } from './index-forms.js';

/** Past this many statements a second vector in flight hides no more latency, and doubles the compile time. */
const MAX_INTERLEAVED_SIZE = 600;
/** A loop this short waits on its own results unless four vectors are in flight. */
const MAX_LATENCY_BOUND_LOOP = 14;
/** So does a chain of this many floats, which outweighs the spills. */
const MIN_LATENCY_BOUND_CHAIN = 24;
/** Where each pass waits once for the stores of the last, this many threads share the wait. */
const LANES_PER_STALL = 32;

/** At any depth, without the wide arms of guards. */
function usualStatements(
  definitions: Definitions,
  { statements }: Block,
  usual: Statement[] = [],
): Statement[] {
  for (const statement of statements) {
    usual.push(statement);
    for (const block of blocksOf(statement).slice(0, isGuard(definitions.of, statement) ? 1 : 2))
      usualStatements(definitions, block, usual);
  }
  return usual;
}

/** Integers are left out: most are indices, which take no vector. */
function isFloatVector(uniformity: Uniformity, value: Value): boolean {
  return (value.type === 'f32' || value.type === 'f64') && !uniformity.isUniform(value);
}

/** The most vectors that straight code holds at once. */
function mostHeld(uniformity: Uniformity, statements: readonly Statement[]): number {
  const held = new Set<Value>();
  let most = 0;
  for (const statement of statements.toReversed()) {
    if ('result' in statement) held.delete(statement.result!);
    for (const value of operandsOf(statement)) if (isFloatVector(uniformity, value)) held.add(value);
    most = Math.max(most, held.size);
  }
  return most;
}

/** A loop that diverges carries a mask and a result too. */
function heldBy(uniformity: Uniformity, loop: Loop): number {
  const diverges = exitsOf(loop).some(({ condition }) => !uniformity.isUniform(condition));
  return loop.params.filter((param) => isFloatVector(uniformity, param)).length + (diverges ? 2 : 0) + 1;
}

/** The most operations on floats that each wait for the one before, as in a polynomial. A fused one counts twice. */
function longestFloatChain(statements: readonly Statement[]): number {
  const lengths = new Map<Value, number>();
  let longest = 0;
  for (const statement of statements) {
    if (statement.kind !== 'op') continue;
    const { op, args, result } = statement;
    const own = result.type !== 'f32' ? 0 : op === 'fma' ? 2 : 1;
    const length = own + Math.max(...args.map((arg) => lengths.get(arg) ?? 0));
    lengths.set(result, length);
    longest = Math.max(longest, length);
  }
  return longest;
}

/** As a red-black sweep does. A load that overlaps the last vector's store waits until that has reached the cache. */
function readsBehindItsStores(
  ir: KernelIR,
  definitions: Definitions,
  statements: readonly Statement[],
): boolean {
  const indicesOf = (kind: 'load' | 'store'): [string, number][] =>
    statements.flatMap((one) => {
      if (one.kind !== kind || ir.arrays[one.array]!.space !== 'buffer') return [];
      const index = indexForm(definitions, one.args[0]!);
      return index.terms.some(([, factor]) => factor === 1)
        ? [[`${memoryOf(ir, one.array)} ${termsKey(index)}`, index.offset]]
        : [];
    });
  const stored = new Map(indicesOf('store'));
  return indicesOf('load').some(([key, offset]) => offset === (stored.get(key) ?? NaN) - 1);
}

export function* vectorsInFlight(ir: KernelIR, width: number): Steps<number> {
  const definitions = yield* Definitions.find(ir.body.statements);
  const uniformity = yield* analyzeUniformity(ir);
  const registers = width === 16 ? 32 : 16;
  const usual = usualStatements(definitions, ir.body);
  // A conversion alone may be there for a guard's wide arm, and have been lifted out of a loop.
  const hasDoubles = usual.some(
    (one) =>
      one.kind === 'op' &&
      one.result.type === 'f64' &&
      !one.op.startsWith('toFloat') &&
      !uniformity.isUniform(one.result),
  );
  const innermost = usual.flatMap((loop) => {
    const pass = loop.kind === 'loop' ? usualStatements(definitions, loop.body) : [];
    return loop.kind === 'loop' && pass.every(({ kind }) => kind !== 'loop')
      ? { loop, size: pass.length }
      : [];
  });
  if (usual.length > MAX_INTERLEAVED_SIZE) return 1;
  // With that many values at once there is work enough that waits for nothing.
  if (innermost.length === 0 && (hasDoubles || mostHeld(uniformity, usual) >= registers * 0.75)) return 1;
  if (!hasDoubles && longestFloatChain(usual) >= MIN_LATENCY_BOUND_CHAIN) return 4;
  if (innermost.length === 0)
    return readsBehindItsStores(ir, definitions, usual) ? LANES_PER_STALL / width : 2;
  const takesFour = innermost.every(
    ({ loop, size }) => size <= MAX_LATENCY_BOUND_LOOP && 4 * heldBy(uniformity, loop) <= registers,
  );
  return (takesFour ? 4 : 2) / (hasDoubles ? 2 : 1);
}
