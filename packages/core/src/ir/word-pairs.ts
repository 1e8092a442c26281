/**
 * To the IR, an array of 64-bit integers is an array of twice as many words, with each element's low word first. Its
 * `pairs` names the type, for the checks of a launch and for messages. Passes and backends need not know.
 */
import { ELEMENTS, isBigIntType, type ElementType } from './elements.js';
import type { Holding, Value } from './nodes.js';
import type { Emit } from './ops.js';
import { int } from './values.js';

export function holdingOf(type: ElementType): Holding {
  return isBigIntType(type) ? { element: 'i32', pairs: type } : { element: type };
}

/** The type that the kernel's author wrote. */
export function declaredType({ element, pairs }: Holding): ElementType {
  return pairs ?? element;
}

/** The size of what a kernel's indices and lengths count. */
export function indexedBytes(type: ElementType): number {
  const { bytes, integer } = ELEMENTS[type];
  return integer ? Math.min(bytes, 4) : bytes;
}

/** The indices of an element's words. They are in bounds exactly when the element is. */
export function wordIndices(op: Emit, index: Value): [low: Value, high: Value] {
  // Doubling must not wrap a negative index into bounds.
  const low = op('mul', op('max', index, int(-(2 ** 30))), int(2));
  return [low, op('add', low, int(1))];
}
