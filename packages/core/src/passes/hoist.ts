import { changesIn, type Changes } from '../analysis/changes.js';
import { analyzeUniformity, type Uniformity } from '../analysis/uniformity.js';
import { memoryOf } from '../ir/aliases.js';
import { hasEffect } from '../ir/effects.js';
import type {
  Block,
  Break,
  KernelIR,
  Load,
  Loop,
  Operation,
  Statement,
  Value,
  Variable,
} from '../ir/nodes.js';
import { constant } from '../ir/values.js';
import {
  blocksOf,
  firstFreeId,
  mapBlocks,
  operandsOf,
  replaceStatements,
  resultsOf,
  someStatement,
} from '../ir/walk.js';
import { andThen, isDue, mapSteps, toSteps, type Steps, type Work } from '../steps.js';

/** A loop's first test is computed again in front of it only if it is this short. */
const MAX_TEST_LENGTH = 6;

/**
 * Moves what is the same in every pass out of its loop. A load is made only where the loop would have made
 * it, since in unchecked mode one too many may crash.
 */
export function* hoistInvariants(ir: KernelIR): Steps<KernelIR> {
  if (!someStatement(ir.body.statements, (statement) => statement.kind === 'loop')) return ir;
  const hoister = new Hoister(ir);
  const body = yield* replaceStatements(ir.body, (statement: Statement) =>
    statement.kind === 'loop' ? hoister.hoist(statement) : statement,
  );
  return hoister.moved ? { ...ir, body } : ir;
}

class Hoister {
  moved = false;
  readonly #ir: KernelIR;
  readonly #changes: Changes;
  #uniformity: Uniformity | undefined;
  #nextId: number | undefined;

  constructor(ir: KernelIR) {
    this.#ir = ir;
    this.#changes = changesIn(ir);
  }

  /** Gives what has been moved out of the loop, and then the loop. */
  *hoist(loop: Loop): Steps<Statement[]> {
    const outside: Statement[] = [];
    const changing = new Set<Value>(loop.params);
    const changedMemories = this.#changes(loop);
    const hasFixedOperands = (statement: Statement): boolean =>
      !operandsOf(statement).some((value) => changing.has(value));
    const isFixed = (statement: Statement): boolean =>
      (hasEffect(statement, 'pure') || statement.kind === 'if') &&
      hasFixedOperands(statement) &&
      blocksOf(statement).every(
        (block) => block.statements.every(isFixed) && !block.yields.some((value) => changing.has(value)),
      );

    /** Returns what stays of a statement. */
    const sift = (statement: Statement): Work<Statement[]> => {
      if (isFixed(statement)) {
        outside.push(statement);
        return [];
      }
      for (const result of resultsOf(statement)) changing.add(result);
      if (statement.kind !== 'if' || hasFixedOperands(statement)) return [statement];
      // Under a fixed condition an arm may never run at all, so only the others are sifted.
      const arm = (block: Block): Steps<Block> =>
        andThen(mapSteps(block.statements, sift), (parts) => ({ ...block, statements: parts.flat() }));
      return andThen(mapBlocks(statement, arm), (sifted) => [sifted]);
    };

    const staying: Statement[] = [];
    const exits: Break[] = [];
    /** What comes before the first `break`, if it is worth computing again. */
    let test: readonly Operation[] | undefined;
    let skipsLoop: Value | undefined;
    for (const statement of loop.body.statements) {
      if (isDue()) yield;
      if (statement.kind === 'break' && exits.push(statement) === 1 && staying.length <= MAX_TEST_LENGTH) {
        test = staying.every((inner) => inner.kind === 'op') ? [...staying] : undefined;
      }
      if (
        statement.kind === 'load' &&
        hasFixedOperands(statement) &&
        !changedMemories.has(memoryOf(this.#ir, statement.array))
      ) {
        if (exits.length === 0) {
          outside.push(statement);
          continue;
        }
        if (exits.length === 1 && (yield* this.#keepsUniformity(statement, exits[0]!))) {
          skipsLoop ??= test && this.#firstTest(loop, test, exits[0]!, outside);
          if (skipsLoop) {
            outside.push(this.#unless(skipsLoop, statement));
            continue;
          }
        }
      }
      staying.push(...(yield* toSteps(sift(statement))));
    }
    this.moved ||= outside.length > 0;
    return [...outside, { ...loop, body: { statements: staying, yields: loop.body.yields } }];
  }

  /** Under a varying condition, a uniform load would give a varying result. */
  *#keepsUniformity(load: Load, exit: Break): Steps<boolean> {
    this.#uniformity ??= yield* analyzeUniformity(this.#ir);
    return this.#uniformity.isUniform(exit.condition) || !this.#uniformity.isUniform(load.result);
  }

  /** Computes, in front of the loop, whether its first pass ends at `exit`. `test` is what comes before that. */
  #firstTest(loop: Loop, test: readonly Operation[], exit: Break, outside: Statement[]): Value {
    const first = new Map<Value, Value>(loop.params.map((param, index) => [param, loop.inits[index]!]));
    for (const operation of test) {
      const result = this.#variableLike(operation.result);
      outside.push({ ...operation, args: operation.args.map((arg) => first.get(arg) ?? arg), result });
      first.set(operation.result, result);
    }
    return first.get(exit.condition) ?? exit.condition;
  }

  #unless(condition: Value, load: Load): Statement {
    const result = this.#variableLike(load.result);
    const whenTrue = { statements: [], yields: [constant(result.type, 0)] };
    const whenFalse = { statements: [{ ...load, result }], yields: [result] };
    return { kind: 'if', condition, whenTrue, whenFalse, results: [load.result], at: load.at };
  }

  #variableLike({ type }: Variable): Variable {
    this.#nextId ??= firstFreeId(this.#ir.body);
    return { kind: 'variable', id: this.#nextId++, type };
  }
}
