/** A vector program as a flat list of what makes each value, for the analyses that need no more of its control flow. */
import { forEachMerge, isControl, type Loop, type Value, type Variable } from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import type { VectorInstruction, VectorProgram, VectorStatement } from './program.js';

/** An instruction, or else a parameter or result that takes the value of one of its `args`. */
export interface Source {
  readonly instruction?: VectorInstruction;
  readonly result?: Variable | undefined;
  readonly args: readonly Value[];
  /** For a loop's parameter, whose `args` are its first value and its next. */
  readonly loop?: Loop<VectorInstruction>;
  /** Whether it is outside the loop that does the work, or off the likely path there. */
  readonly isRare: boolean;
}

export interface Flow {
  /** Each comes after its operands, but for the next value of a parameter. */
  readonly sources: readonly Source[];
  readonly sourceOf: ReadonlyMap<Value, Source>;
}

export function* flowOf({ body, item }: VectorProgram): Steps<Flow> {
  const sources = [] as Source[];
  const sourceOf = new Map<Value, Source>();
  const add = (source: Source): void => {
    sources.push(source);
    if (source.result) sourceOf.set(source.result, source);
  };
  function* visit(statements: readonly VectorStatement[], isRare: boolean): Steps {
    for (const statement of statements) {
      if (isDue()) yield;
      if (!isControl(statement)) {
        add({ instruction: statement, result: statement.result, args: statement.args, isRare });
        continue;
      }
      const merges: Source[] = [];
      forEachMerge(statement, (result, args) => merges.push({ result, args, isRare }));
      if (statement.kind === 'loop') {
        for (const param of merges.splice(0, statement.params.length)) add({ ...param, loop: statement });
        yield* visit(statement.body.statements, isRare && statement.params[0] !== item.counter);
      } else if (statement.kind === 'if') {
        const isLikely = sourceOf.get(statement.condition)?.instruction?.kind === 'likely';
        yield* visit(statement.whenTrue.statements, isRare);
        yield* visit(statement.whenFalse.statements, isRare || isLikely);
      }
      merges.forEach(add);
    }
  }
  yield* visit(body, true);
  return { sources, sourceOf };
}

/** The operands of `value`, if that operation makes it. */
export function operandsFor(
  { sourceOf }: Flow,
  value: Value,
  op: string,
): readonly [Value, Value] | undefined {
  const instruction = sourceOf.get(value)?.instruction;
  return instruction?.kind === 'op' && instruction.op === op
    ? (instruction.args as [Value, Value])
    : undefined;
}
