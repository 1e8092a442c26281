import type { Value } from '../../ir/nodes.js';
import type { OpName } from '../../ir/ops.js';
import { FALSE, sameValue, TRUE } from '../../ir/values.js';
import { inverseOf, type Algebra, type Identities, type Identity } from './algebra.js';

const COMPARISONS: readonly OpName[] = ['lt', 'le', 'eq', 'ne', 'ltU', 'leU'];

function areOpposite(m: Algebra, a: Value, b: Value): boolean {
  return m.match(a, 'not')?.[0] === b || m.match(b, 'not')?.[0] === a;
}

/** `and` and `or`: `decisive` is the operand that settles the answer. */
function connective(decisive: Value): Identity {
  return (m, a, b) => {
    if (sameValue(b, decisive) || areOpposite(m, a, b)) return decisive;
    return a === b || b.kind === 'constant' ? a : undefined;
  };
}

/** The negation of `value`, as a function, if that takes no `not`. */
function negation(m: Algebra, value: Value): (() => Value) | undefined {
  const negated = m.match(value, 'not');
  if (negated) return () => negated[0]!;
  for (const op of COMPARISONS) {
    const args = m.match(value, op);
    const inverse = args && inverseOf(op, args);
    if (inverse) return () => m.op(inverse.op, ...inverse.args);
  }
  return undefined;
}

/** A choice between the two integers that were compared. */
function extreme(m: Algebra, condition: Value, a: Value, b: Value): Value | undefined {
  const compared = m.match(condition, 'lt') ?? m.match(condition, 'le');
  if (!compared) return undefined;
  if (sameValue(compared[0]!, a) && sameValue(compared[1]!, b)) return m.op('min', a, b);
  return sameValue(compared[0]!, b) && sameValue(compared[1]!, a) ? m.op('max', a, b) : undefined;
}

/** The tests of a guard, `x + bound <u 2 * bound`, need only one comparison between them. */
function bothSmall(m: Algebra, a: Value, b: Value): Value | undefined {
  const first = m.match(a, 'ltU');
  const second = m.match(b, 'ltU');
  const sum = first && first[1] === second?.[1] ? m.match(first[1]!, 'add') : undefined;
  return sum && sum[0] === sum[1]
    ? m.op('ltU', m.op('maxU', first![0]!, second![0]!), first![1]!)
    : undefined;
}

/** For operations whose first operand is a bool. */
export const LOGIC_IDENTITIES: Identities = {
  and: (m, a, b, c) => connective(FALSE)(m, a, b, c) ?? bothSmall(m, a, b),
  or: connective(TRUE),
  xor: (m, a, b) => {
    if (b.kind === 'constant') return b.value ? m.op('not', a) : a;
    return a === b ? FALSE : undefined;
  },
  not: (m, a) => {
    const both = m.match(a, 'and');
    const parts = both ?? m.match(a, 'or');
    if (!parts) return negation(m, a)?.();
    const left = negation(m, parts[0]!);
    const right = negation(m, parts[1]!);
    return left && right && m.op(both ? 'or' : 'and', left(), right());
  },
  select: (m, condition, a, b) => {
    if (condition.kind === 'constant') return condition.value ? a : b;
    if (sameValue(a, b)) return a;
    const negated = m.match(condition, 'not');
    if (negated) return m.op('select', negated[0]!, b, a);
    const innerA = m.match(a, 'select');
    const innerB = m.match(b, 'select');
    if (innerA?.[0] === condition) return m.op('select', condition, innerA[1]!, b);
    if (innerB?.[0] === condition) return m.op('select', condition, a, innerB[2]!);
    if (a.type === 'i32') return extreme(m, condition, a, b);
    if (a.type !== 'bool') return undefined;
    if (a === condition || sameValue(a, TRUE)) return m.op('or', condition, b);
    if (b === condition || sameValue(b, FALSE)) return m.op('and', condition, a);
    if (a.kind === 'constant') return m.op('and', m.op('not', condition), b);
    return b.kind === 'constant' ? m.op('or', m.op('not', condition), a) : undefined;
  },
};
