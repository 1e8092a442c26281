/** Expressions with a static bound, which keeps every value of a program within 2⁵³. */
import { code, replaceable, sealed, type Code } from '../../code.js';

/** What is known of a value, or what is asked of one. */
export interface Range {
  /** No finite value is larger in size. It is whole, and at least 1. */
  readonly bound: number;
  /** It is never NaN or an infinity. */
  readonly finite: boolean;
}

export interface Term extends Range {
  readonly code: Code;
}

export const ANY: Range = { bound: Number.MAX_SAFE_INTEGER, finite: false };
export const SIGNED_WORD: Range = { bound: 2 ** 31, finite: true };
export const UNSIGNED_WORD: Range = { bound: 2 ** 32, finite: true };

export function upTo(bound: number, finite = true): Range {
  return { bound: Math.max(1, Math.floor(bound)), finite };
}

export function isWithin(range: Range, limit: Range): boolean {
  return range.bound <= limit.bound && (range.finite || !limit.finite);
}

export function either(...ranges: readonly Range[]): Range {
  return upTo(
    Math.max(...ranges.map(({ bound }) => bound)),
    ranges.every(({ finite }) => finite),
  );
}

type Piece = string | number | Code | Term;
type Tag = (texts: TemplateStringsArray, ...pieces: readonly Piece[]) => Term;

/**
 * The reducer may put 1, or an operand, in a term's place. So an operand that is not within the term's range is
 * sealed, as is any code whose range is not known.
 */
function tagFor(sort: string, { bound, finite }: Range): Tag {
  const range = upTo(bound, finite);
  const operand = (piece: Piece): string | number | Code => {
    if (typeof piece !== 'object') return piece;
    if (!('bound' in piece)) return sealed(piece);
    return isWithin(piece, range) ? piece.code : sealed(piece.code);
  };
  return (texts, ...pieces) => ({
    ...range,
    code: replaceable(sort, '1', code(texts, ...pieces.map(operand))),
  });
}

/** A whole number, NaN or an infinity. */
export const term = (range: Range): Tag => tagFor('whole', range);

/** A quotient of whole numbers, or a sum or a product that has one. */
export const fractionTerm = (range: Range): Tag => tagFor('fraction', range);

export function constant(value: number): Term {
  return term(upTo(Math.abs(value)))`${value < 0 ? `(${value})` : value}`;
}
