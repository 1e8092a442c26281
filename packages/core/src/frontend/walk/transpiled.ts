/** What build tools add to a function's text. Each is known by its shape, since a minifier may rename it. */
import type { AnyNode, CallExpression, Expression, Node, UpdateExpression } from 'acorn';
import { builtinsOf } from '../context/builtins.js';
import { globalNamed } from '../context/globals.js';
import type { Compilation } from '../paths/compilation.js';

export const OLD_TARGET_ADVICE =
  'If you did not write this, your build lowered newer syntax such as ** or spread for an old target: set the build target to es2020 or later.';

/** Whether an expression is a name from outside the function, or a member of one. */
function isForeign(c: Compilation, node: AnyNode): boolean {
  let root = node.type === 'SequenceExpression' ? node.expressions.at(-1)! : node;
  while (root.type === 'MemberExpression' && !root.computed) root = root.object;
  return root.type === 'Identifier' && !c.place.scope?.find(root.name) && !globalNamed(c, root.name);
}

/** The function in `__name(f, "f")`, or in the `defineProperty(f, "name", { ... })` that it stands for. */
export function namedFunction(
  c: Compilation,
  { callee, arguments: args }: CallExpression,
): Expression | undefined {
  const [subject, name, descriptor] = args;
  const text =
    name?.type === 'Literal'
      ? name.value
      : name?.type === 'TemplateLiteral' && name.expressions.length === 0
        ? name.quasis[0]!.value.cooked
        : undefined;
  const fits =
    args.length === 2
      ? typeof text === 'string'
      : args.length === 3 && text === 'name' && descriptor!.type === 'ObjectExpression';
  return fits && subject!.type !== 'SpreadElement' && isForeign(c, callee) ? subject : undefined;
}

/** Coverage counts as `cov().s[1]++`, `cov().f[1]++` and `cov().b[1][0]++`. */
export function isCoverageCounter(c: Compilation, { operator, argument }: UpdateExpression): boolean {
  let node: AnyNode = argument;
  while (node.type === 'MemberExpression' && node.computed && node.property.type === 'Literal')
    node = node.object;
  if (operator !== '++' || node === argument || node.type !== 'MemberExpression' || node.computed)
    return false;
  const { object, property } = node;
  const isCounter = property.type === 'Identifier' && ['s', 'f', 'b'].includes(property.name);
  return (
    isCounter &&
    object.type === 'CallExpression' &&
    object.arguments.length === 0 &&
    isForeign(c, object.callee)
  );
}

/** What a build tool calls the functions that it adds, or a minifier makes of that. */
const GENERATED_NAME = /^(_|\$|[\w$]{1,2}$|tslib)/;

export function freeNameMessage(c: Compilation, { start, end }: Node, isCalled: boolean): string {
  const { text } = c.source;
  const name = text.slice(start, end);
  const { isPlain } = c.place.frame!.closure;
  // A bundler makes `lanewise.i32` of an import.
  const builtin = [name, /^\.(\w+)/.exec(text.slice(end, end + 40))?.[1]].find(
    (key) => key && builtinsOf(c).has(key),
  );
  if (builtin) {
    const form = isPlain ? `helper({}, ({ ${builtin} }, ...) => ...)` : `(args, { ${builtin} }) => ...`;
    return `\`${builtin}\` comes from outside the function, and a kernel sees only its own text. It is a built-in, so take it from a kernel's second parameter or a helper's first, as in ${form}.`;
  }
  const advice = isPlain
    ? `Pass it as a parameter, or define the function as helper({ uses: { ... } }, (context, ...) => ...): its first parameter, like a kernel's second parameter, holds the built-ins and the keys of \`uses\`.`
    : "Take it from the second parameter (a helper's first): built-ins such as f32 are already there, and your own values and helpers get there through `uses`.";
  const message = `\`${name}\` comes from outside the function, and a kernel sees only its own text. ${advice}`;
  return isCalled && GENERATED_NAME.test(name) ? `${message} ${OLD_TARGET_ADVICE}` : message;
}
