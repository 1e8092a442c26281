import type { Value, Variable } from '../../ir/nodes.js';
import type { OpName } from '../../ir/ops.js';
import { range, type Range } from './range.js';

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
  return { terms: terms.map((term) => [term[0], term[1] * by]), offset: offset * by };
}

/** Merges the two lists of terms. */
export function plus(a: Linear, b: Linear): Linear {
  const terms: Term[] = [];
  for (let i = 0, j = 0; ;) {
    const x = a.terms[i];
    const y = b.terms[j];
    const first = x && y && y[0].id < x[0].id ? y : (x ?? y);
    if (!first) return { terms, offset: a.offset + b.offset };
    const variable = first[0];
    const sum = (x?.[0] === variable ? a.terms[i++]![1] : 0) + (y?.[0] === variable ? b.terms[j++]![1] : 0);
    if (sum !== 0) terms.push([variable, sum]);
  }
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
export const MAX_COEFFICIENT: number = 1 << 20;

export function isModest({ terms, offset }: Linear): boolean {
  return (
    terms.length <= MAX_TERMS &&
    Math.abs(offset) <= 2 ** 32 &&
    terms.every(([, coefficient]) => Math.abs(coefficient) <= MAX_COEFFICIENT)
  );
}

/** The form of an operation's result, which is right in its low 32 bits, if the forms of its operands give it one. */
export function applyLinear(op: OpName, a: Linear, b: Linear = a): Linear | undefined {
  if (op === 'add') return plus(a, b);
  if (op === 'sub') return minus(a, b);
  if (op === 'neg') return scale(a, -1);
  const [fixed, other] = b.terms.length === 0 ? [b, a] : [a, b];
  if (fixed.terms.length > 0 || (op !== 'mul' && (op !== 'shl' || fixed !== b))) return undefined;
  const factor = op === 'mul' ? fixed.offset | 0 : 2 ** (fixed.offset & 31);
  // Past this the product could be rounded.
  const fits = (term: number): boolean => Number.isSafeInteger(term * factor);
  return fits(other.offset) && other.terms.every(([, coefficient]) => fits(coefficient))
    ? scale(other, factor)
    : undefined;
}

/** Of the sum without wrapping. */
export function linearRange({ terms, offset }: Linear, rangeOf: (variable: Variable) => Range): Range {
  let low = offset;
  let high = offset;
  for (const { 0: variable, 1: coefficient } of terms) {
    const known = rangeOf(variable);
    low += coefficient * (coefficient > 0 ? known.low : known.high);
    high += coefficient * (coefficient > 0 ? known.high : known.low);
  }
  return range(low, high);
}
