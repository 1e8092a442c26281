/**
 * Numbers from memory and rounded floats have no bounds, so arithmetic on them is wide, though they are nearly always
 * small. A guard tests them once, in front of the statements that use them, and has a copy of those statements for
 * each answer. The ordinary analysis then finds the first copy narrow. Each guard's bound is one more scalar argument,
 * which the launch makes as large as its sizes allow.
 */
import { needsWholeGroup } from '../analysis/barriers.js';
import { hasEffect } from '../ir/effects.js';
import type { KernelIR, Loop, Statement, Value } from '../ir/nodes.js';
import { rewrite, type Rewriter } from '../ir/rewrite.js';
import { constant, int } from '../ir/values.js';
import { blocksOf, resultsOf } from '../ir/walk.js';
import { isDue, toSteps, type Steps } from '../steps.js';
import { attempt, canStartOver, type TestEmitter } from './attempts.js';
import { Cure, type Symptoms } from './cures.js';

/** Each costs a scalar argument and a copy of some code. */
const MAX_GUARDS = 32;
/** In statements, at any depth. */
const MAX_GUARDED_SIZE = 600;
const TOTAL_BOUND = int(2 ** 30);

interface Guard {
  readonly statements: readonly Statement[];
  readonly cure: Cure;
  readonly scalar: number;
}

class Planner {
  /** By their first statement. */
  readonly guards = new Map<Statement, Guard>();
  readonly attempts = new Map<Statement, Guard>();
  readonly #symptoms: Symptoms;
  readonly #narrowed = new Set<Value>();
  readonly #uncured: Set<Statement>;
  readonly #firstScalar: number;

  constructor(ir: KernelIR, symptoms: Symptoms) {
    this.#symptoms = symptoms;
    this.#uncured = new Set(symptoms.slow);
    this.#firstScalar = ir.scalars.length;
  }

  get count(): number {
    return this.guards.size + this.attempts.size;
  }

  /** Outer guards come first, so that a test stands in front of a loop where it can. */
  *plan(statements: readonly Statement[]): Steps {
    for (let start = 0; start < statements.length;) {
      if (isDue()) yield;
      const end = this.count < MAX_GUARDS ? this.#guardFrom(statements, start) : start;
      for (const statement of statements.slice(start, Math.max(end, start + 1)))
        if (statement.kind !== 'loop' || !this.#attempt(statement))
          for (const block of blocksOf(statement)) yield* this.plan(block.statements);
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
      const isAccess = hasEffect(statement, 'indexes') && cure.covers(statement.args[0]);
      if (cured.length > 0 || isAccess) end = index + 1;
      else if (this.#uncured.has(statement) && new Cure(this.#symptoms, statement).extendTo(statement)) break;
    }
    if (end > start)
      this.guards.set(first, {
        statements: statements.slice(start, end),
        cure,
        scalar: this.#firstScalar + this.count,
      });
    for (const value of cure.reached) this.#narrowed.add(value);
    return end;
  }

  /** Plans one if it cures what guards inside the loop could not. */
  #attempt(loop: Loop): boolean {
    const symptoms = this.#symptoms;
    const { definitions } = symptoms.ranges;
    const { start, end } = definitions.spanOf(loop);
    if (this.count >= MAX_GUARDS || end - start > MAX_GUARDED_SIZE || !canStartOver(loop)) return false;
    const cure = new Cure(symptoms, loop, true);
    const carried = loop.params.filter(
      (param) => symptoms.carried.has(param) && !this.#narrowed.has(param) && cure.extendToCarried(param),
    );
    const cured = definitions.statements
      .slice(start, end)
      .filter((inner) => this.#uncured.has(inner) && cure.extendTo(inner));
    if (carried.length === 0 && cured.every((inner) => new Cure(symptoms, inner).extendTo(inner)))
      return false;
    if (!cure.paysInside()) return false;
    this.attempts.set(loop, { statements: [loop], cure, scalar: this.#firstScalar + this.count });
    return true;
  }
}

/** Reads a guard's bound. The next `if` or loop is the code that it holds for. */
function testEmitter(rewriter: Rewriter, { statements, cure, scalar }: Guard): TestEmitter {
  const { at } = statements[0]!;
  const bound = rewriter.define('i32', { kind: 'scalar', index: scalar, args: [], at });
  const testsOf = (old: Value): Value[] => {
    const value = rewriter.value(old);
    const isSmall = rewriter.op('isSmall', [value, cure.totals.has(old) ? TOTAL_BOUND : bound], at);
    return cure.positive.has(old) ? [isSmall, rewriter.op('lt', [constant('f64', 0), value], at)] : [isSmall];
  };
  return (values) => values.flatMap(testsOf).reduce((all, test) => rewriter.op('and', [all, test], at));
}

/** Gives the same kernel if no guard would help. */
export function* addGuards(ir: KernelIR, symptoms: Symptoms): Steps<KernelIR> {
  if (symptoms.slow.size + symptoms.carried.size === 0) return ir;
  const planner = new Planner(ir, symptoms);
  yield* planner.plan(ir.body.statements);
  const { guards, attempts, count } = planner;
  if (count === 0) return ir;
  const followers = new Set([...guards.values()].flatMap(({ statements }) => statements.slice(1)));
  let isInWideCopy = false;

  /** Emits the `if` of a guard, and gives what `statements` define. */
  function* choose(
    rewriter: Rewriter,
    isSmall: Value,
    statements: readonly Statement[],
    narrow: () => Steps<Value[]>,
  ): Steps<Value[]> {
    const { at } = statements[0]!;
    const condition = rewriter.op('usually', [isSmall], at);
    isInWideCopy = true;
    const whenFalse = yield* rewriter.nested(() => copy(rewriter, statements));
    isInWideCopy = false;
    return rewriter.branch(condition, yield* rewriter.nested(narrow), whenFalse, at);
  }

  function* attempted(rewriter: Rewriter, statement: Statement): Steps<Value[] | undefined> {
    const guard = isInWideCopy ? undefined : attempts.get(statement);
    if (!guard) return undefined;
    const { definitions } = symptoms.ranges;
    const tried = attempt(rewriter, definitions, statement as Loop, guard.cure, testEmitter(rewriter, guard));
    return yield* choose(rewriter, tried.at(-1)!, [statement], () => toSteps(tried.slice(0, -1)));
  }

  function* copy(rewriter: Rewriter, statements: readonly Statement[]): Steps<Value[]> {
    for (const inner of statements)
      rewriter.bind(resultsOf(inner), (yield* attempted(rewriter, inner)) ?? (yield* rewriter.copy(inner)));
    return rewriter.values(statements.flatMap(resultsOf));
  }

  const { body } = yield* rewrite(ir, function* (statement, rewriter) {
    if (isInWideCopy) return undefined;
    if (followers.has(statement)) return rewriter.values(resultsOf(statement));
    const guard = guards.get(statement);
    if (!guard) return yield* attempted(rewriter, statement);
    const { statements, cure } = guard;
    const results = yield* choose(rewriter, testEmitter(rewriter, guard)([...cure.small]), statements, () =>
      rewriter.repeating(cure.repeated, () => copy(rewriter, statements)),
    );
    rewriter.bind(statements.flatMap(resultsOf), results);
    // A product is fused only into a sum that can see it.
    for (const inner of guard.statements)
      if (inner.kind === 'op' && (inner.op === 'mul' || inner.op === 'neg') && inner.result.type !== 'i32')
        rewriter.bind([inner.result], rewriter.instruction(inner));
    return rewriter.values(resultsOf(statement));
  });
  const bounds = Array.from({ length: count }, () => ({ name: '(bound)', element: 'i32' as const }));
  return { ...ir, scalars: [...ir.scalars, ...bounds], body };
}
