/**
 * An index is of use only where it is whole, so a quotient of arguments in one, as in `i + n / 2`, is expected to be.
 * The host can tell for each launch, and the kernel then needs no fractions.
 */
import { Definitions } from '../analysis/values/definitions.js';
import { evaluate } from '../ir/evaluate.js';
import type { Constant, KernelIR, Operation, Value } from '../ir/nodes.js';
import { rewrite } from '../ir/rewrite.js';
import { constant } from '../ir/values.js';
import { finish, type Steps } from '../steps.js';
import { operationsNamed } from './checks.js';
import { ROUNDINGS } from './families.js';
import { isNumber } from './forms.js';
import { VariantsBySize, type LaunchValues, type NumberTarget, type Variants } from './variants.js';

/** The host computes no longer an expression than this at each launch. */
const MAX_DEPTH = 8;

/** The usual variant has those quotients truncated. A launch in which that would show gets the kernel as it was written. */
export function* variantsByQuotients(ir: KernelIR, target: NumberTarget): Steps<Variants> {
  const definitions = yield* Definitions.find(ir.body.statements);
  const valueIn = (value: Value, launch?: LaunchValues, depth = 0): Value | undefined => {
    const source = definitions.of(value);
    if (source?.kind === 'scalar') return constant(value.type, launch?.scalars[source.index] ?? 1);
    if (source?.kind === 'length') return constant(value.type, launch?.buffers[source.array]!.length ?? 1);
    if (source?.kind !== 'op' || depth === MAX_DEPTH) return value;
    return evaluate(
      source.op,
      source.args.map((arg) => valueIn(arg, launch, depth + 1)),
      value.type,
    );
  };
  const parts = definitions.ancestry(
    operationsNamed(definitions, 'toIndex').map(({ args }) => args[0]!),
    (value) => isNumber(value) && !ROUNDINGS.has(definitions.operationOf(value)?.op ?? ''),
  );
  const quotients = operationsNamed(definitions, 'div').filter(
    ({ result }) => isNumber(result) && parts.has(result) && valueIn(result),
  );
  if (quotients.length === 0) return yield* VariantsBySize.of(ir, target);
  const truncated = yield* rewrite(ir, (one, rewriter) =>
    quotients.includes(one as Operation)
      ? [rewriter.op('trunc', rewriter.instruction(one as Operation), one.at)]
      : undefined,
  );
  const whole = yield* VariantsBySize.of(truncated, target);
  let others: Variants | undefined;
  return {
    usual: whole.usual,
    choose: (launch) =>
      (quotients.every(({ result }) =>
        Number.isInteger((valueIn(result, launch) as Constant | undefined)?.value),
      )
        ? whole
        : (others ??= finish(VariantsBySize.of(ir, target)))
      ).choose(launch),
  };
}
