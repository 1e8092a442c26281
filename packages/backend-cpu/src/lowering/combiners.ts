import type { AtomicOp, ElementType, OpName } from '@lanewise/core/compiler';

/** The operation that makes an atomic's new element from the old one and its operand, if one does. */
export function combinerOf(op: AtomicOp, element: ElementType): OpName | undefined {
  if (op === 'exchange' || op === 'compareExchange') return undefined;
  return element === 'u32' && (op === 'min' || op === 'max') ? `${op}U` : op;
}
