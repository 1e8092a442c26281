import type { AnyNode, Function as FunctionNode } from 'acorn';
import { errorAt, type SourceText } from '../ir/source.js';
import type { Steps } from '../steps.js';
import { MAX_NESTING, MAX_SOURCE_LENGTH } from './limits.js';
import { Parser } from './syntax/parser.js';
import { ParseError } from './syntax/tokens.js';

function* attempt(read: () => Steps<AnyNode>): Steps<FunctionNode | ParseError> {
  try {
    const found = yield* read();
    const node = found.type === 'Property' ? found.value : found;
    const isFunction = node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression';
    return isFunction ? node : new ParseError('it is no function', 0);
  } catch (error) {
    if (error instanceof ParseError) return error;
    throw error;
  }
}

function* parse(text: string): Steps<FunctionNode | ParseError> {
  const expression = yield* attempt(() => new Parser(text).expression());
  if (!(expression instanceof ParseError)) return expression;
  // A method's text, `name(a) { ... }`, is no expression.
  const method = yield* attempt(() => new Parser(text).property());
  return method instanceof ParseError ? expression : method;
}

/** Parses what `Function.prototype.toString()` gave for an arrow, a function or a method. */
export function* parseFunction(source: SourceText): Steps<FunctionNode> {
  const { text } = source;
  const head = { source, start: 0, end: 1 };
  if (text.length > MAX_SOURCE_LENGTH) {
    const message = `The function has ${text.length} characters, and the limit is ${MAX_SOURCE_LENGTH}. Move its data into \`uses\` or a buffer.`;
    throw errorAt('limit-exceeded', message, head);
  }
  let parsed: FunctionNode | ParseError;
  try {
    parsed = yield* parse(text);
  } catch {
    // The stack is full, which each engine reports with an error of its own.
    throw errorAt(
      'limit-exceeded',
      `The function is nested more than ${MAX_NESTING} deep. Split its longest expression into statements.`,
      head,
    );
  }
  if (!(parsed instanceof ParseError)) return parsed;
  const start = Math.min(parsed.position, text.length - 1);
  throw errorAt(
    'invalid-kernel',
    `The function's text cannot be parsed: ${parsed.message}. Write it as a plain arrow function.`,
    { source, start, end: start + 1 },
  );
}
