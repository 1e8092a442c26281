import { lacking, type Namespace, type Term } from './terms.js';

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
