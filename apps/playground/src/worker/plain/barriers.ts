/** JavaScript can pause only a generator, so a function with barriers becomes one that yields at each. */
import {
  parseExpressionAt,
  type CallExpression,
  type Function as FunctionNode,
  type ObjectExpression,
  type Property,
} from 'acorn';
import { base, recursive } from 'acorn-walk';
import { LanewiseError } from 'lanewise';

export type PlainFunction = (...args: never[]) => unknown;

/** What a barrier does where `asGenerator` could not see it. */
export function refuseToWait(): never {
  throw new LanewiseError(
    'unsupported',
    'Plain JavaScript can wait only at a barrier() that a kernel or a helper calls by that name, outside inner functions.',
  );
}

function parseFunction(text: string): { node: FunctionNode; source: string } {
  const read = (source: string): ReturnType<typeof parseFunction> => {
    const object = parseExpressionAt(source, 0, { ecmaVersion: 'latest' }) as ObjectExpression;
    return { node: (object.properties[0] as Property).value as FunctionNode, source };
  };
  try {
    return read(`{ body: ${text} }`);
  } catch {
    // A method's text is no expression.
    return read(`{ ${text} }`);
  }
}

function calledName({ callee }: CallExpression): string {
  const last = callee.type === 'MemberExpression' && !callee.computed ? callee.property : callee;
  return last.type === 'Identifier' ? last.name : '';
}

/** Gives nothing for a function that never waits. A helper that waits has its own generator in `steps`. */
export function asGenerator(
  body: PlainFunction,
  waitingHelpers: ReadonlySet<string>,
): PlainFunction | undefined {
  const { node, source } = parseFunction(body.toString());
  const edits: [start: number, end: number, text: string][] = [];
  recursive(node.body, undefined, {
    Function: () => {},
    CallExpression: (call, state, visit) => {
      const name = calledName(call);
      // A call of `pass` starts with no parenthesis, which would join a line to one without a semicolon.
      if (name === 'barrier') edits.push([call.start, call.end, 'pass$(yield)']);
      else if (waitingHelpers.has(name)) {
        edits.push([call.start, call.start, 'pass$(yield* '], [call.callee.end, call.callee.end, '.steps']);
        edits.push([call.end, call.end, ')']);
      }
      base.CallExpression!(call, state, visit);
    },
  });
  if (edits.length === 0) return undefined;

  const edited = edits
    .sort((a, b) => b[0] - a[0])
    .reduce(
      (text, [start, end, added]) => text.slice(0, start) + added + text.slice(end),
      source.slice(0, node.body.end),
    )
    .slice(node.body.start);
  const parameters = node.params.map(({ start, end }) => source.slice(start, end));
  const block = node.expression ? `{ return ${edited}; }` : edited;
  // oxlint-disable-next-line no-eval -- A kernel has no free names, so its text means the same anywhere.
  const make = (0, eval)(`(pass$) => function* (${parameters.join()}) ${block}`) as (
    pass: unknown,
  ) => PlainFunction;
  return make((value: unknown) => value);
}
