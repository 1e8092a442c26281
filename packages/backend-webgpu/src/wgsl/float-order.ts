/**
 * WGSL lets a driver reassociate floats, and drivers do turn `(x + c) - c` into `x`. That would break the maths
 * library's range reductions, and a user's compensated sum. A value that has passed through an integer operation
 * with an unknown operand cannot be seen through. That costs an instruction, so it is kept for the places where a
 * driver would gain by reordering: where a constant could move, or a term could cancel or be factored out.
 */
import type { KernelIR, Operation, Value } from '@lanewise/core/compiler';
import { visitStatements, type Steps } from '@lanewise/core/stepwise';

/** How far into a sum a repeated term is looked for. */
const MAX_DEPTH = 3;

interface Parts {
  readonly terms: readonly Value[];
  readonly factors: readonly Value[];
}

function partsOf({ op, args }: Operation): Parts | undefined {
  if (op === 'add' || op === 'sub') return { terms: args, factors: [] };
  if (op === 'mul' || op === 'div') return { terms: [], factors: args };
  return op === 'fma' ? { terms: args.slice(2), factors: args.slice(0, 2) } : undefined;
}

function hasConstant(values: readonly Value[]): boolean {
  return values.some(({ kind }) => kind === 'constant');
}

/** The results that must be computed just as they are written. */
export function* findPinnedFloats(ir: KernelIR): Steps<ReadonlySet<Value>> {
  const definitions = new Map<Value, Parts>();
  const negated = new Map<Value, Value>();
  const pinned = new Set<Value>();
  const unsigned = (value: Value): Value => negated.get(value) ?? value;

  function visibleIn(values: readonly Value[], depth = MAX_DEPTH): Value[] {
    return values.flatMap((value) => {
      if (value.kind === 'constant') return [];
      const parts = depth > 0 ? definitions.get(value) : undefined;
      return parts ? [value, ...visibleIn(parts.terms, depth - 1), ...visibleIn(parts.factors, 0)] : [value];
    });
  }

  function pinWhere(values: readonly Value[], test: (parts: Parts) => boolean): void {
    for (const value of values) {
      const parts = definitions.get(value);
      if (parts && test(parts)) pinned.add(value);
    }
  }

  yield* visitStatements(ir.body.statements, (statement) => {
    if (statement.kind !== 'op' || statement.args[0]!.type !== 'f32') return;
    const args = statement.args.map(unsigned);
    if (statement.op === 'neg') negated.set(statement.result, args[0]!);
    if (statement.result.type === 'bool') {
      pinWhere(
        args,
        ({ terms, factors }) => hasConstant(terms) || (hasConstant(args) && hasConstant(factors)),
      );
    }
    const parts = partsOf({ ...statement, args });
    if (!parts) return;
    const { terms, factors } = parts;
    const left = new Set(visibleIn(args.slice(0, -1)));
    const repeats = visibleIn(args.slice(-1)).some((value) => left.has(value));
    // A product that is still apart from its sum was rounded on purpose, or has another use.
    pinWhere(
      terms,
      (inner) => repeats || hasConstant([...terms, ...inner.terms]) || inner.terms.length === 0,
    );
    pinWhere(factors, (inner) => {
      // A constant may also be moved into a product, to be multiplied first.
      if (hasConstant(factors))
        return inner.terms.length === 0 || hasConstant([...inner.terms, ...inner.factors]);
      return statement.op === 'div' && repeats;
    });
    definitions.set(statement.result, parts);
  });
  return pinned;
}
