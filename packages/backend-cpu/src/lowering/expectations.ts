import {
  Definitions,
  forEachStatement,
  type Block,
  type If,
  type Leaf,
  type Value,
} from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';

/**
 * Guesses which way each condition goes for most threads: towards the arm that does the work, and away from
 * a `break` or a `fail`. A wrong guess costs time, never a result.
 */
export function* guessConditions(
  definitions: Definitions,
  isUniform: (value: Value) => boolean,
): Steps<Map<Value, boolean>> {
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
    return definitions.operationOf(other)?.args.includes(usual) ?? false;
  }

  for (const statement of definitions.statements) {
    if (isDue()) yield;
    if (statement.kind === 'break') expect(statement.condition, false);
    if (statement.kind === 'if') {
      const balance = sizeOf(statement.whenTrue) - sizeOf(statement.whenFalse);
      const failsWhen = failingCase(statement);
      if (failsWhen !== undefined) expect(statement.condition, !failsWhen);
      else if (balance !== 0) expect(statement.condition, balance > 0);
    }
    if (statement.kind === 'op' && statement.op === 'select') {
      const [condition, a, b] = statement.args as [Value, Value, Value];
      if (isFallback(a, b) !== isFallback(b, a)) expect(condition, isFallback(b, a));
    }
  }
  return expectations;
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
