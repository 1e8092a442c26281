import { parseExpressionAt, type Expression, type Function as FunctionNode, type Options } from 'acorn';
import { errorAt, type SourceText } from '../ir/source.js';
import { MAX_NESTING, MAX_SOURCE_LENGTH } from './limits.js';

const OPTIONS: Options = {
  ecmaVersion: 'latest',
  allowImportExportEverywhere: true,
  allowSuperOutsideMethod: true,
  checkPrivateFields: false,
};

interface ParseFailure extends Error {
  readonly pos?: number;
}

function attempt(text: string): Expression | ParseFailure {
  try {
    return parseExpressionAt(text, 0, OPTIONS);
  } catch (error) {
    return error as ParseFailure;
  }
}

/** A method's text, `name(a) { ... }`, parses only inside an object. */
function parseMethod(text: string): FunctionNode | undefined {
  const holder = attempt(`{${text}}`);
  const method =
    holder instanceof Error || holder.type !== 'ObjectExpression' ? undefined : holder.properties[0];
  if (method?.type !== 'Property' || method.value.type !== 'FunctionExpression') return undefined;
  // The brace has moved every position on by one. A node that stands in two places is moved back once.
  const nodes = new Set<object>([method.value]);
  for (const node of nodes) {
    if ('start' in node && 'end' in node)
      Object.assign(node, { start: Number(node.start) - 1, end: Number(node.end) - 1 });
    for (const part of Object.values(node)) if (typeof part === 'object' && part !== null) nodes.add(part);
  }
  return method.value;
}

/** Parses what `Function.prototype.toString()` gave for an arrow, a function or a method. */
export function parseFunction(source: SourceText): FunctionNode {
  const { text } = source;
  if (text.length > MAX_SOURCE_LENGTH) {
    const message = `The function has ${text.length} characters, and the limit is ${MAX_SOURCE_LENGTH}. Move its data into \`uses\` or a buffer.`;
    throw errorAt('limit-exceeded', message, { source, start: 0, end: 1 });
  }
  const parsed = attempt(text);
  const failure = parsed instanceof Error ? parsed : undefined;
  if (
    !(parsed instanceof Error) &&
    (parsed.type === 'ArrowFunctionExpression' || parsed.type === 'FunctionExpression')
  ) {
    return parsed;
  }
  const method = parseMethod(text);
  if (method) return method;
  const start = Math.min(failure?.pos ?? 0, text.length - 1);
  const at = { source, start, end: start + 1 };
  if (failure instanceof RangeError || failure?.message.includes('stack space')) {
    throw errorAt(
      'limit-exceeded',
      `The function is nested more than ${MAX_NESTING} deep. Split its longest expression into statements.`,
      at,
    );
  }
  throw errorAt(
    'invalid-kernel',
    `The function's text cannot be parsed: ${failure?.message ?? 'it is no function'}. Write it as a plain arrow function.`,
    at,
  );
}
