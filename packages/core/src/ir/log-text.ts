import type { Log } from './nodes.js';
import { numberText } from './values.js';

/** The line that a `console.log` prints for these values of its `args`. */
export function logText({ parts, args }: Log, values: ArrayLike<number>): string {
  let next = 0;
  const words = parts.map((part) => {
    if (typeof part === 'string') return part;
    if (part !== null) {
      const words = Array.from({ length: part }, () => BigInt(values[next++]! >>> 0));
      return `${BigInt.asIntN(
        32 * part,
        words.reduceRight((upper, word) => (upper << 32n) | word),
      )}n`;
    }
    const value = values[next]!;
    const { type } = args[next++]!;
    return type === 'bool' ? String(value !== 0) : numberText(value);
  });
  return words.join(' ');
}
