import type { Value, Variable } from '@lanewise/core/compiler';

export type Term = readonly [variable: Variable, coefficient: number];

/** A sum of scalar i32 variables times constants. Terms are in order of id, and none is zero. */
export interface Linear {
  readonly terms: readonly Term[];
  readonly offset: number;
}

export function offsetOnly(offset: number): Linear {
  return { terms: [], offset };
}

export function linearOf(value: Value): Linear {
  return value.kind === 'constant' ? offsetOnly(value.value) : { terms: [[value, 1]], offset: 0 };
}

export function shift({ terms, offset }: Linear, by: number): Linear {
  return { terms, offset: offset + by };
}

export function scale({ terms, offset }: Linear, by: number): Linear {
  if (by === 0) return offsetOnly(0);
  return { terms: terms.map(([variable, coefficient]) => [variable, coefficient * by]), offset: offset * by };
}

export function plus(a: Linear, b: Linear): Linear {
  const sums = new Map(a.terms);
  for (const [variable, coefficient] of b.terms) sums.set(variable, (sums.get(variable) ?? 0) + coefficient);
  const terms = [...sums].filter(([, coefficient]) => coefficient !== 0).toSorted(([x], [y]) => x.id - y.id);
  return { terms, offset: a.offset + b.offset };
}

export function minus(a: Linear, b: Linear): Linear {
  return plus(a, scale(b, -1));
}

export function variablesOf({ terms }: Linear): Variable[] {
  return terms.map(([variable]) => variable);
}

/** Equal for forms that differ only in their offset. */
export function termsKey({ terms }: Linear): string {
  return terms.map(([variable, coefficient]) => `${coefficient}*${variable.id}`).join();
}

/** Together these keep every sum, and the sum of two such forms, far inside 64 bits. */
const MAX_TERMS = 8;
export const MAX_COEFFICIENT = 2 ** 20;

export function isModest({ terms, offset }: Linear): boolean {
  return (
    terms.length <= MAX_TERMS &&
    Math.abs(offset) <= 2 ** 32 &&
    terms.every(([, coefficient]) => Math.abs(coefficient) <= MAX_COEFFICIENT)
  );
}
