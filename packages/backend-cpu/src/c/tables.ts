/** A kernel's tables as C. */
import { constant, ELEMENTS, tableBytes, type TableArray } from '@lanewise/core/compiler';
import { inPieces, type Steps } from '@lanewise/core/stepwise';
import { CACHE_LINE } from '../limits.js';
import { scalarType } from './prelude.js';
import { valueText } from './spelling.js';

/** Past this nobody reads the numbers, and a string of bytes is far quicker both to write and to compile. */
const MAX_READABLE_LENGTH = 1024;
const BYTES_PER_LINE = 2 ** 14;
const DIGITS = '0123456789abcdef';

export function isLong({ values }: TableArray): boolean {
  return values.length > MAX_READABLE_LENGTH;
}

export function shortTable(name: string, { element, values }: TableArray): string {
  const text = (value: number): string => valueText(constant(ELEMENTS[element].loadsAs, value));
  return `static const ${scalarType(element)} ${name}[] = {${values.length === 0 ? '0' : values.map(text).join(', ')}};`;
}

/** Gives whole lines, which need nothing to be declared before them. */
export function* longTable(name: string, table: TableArray): Steps<string[]> {
  const [type, bytes] = [scalarType(table.element), tableBytes(table)];
  const members = `char bytes[${bytes.length + 1}]; ${type} elements[${table.values.length}];`;
  const lines = [
    `static const union { ${members} } ${name}_data __attribute__((aligned(${CACHE_LINE}))) = {\n`,
  ];
  const text = new TextEncoder().encode('\\x00'.repeat(BYTES_PER_LINE));
  yield* inPieces(bytes.length, BYTES_PER_LINE, (start, end) => {
    for (let from = start, to = 0; from < end; from++, to += 4) {
      text[to + 2] = DIGITS.charCodeAt(bytes[from]! >> 4);
      text[to + 3] = DIGITS.charCodeAt(bytes[from]! & 15);
    }
    lines.push(`"${new TextDecoder().decode(text.subarray(0, 4 * (end - start)))}"\n`);
  });
  return [...lines, '};\n', `static const ${type} *const ${name} = ${name}_data.elements;\n`];
}
