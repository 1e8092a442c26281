import type { AnyNode, Function as FunctionNode, Pattern, VariableDeclaration } from 'acorn';

/** A variable or a field. The store holds its value. */
export interface Cell {
  readonly name: string;
}

export interface Binding extends Cell {
  readonly isConst: boolean;
}

export class Scope {
  readonly #parent: Scope | undefined;
  readonly #bindings: ReadonlyMap<string, Binding>;

  constructor(parent: Scope | undefined, bindings: readonly Binding[]) {
    this.#parent = parent;
    this.#bindings = new Map(bindings.map((binding) => [binding.name, binding]));
  }

  find(name: string): Binding | undefined {
    return this.#bindings.get(name) ?? this.#parent?.find(name);
  }
}

export function namesIn(pattern: Pattern | null): string[] {
  if (!pattern) return [];
  switch (pattern.type) {
    case 'Identifier':
      return [pattern.name];
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'ObjectPattern':
      return pattern.properties.flatMap((part) => namesIn(part.type === 'Property' ? part.value : part));
    case 'MemberExpression':
      return [];
  }
}

function declaredNames({ declarations }: VariableDeclaration): string[] {
  return declarations.flatMap(({ id }) => namesIn(id));
}

/** What `let`, `const` and `function` declare directly in a block. */
export function lexicalBindings(statements: readonly AnyNode[]): Binding[] {
  return statements.flatMap((node) => {
    if (node.type === 'FunctionDeclaration') return [{ name: node.id!.name, isConst: false }];
    if (node.type !== 'VariableDeclaration' || node.kind === 'var') return [];
    return declaredNames(node).map((name) => ({ name, isConst: node.kind === 'const' }));
  });
}

function innerStatements(node: AnyNode): readonly (AnyNode | null | undefined)[] {
  if (node.type === 'BlockStatement') return node.body;
  if (node.type === 'IfStatement') return [node.consequent, node.alternate];
  if (node.type === 'ForStatement') return [node.init, node.body];
  if (node.type === 'ForOfStatement') return [node.left, node.body];
  if (node.type === 'SwitchStatement') return node.cases.flatMap(({ consequent }) => consequent);
  const hasBody =
    node.type === 'WhileStatement' || node.type === 'DoWhileStatement' || node.type === 'LabeledStatement';
  return hasBody ? [node.body] : [];
}

/** What `var` declares anywhere in a function. */
export function hoistedNames({ body }: FunctionNode): string[] {
  const names = new Set<string>();
  const pending: AnyNode[] = [body];
  for (const node of pending) {
    if (node.type === 'VariableDeclaration' && node.kind === 'var') {
      for (const name of declaredNames(node)) names.add(name);
    }
    for (const inner of innerStatements(node)) if (inner) pending.push(inner);
  }
  return [...names];
}
