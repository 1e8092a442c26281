import { between, elementRange, type ArrayInfo, type Range } from '@lanewise/core/compiler';

const MAX_SCANNED_TABLE = 1024;

/** Of an integer that is loaded from the array, in bounds or not. */
export function loadedRange(array: ArrayInfo): Range {
  const isScanned = array.space === 'table' && array.values.length <= MAX_SCANNED_TABLE;
  return isScanned && array.values.every((value) => value === (value | 0))
    ? between(Math.min(0, ...array.values), Math.max(0, ...array.values))
    : elementRange(array.element);
}
