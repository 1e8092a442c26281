import {
  Definitions,
  forEachStatement,
  type Block,
  type If,
  type Leaf,
  type Value,
} from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';

/** Few threads of a grid lie below a constant this small. */
export const EDGE_WIDTH = 64;

export interface Expectation {
  readonly answer: boolean;
  /** Otherwise the condition only chooses between two values. */
  readonly branches: boolean;
}

/**
 * Guesses which way each condition goes for most threads: towards the arm that does the work, and away from
 * a `break` or a `fail`. A wrong guess costs time, never a result.
 */
export function* guessConditions(
  definitions: Definitions,
  isUniform: (value: Value) => boolean,
): Steps<Map<Value, Expectation>> {
  const choices: [Value, boolean][] = [];
  const expectations = new Map<Value, boolean>();

  function expect(condition: Value, answer: boolean): void {
    const pending: [Value, boolean][] = [[condition, answer]];
    for (const [value, wanted] of pending) {
      if (expectations.has(value)) continue;
      expectations.set(value, wanted);
      const { op, args = [] } = definitions.operationOf(value) ?? {};
      if (op === 'not') pending.push([args[0]!, !wanted]);
      if (op === (wanted ? 'and' : 'or')) pending.push([args[0]!, wanted], [args[1]!, wanted]);
    }
  }

  /** Whether `other` looks like what replaces `usual` at an edge: a fixed value, or a correction of it. */
  function isFallback(other: Value, usual: Value): boolean {
    if (other.kind === 'constant' || isUniform(other)) return usual.kind === 'variable' && !isUniform(usual);
    return (
      isStep(usual, other) ||
      (!isStep(other, usual) && (definitions.operationOf(other)?.args.includes(usual) ?? false))
    );
  }

  /** Whether it is, or may be, the number that is compared. A mirrored edge replaces that only where it is outside. */
  function isTested(arm: Value, condition: Value): boolean {
    const { op, args = [] } = definitions.operationOf(arm) ?? {};
    const compared = definitions.operationOf(condition)?.args ?? [];
    return [arm, ...(op === 'select' ? args : [])].some(
      (one) => one.kind === 'variable' && compared.includes(one),
    );
  }

  /** As `i + 1` is from `i`. It is the step that an edge forbids. */
  function isStep(value: Value, from: Value): boolean {
    const { op, args: [a, b] = [] } = definitions.operationOf(value) ?? {};
    return op === 'add' && a === from && b!.kind === 'constant' && Math.abs(b!.value) < EDGE_WIDTH;
  }

  for (const statement of definitions.statements) {
    if (isDue()) yield;
    if (statement.kind === 'break') expect(statement.condition, false);
    if (statement.kind === 'op' && statement.op === 'usually') expect(statement.args[0]!, true);
    if (statement.kind === 'if') {
      const balance = sizeOf(statement.whenTrue) - sizeOf(statement.whenFalse);
      const failsWhen = failingCase(statement);
      if (failsWhen !== undefined) expect(statement.condition, !failsWhen);
      else if (balance !== 0) expect(statement.condition, balance > 0);
    }
    if (statement.kind === 'op' && statement.op === 'select') {
      const [condition, a, b] = statement.args as [Value, Value, Value];
      if (isFallback(a, b) !== isFallback(b, a)) choices.push([condition, isFallback(b, a)]);
      else if (isTested(a, condition) !== isTested(b, condition))
        choices.push([condition, isTested(a, condition)]);
    }
  }
  const branches = new Set(expectations.keys());
  for (const [condition, answer] of choices) expect(condition, answer);
  return new Map(
    [...expectations].map(([value, answer]) => [value, { answer, branches: branches.has(value) }]),
  );
}

/** The value of the condition that surely leads to a `fail`, if one does. */
export function failingCase({ whenTrue, whenFalse }: If<Leaf>): boolean | undefined {
  const fails = ({ statements }: Block<Leaf>): boolean => statements.some(({ kind }) => kind === 'fail');
  return fails(whenTrue) || (fails(whenFalse) ? false : undefined);
}

export function sizeOf(block: Pick<Block, 'statements'>): number {
  let size = 0;
  forEachStatement(block.statements, () => size++);
  return size;
}
