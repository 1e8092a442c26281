/**
 * Numbers from memory and rounded floats have no bounds, so arithmetic on them is wide, though they are nearly always
 * small. A guard tests them once, in front of the statements that use them, and has a copy of those statements for
 * each answer. The ordinary analysis then finds the first copy narrow. Each guard's bound is one more scalar argument,
 * which the launch makes as large as its sizes allow.
 */
import { needsWholeGroup } from '../analysis/barriers.js';
import type { KernelIR, Statement, Value } from '../ir/nodes.js';
import { rewrite, type Rewriter } from '../ir/rewrite.js';
import { constant } from '../ir/values.js';
import { blocksOf, resultsOf } from '../ir/walk.js';
import { Cure, type Symptoms } from './cures.js';

/** Each costs a scalar argument and a copy of some code. */
const MAX_GUARDS = 32;
/** In statements, at any depth. */
const MAX_GUARDED_SIZE = 600;

interface Guard {
  readonly statements: readonly Statement[];
  readonly cure: Cure;
  readonly scalar: number;
}

class Planner {
  /** By their first statement. */
  readonly guards = new Map<Statement, Guard>();
  readonly #symptoms: Symptoms;
  readonly #uncured: Set<Statement>;
  readonly #firstScalar: number;

  constructor(ir: KernelIR, symptoms: Symptoms) {
    this.#symptoms = symptoms;
    this.#uncured = new Set(symptoms.slow);
    this.#firstScalar = ir.scalars.length;
    this.#plan(ir.body.statements);
  }

  /** Outer guards come first, so that a test stands in front of a loop where it can. */
  #plan(statements: readonly Statement[]): void {
    for (let start = 0; start < statements.length;) {
      const end = this.guards.size < MAX_GUARDS ? this.#guardFrom(statements, start) : start;
      for (const statement of statements.slice(start, Math.max(end, start + 1)))
        for (const block of blocksOf(statement)) this.#plan(block.statements);
      start = Math.max(end, start + 1);
    }
  }

  /** Gives the index after the last statement that it guards. */
  #guardFrom(statements: readonly Statement[], start: number): number {
    const { definitions } = this.#symptoms.ranges;
    const first = statements[start]!;
    const cure = new Cure(this.#symptoms, first);
    let end = start;
    for (let index = start; index < statements.length && (index === start || end > start); index++) {
      const statement = statements[index]!;
      const span = definitions.spanOf(statement);
      if (statement.kind === 'break' || span.end - definitions.spanOf(first).start > MAX_GUARDED_SIZE) break;
      const slow = definitions.statements
        .slice(span.start, span.end)
        .filter((inner) => this.#uncured.has(inner));
      if ((slow.length > 0 || end > start) && needsWholeGroup([statement])) break;
      const cured = slow.filter((inner) => cure.extendTo(inner));
      for (const inner of cured) this.#uncured.delete(inner);
      // An access goes with its index, which a vector unit would otherwise no longer see to be evenly spaced.
      const isAccess = 'array' in statement && cure.covers(statement.args[0]);
      if (cured.length > 0 || isAccess) end = index + 1;
      else if (this.#uncured.has(statement) && new Cure(this.#symptoms, statement).extendTo(statement)) break;
    }
    if (end > start)
      this.guards.set(first, {
        statements: statements.slice(start, end),
        cure,
        scalar: this.#firstScalar + this.guards.size,
      });
    return end;
  }
}

function emitTest(rewriter: Rewriter, { statements, cure, scalar }: Guard): Value {
  const { at } = statements[0]!;
  const bound = rewriter.variable('i32');
  rewriter.emit({ kind: 'scalar', index: scalar, args: [], result: bound, at });
  const tests = [
    ...[...cure.small].map((value) => rewriter.op('isSmall', [rewriter.value(value), bound], at)),
    ...[...cure.positive].map((value) => rewriter.op('lt', [constant('f64', 0), rewriter.value(value)], at)),
  ];
  return rewriter.op('usually', [tests.reduce((all, test) => rewriter.op('and', [all, test], at))], at);
}

/** Gives the same kernel if no guard would help. */
export function addGuards(ir: KernelIR, symptoms: Symptoms): KernelIR {
  if (symptoms.slow.size === 0) return ir;
  const { guards } = new Planner(ir, symptoms);
  if (guards.size === 0) return ir;
  const followers = new Set([...guards.values()].flatMap(({ statements }) => statements.slice(1)));
  let isInWideCopy = false;

  const { body } = rewrite(ir, (statement, rewriter) => {
    if (isInWideCopy) return undefined;
    if (followers.has(statement)) return rewriter.values(resultsOf(statement));
    const guard = guards.get(statement);
    if (!guard) return undefined;
    const defined = guard.statements.flatMap(resultsOf);
    const copy = (statements: readonly Statement[]): Value[] => {
      for (const inner of statements) rewriter.bind(resultsOf(inner), rewriter.copy(inner));
      return rewriter.values(defined);
    };
    const condition = emitTest(rewriter, guard);
    isInWideCopy = true;
    const whenFalse = rewriter.nested(() => copy(guard.statements));
    isInWideCopy = false;
    const whenTrue = rewriter.nested(() =>
      rewriter.repeating(guard.cure.repeated, () => copy(guard.statements)),
    );
    const results = rewriter.variablesLike(defined);
    rewriter.emit({ kind: 'if', condition, whenTrue, whenFalse, results, at: statement.at });
    rewriter.bind(defined, results);
    // A product is fused only into a sum that can see it.
    for (const inner of guard.statements)
      if (inner.kind === 'op' && (inner.op === 'mul' || inner.op === 'neg') && inner.result.type !== 'i32')
        rewriter.bind([inner.result], rewriter.copy(inner));
    return rewriter.values(resultsOf(statement));
  });
  const bounds = [...guards.keys()].map(() => ({ name: '(bound)', element: 'i32' as const }));
  return { ...ir, scalars: [...ir.scalars, ...bounds], body };
}
