/** Functions inside the kernel, and helpers outside it. */
import { code, wordsOf, type Code } from '../code.js';
import { anyValue, call } from './expressions.js';
import { anyKind, innerScope, type InnerFunction, type Scope } from './scope.js';
import { statements } from './statements.js';

/** The names that any generated code may use, by the way in which they reach a helper. */
export interface Visible {
  readonly builtins: readonly string[];
  readonly uses: readonly string[];
  readonly passed: readonly string[];
}

interface Made extends Pick<InnerFunction, 'params' | 'result'> {
  readonly list: string;
  readonly body: Code;
}

function anyFunction(scope: Scope, functions: InnerFunction[]): Made {
  const result = anyKind(scope);
  const params = scope.random.several(0, 2, () => ({
    name: scope.freshName('p'),
    kind: anyKind(scope),
    mutable: true,
  }));
  const leave = (at: Scope): Code => code`return ${anyValue(at, result)};`;
  const inner = innerScope(scope, { depth: 1, visits: 20, functions, jumps: [leave] });
  inner.variables.push(...params);
  return {
    params: params.map(({ kind }) => kind),
    result,
    list: params.map(({ name }) => name).join(', '),
    body: code`{\n${statements(inner, 0, scope.style.brief ? 1 : 2)}${leave(inner)}\n}`,
  };
}

/** It sees and changes the variables around it. It may outlive a barrier, so it keeps off shared memory. */
export function innerFunction(scope: Scope): Code {
  const name = scope.freshName('fn');
  const { list, body, ...signature } = anyFunction(scope, []);
  scope.functions.push({ name, ...signature });
  return scope.random.chance(0.7)
    ? code`const ${name} = (${list}) => ${body};`
    : code`function ${name}(${list}) ${body}`;
}

/** It may call the helpers before it. Its first argument is an object with what it needs of the kernel's. */
export function helperFunction(scope: Scope, { builtins, uses, passed }: Visible): Code {
  const name = scope.freshName('helper');
  const used = [...uses, ...scope.functions.map((callee) => callee.name)];
  const { list, body, ...signature } = anyFunction(scope, [...scope.functions]);
  const words = wordsOf(body);
  const among = (names: readonly string[]): string =>
    `{ ${names.filter((word) => words.has(word)).join(', ')} }`;
  const [first, taken] = [among(passed), among([...builtins, ...used])];
  scope.functions.push({ name, first, ...signature });
  return code`const ${name} = helper({ uses: ${among(used)} }, (${taken}, ${first}, ${list}) => ${body});`;
}

export function callTo(scope: Scope, callee: InnerFunction): Code {
  const text = call(callee, (kind) => anyValue(scope, kind));
  const made = scope.freshName('v');
  scope.variables.push({ name: made, kind: callee.result });
  return code`const ${made} = ${text};`;
}
