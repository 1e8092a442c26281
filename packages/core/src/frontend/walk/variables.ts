/** Declaring, reading and assigning variables. */
import type { AnyNode, Function as FunctionNode, Identifier, Node } from 'acorn';
import { globalNamed } from '../context/globals.js';
import type { Compilation } from '../paths/compilation.js';
import { narrowed } from '../paths/narrowing.js';
import { lexicalBindings, Scope, type Binding } from '../terms/scopes.js';
import { isNullish, missing, optionsOf, type Closure, type Term } from '../terms/terms.js';
import { freeNameMessage, OLD_TARGET_ADVICE } from './transpiled.js';

export function unassigned(name: string): Term {
  return missing(`\`${name}\` is not assigned on every path to here. Give it a value where it is declared.`);
}

export function createClosure(c: Compilation, node: FunctionNode): Closure {
  if (node.async || node.generator)
    throw c.invalidAt(node, 'A kernel cannot have async functions or generators. Write a plain function.');
  const { source, isPlain } = c.place.frame!.closure;
  return c.place.site
    .at(node)
    .own((site): Closure => ({ kind: 'closure', node, source, isPlain, scope: c.place.scope, site }));
}

export function inScope<T>(
  c: Compilation,
  owner: object,
  bindings: () => readonly Binding[],
  run: () => T,
): T {
  const scope = c.place.site.at(owner, 'scope').own(() => new Scope(c.place.scope, bindings()));
  return c.within({ scope }, run);
}

/** Runs with what `statements` declare in scope, and their functions already made. */
export function inBlock<T>(c: Compilation, owner: Node, statements: readonly AnyNode[], run: () => T): T {
  return inScope(
    c,
    owner,
    () => lexicalBindings(statements),
    () => {
      for (const node of statements) {
        if (node.type === 'FunctionDeclaration') initialize(c, node.id!.name, createClosure(c, node));
      }
      return run();
    },
  );
}

export function initialize(c: Compilation, name: string, term: Term): void {
  c.store.write(c.place.scope!.find(name)!, term);
}

export function readVariable(c: Compilation, node: Identifier, isCalled = false): Term {
  const { name } = node;
  const binding = c.place.scope?.find(name);
  const term = binding ? c.store.read(binding) : globalNamed(c, name);
  if (term) return narrowed(c, term);
  if (binding)
    throw c.invalidAt(node, `\`${name}\` is used before its declaration. Move the declaration up.`);
  if (name === 'arguments')
    throw c.invalidAt(
      node,
      `A kernel cannot use \`arguments\`. Write a rest parameter. ${OLD_TARGET_ADVICE}`,
    );
  throw c.invalidAt(node, freeNameMessage(c, node, isCalled));
}

export function assignVariable(c: Compilation, node: Identifier, term: Term): void {
  readVariable(c, node);
  const binding = c.place.scope?.find(node.name);
  if (!binding || binding.isConst)
    throw c.invalidAt(node, `\`${node.name}\` is a constant. Declare a variable with let.`);
  c.store.write(binding, term);
}

/** Passes on what `node` returns, and keeps its place if that is a value of the kernel's own. */
export function noteReturn(c: Compilation, node: Node, term: Term): Term {
  const isValue = optionsOf(term).some((option) => !isNullish(option.term));
  if (isValue && !c.place.frame!.caller) c.returnedAt = c.locate(node);
  return term;
}
