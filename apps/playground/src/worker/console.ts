/** A program that prints in an endless loop must not bury the page in messages. */
const MAX_LINES = 500;
const MAX_LINE_LENGTH = 2000;
const MAX_ITEMS = 100;
const MAX_DEPTH = 3;

export function describeValue(value: unknown, depth = 0): string {
  if (typeof value === 'string') return depth > 0 ? JSON.stringify(value) : value;
  if (typeof value === 'function') return `[function ${value.name}]`;
  if (typeof value !== 'object' || value === null || value instanceof Error) return String(value as Error);
  if (depth === MAX_DEPTH) return '…';
  const isList = Symbol.iterator in value;
  const items: string[] = [];
  for (const item of isList ? (value as Iterable<unknown>) : Object.entries(value)) {
    if (items.length === MAX_ITEMS) {
      items.push('…');
      break;
    }
    const [key, field] = isList ? [undefined, item] : (item as [string, unknown]);
    items.push((isList ? '' : `${key}: `) + describeValue(field, depth + 1));
  }
  return isList ? `[${items.join(', ')}]` : `{ ${items.join(', ')} }`;
}

export function redirectConsole(print: (text: string) => void): void {
  let lines = 0;
  const log = (...values: unknown[]): void => {
    if (++lines <= MAX_LINES) {
      const text = values.map((value) => describeValue(value)).join(' ');
      print(text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text);
    } else if (lines === MAX_LINES + 1) print(`The output stops after ${MAX_LINES} lines.`);
  };
  Object.assign(console, { log, info: log, debug: log, warn: log, error: log });
}
