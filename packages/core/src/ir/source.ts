import { LanewiseError, type ErrorCode } from '../errors.js';

/** The text of one kernel or helper, as `Function.prototype.toString()` gave it. */
export interface SourceText {
  /** How a message refers to it, such as `kernel "saxpy"`. */
  readonly name: string;
  readonly text: string;
  /** Gives the file and line at which it was defined, if those are known. */
  readonly origin?: (() => string | undefined) | undefined;
}

/** A range of characters in a function's text. */
export interface SourcePosition {
  readonly source: SourceText;
  readonly start: number;
  readonly end: number;
  /** The call that this copy of a helper was made for. */
  readonly calledFrom?: SourcePosition;
}

/** Minified functions are one long line, so a quote shows only this much on each side. */
const QUOTE_CONTEXT = 60;
const MAX_QUOTED_CALLS = 4;

/** A printer may ask for the line of every statement. */
const LINE_STARTS = new WeakMap<SourceText, readonly number[]>();

/** Both count from 1, within the function's own text. */
export function lineAndColumn({ source, start }: SourcePosition): { line: number; column: number } {
  const starts = LINE_STARTS.get(source) ?? [
    0,
    ...Array.from(source.text.matchAll(/\n/g), ({ index }) => index + 1),
  ];
  LINE_STARTS.set(source, starts);
  let line = 1;
  let last = starts.length;
  while (line < last) {
    const middle = (line + last) >> 1;
    if (starts[middle]! <= start) line = middle + 1;
    else last = middle;
  }
  return { line, column: start - starts[line - 1]! + 1 };
}

/** Names the place, then shows its line with carets under the range. */
export function quoteSource(at: SourcePosition): string {
  const { line, column } = lineAndColumn(at);
  const text = at.source.text.split('\n')[line - 1]!.replaceAll('\t', ' ').trimEnd();
  const before = text.slice(0, column - 1).trimStart();
  const after = text.slice(column - 1);
  const left = before.length > QUOTE_CONTEXT ? `...${before.slice(-QUOTE_CONTEXT)}` : before;
  const right = after.length > QUOTE_CONTEXT ? `${after.slice(0, QUOTE_CONTEXT)}...` : after;
  const carets = '^'.repeat(Math.max(1, Math.min(at.end - at.start, after.length, QUOTE_CONTEXT)));
  return `${at.source.name}, line ${line}, column ${column}:\n    ${left}${right}\n    ${' '.repeat(left.length)}${carets}`;
}

function originsOf(at: SourcePosition): Set<string> {
  const lines = new Set<string>();
  for (let call: SourcePosition | undefined = at; call; call = call.calledFrom) {
    const { name, origin } = call.source;
    const place = (lines.size < MAX_QUOTED_CALLS || !call.calledFrom) && origin?.();
    if (place) lines.add(`  ${name} is defined at ${place}`);
  }
  return lines;
}

/** An error that quotes its place and the calls that led there, and says where their functions were defined. */
export function errorAt(code: ErrorCode, message: string, at: SourcePosition): LanewiseError {
  const parts = [message, `  in ${quoteSource(at)}`];
  for (let call = at.calledFrom; call && parts.length < MAX_QUOTED_CALLS + 2; call = call.calledFrom) {
    parts.push(`  called from ${quoteSource(call)}`);
  }
  parts.push(...originsOf(at));
  // Not enumerable, or an uncaught error would print the function's whole text.
  return Object.defineProperty(new LanewiseError(code, parts.join('\n')), 'position', { value: at });
}
