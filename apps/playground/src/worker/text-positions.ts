/** Both count from 1. */
export interface Place {
  readonly line: number;
  readonly column: number;
}

export function placeAt(text: string, offset: number): Place {
  const lines = text.slice(0, offset).split('\n');
  return { line: lines.length, column: lines.at(-1)!.length + 1 };
}

/** A column past the end of its line gives that end. */
export function offsetAt(text: string, { line, column }: Place): number {
  const lines = text.split('\n', line);
  const last = lines.pop()!;
  return lines.reduce((sum, { length }) => sum + length + 1, 0) + Math.min(column - 1, last.length);
}
