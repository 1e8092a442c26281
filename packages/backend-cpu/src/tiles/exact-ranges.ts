/**
 * Core's ranges of operations, tightened for operands that are nearly known. A bool is 0 or 1, and the range of a float
 * means nothing.
 */
import {
  ANY,
  between,
  normalize,
  operationRange,
  OPS,
  settledComparison,
  union,
  type Operation,
  type OpName,
  type Range,
} from '@lanewise/core/compiler';

const EITHER = between(0, 1);
const SIGNED: Partial<Record<OpName, OpName>> = { remU: 'rem', minU: 'min' };

export function exactly(value: number): Range {
  return { low: value, high: value, may: ANY.may };
}

/** A remainder rises with its operand, until it wraps. */
function remainder({ low, high }: Range, period: number): Range | undefined {
  return high - low < period && low % period <= high % period
    ? between(low % period, high % period)
    : undefined;
}

function ofNaturals(operation: Operation, a: Range, b: Range): Range | undefined {
  const isFixed = b.low === b.high;
  switch (SIGNED[operation.op] ?? operation.op) {
    case 'rem':
      return isFixed ? remainder(a, b.low) : undefined;
    case 'and':
      return isFixed && (b.low & (b.low + 1)) === 0 ? remainder(a, b.low + 1) : undefined;
    case 'or':
      return between(Math.max(a.low, b.low), a.high + b.high);
    case 'min':
      return between(Math.min(a.low, b.low), Math.min(a.high, b.high));
    case 'abs':
      return a;
    default:
      return undefined;
  }
}

function ofBools(op: OpName, a: Range, b: Range): Range {
  if (op === 'and') return between(a.low & b.low, a.high & b.high);
  return op === 'or' ? between(a.low | b.low, a.high | b.high) : EITHER;
}

export function rangeOfResult(operation: Operation, operands: readonly Range[]): Range {
  const { op, args, result } = operation;
  const a = operands[0]!;
  const b = operands[1] ?? a;
  const { type } = args[0]!;
  const unknown = result.type === 'bool' ? EITHER : ANY;
  if (op === 'select') return a.low === 1 ? b : a.high === 0 ? operands[2]! : union(b, operands[2]!);
  if (type === 'f32' || type === 'f64' || result.type === 'f32' || result.type === 'f64') return unknown;
  // A vector may take the other arm of a guard, which does the same.
  if (op === 'usually') return a;
  if (a.low === a.high && b.low === b.high)
    return exactly(normalize(result.type, OPS[op].evaluate(type, a.low, b.low, 0)));
  if (type === 'bool') return ofBools(op, a, b);
  if (result.type === 'i32')
    return (
      (a.low >= 0 && b.low >= 0 && ofNaturals(operation, a, b)) || operationRange(operation, 'i32', operands)
    );
  const answer = OPS[op].opposite && settledComparison(op, a, b);
  return answer === undefined ? EITHER : exactly(Number(answer));
}
