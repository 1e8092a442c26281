/** Makes the terms for functions and objects that the language itself provides. */
import type { Compilation } from '../paths/compilation.js';
import { lacking, missing, type Namespace, type Primitive, type Term } from './terms.js';

export type Call = (c: Compilation, args: readonly Term[]) => Term;

export function argument(args: readonly Term[], index: number): Term {
  return args[index] ?? missing(`The call passes no argument ${index + 1}. Add it.`);
}

export function primitives(calls: Readonly<Record<string, Call>>, prefix = ''): Map<string, Primitive> {
  return new Map(
    Object.entries(calls).map(([key, call]) => [key, { kind: 'primitive', name: prefix + key, call }]),
  );
}

export function namespace(
  name: string,
  members: ReadonlyMap<string, Term>,
  absent: (key: string) => Term,
): Namespace {
  return {
    kind: 'namespace',
    name,
    keys: [...members.keys()],
    get: (key) => members.get(key) ?? absent(key),
  };
}

/** The reason for a missing field, with the fields that there are. */
export function noSuchKey(owner: string, key: string, keys: readonly string[]): Term {
  const shown = keys.length > 12 ? `${keys.slice(0, 12).join(', ')} and more` : keys.join(', ');
  return lacking({}, key, `There is no \`${key}\` in ${owner}, which has ${shown || 'nothing'}.`);
}
