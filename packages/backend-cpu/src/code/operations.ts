/** What the rules of every target do alike with an operation. */
import type { Value, Variable } from '@lanewise/core/compiler';
import type { Rule } from './architecture.js';
import { isFloat } from './builder.js';

/** On scalars or on vectors. */
export interface Operation {
  readonly args: readonly Value[];
  readonly result: Variable;
}

/** For an operation that commutes: a constant comes second. */
export function ordered({ args }: Operation): [Value, Value] {
  return (args[0]!.kind === 'constant' ? args.toReversed() : args) as [Value, Value];
}

/** The rule for floats where the result is one. */
export function byType<O extends Operation>(floats: Rule<Operation>, integers: Rule<O>): Rule<O> {
  return (b, operation) => (isFloat(operation.result.type) ? floats : integers)(b, operation);
}
