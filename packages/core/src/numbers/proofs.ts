/** What the choice of widths takes to be true of numbers. Each claim that it relies on is kept, to be tested at a launch. */
import {
  EXACT_MAX,
  FRACTION,
  INT_MAX,
  INT_MIN,
  isWholeWithin,
  magnitude,
  NAN,
  NEGATIVE_ZERO,
  UINT_MAX,
  ZERO,
  type Range,
} from '../analysis/values/range.js';
import type { Ranges } from '../analysis/values/ranges.js';
import type { Instruction, Statement, Value } from '../ir/nodes.js';

/** A number as one instruction reads it, or as it is defined. */
export interface Operand {
  readonly value: Value;
  readonly reader?: Instruction;
  readonly index?: number;
}

/** Holds for every range within one for which it holds. */
export type Test = (...ranges: Range[]) => boolean;

export interface Claim {
  readonly test: Test;
  readonly operands: readonly Operand[];
  /** Where it matters. */
  readonly statement: Statement;
}

/** How 32 bits give a number's value. */
export type Reading = 'signed' | 'unsigned';

export const isSigned: Test = (range) => isWholeWithin(range, INT_MIN, INT_MAX);
export const isUnsigned: Test = (range) => isWholeWithin(range, 0, UINT_MAX);
export const isNatural: Test = (range) => isWholeWithin(range, 0, INT_MAX);
export const isExact: Test = (range) => isWholeWithin(range, -EXACT_MAX, EXACT_MAX);
export const hasNoFraction: Test = ({ may }) => !(may & FRACTION);
export const isNotNaN: Test = ({ may }) => !(may & NAN);
export const isNotZero: Test = ({ may }) => !(may & ZERO);
export const isNotNegativeZero: Test = ({ may }) => !(may & NEGATIVE_ZERO);
/** `<` puts such numbers in the same order as `Math.min` does. */
export const isOrdinary: Test = ({ may }) => !(may & (NAN | NEGATIVE_ZERO));
export const isFinite: Test = (range) => isNotNaN(range) && magnitude(range) < Infinity;
export const fitsSingle: Test = (range) => hasNoFraction(range) && magnitude(range) <= 2 ** 24;

export function operandsIn(reader: Instruction): Operand[] {
  return reader.args.map((value, index) => ({ value, reader, index }));
}

export function numbersIn(reader: Instruction): Operand[] {
  return operandsIn(reader).filter(({ value }) => value.type === 'f64');
}

export function rangeIn(ranges: Ranges, { value, reader, index }: Operand): Range {
  return reader ? ranges.at(reader, index!) : ranges.of(value);
}

export function isTrue(ranges: Ranges, { test, operands }: Pick<Claim, 'test' | 'operands'>): boolean {
  return test(...operands.map((operand) => rangeIn(ranges, operand)));
}

export class Proofs {
  readonly ranges: Ranges;
  readonly claims: Claim[] = [];
  /** Set once the trial run is over, since the real one asks the same. */
  isClosed = false;

  constructor(ranges: Ranges) {
    this.ranges = ranges;
  }

  /** Whether the test holds for the operands together. */
  holds(test: Test, ...operands: Operand[]): boolean {
    if (!isTrue(this.ranges, { test, operands })) return false;
    const subject = operands.find(({ value }) => value.kind === 'variable');
    if (subject && !this.isClosed)
      this.claims.push({
        test,
        operands,
        statement: subject.reader ?? this.ranges.definitions.of(subject.value)!,
      });
    return true;
  }

  /** Whether the test holds for each operand. */
  each(test: Test, ...operands: Operand[]): boolean {
    return this.holds((...ranges) => ranges.every((range) => test(range)), ...operands);
  }

  /** A reading that suits all the operands. */
  reading(...operands: Operand[]): Reading | undefined {
    if (this.each(isSigned, ...operands)) return 'signed';
    return this.each(isUnsigned, ...operands) ? 'unsigned' : undefined;
  }

  /** A reading for each operand, the same one if that can be. */
  readings(...operands: Operand[]): Reading[] | undefined {
    const common = this.reading(...operands);
    if (common) return operands.map(() => common);
    const ranges = operands.map((operand) => rangeIn(this.ranges, operand));
    return ranges.every((range) => isSigned(range) || isUnsigned(range))
      ? operands.map((operand) => this.reading(operand)!)
      : undefined;
  }
}
