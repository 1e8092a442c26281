/** Graphviz refuses a longer string, and could not draw it. */
const MAX_LINE_LENGTH = 200;

/** Graphviz reads escapes and entities in a label, and nothing else. */
export function dotLabel(...lines: string[]): string {
  const escape = (line: string): string =>
    line
      .slice(0, MAX_LINE_LENGTH)
      .replaceAll(/["\\]/g, '\\$&')
      .replaceAll('&', '&amp;')
      .replaceAll(/\p{Cc}/gu, ' ');
  return `"${lines.map(escape).join('\\n')}"`;
}
