/** Object and array literals, which dissolve into one cell for each field. */
import type { Compilation } from '../paths/compilation.js';
import type { Site } from '../terms/sites.js';
import type { Aggregate, Term } from '../terms/terms.js';

/** The object that belongs at a site. It has no values until they are written. */
export function aggregateAt(site: Site, isArray: boolean, keys: readonly string[]): Aggregate {
  return site.at(isArray ? keys.length : JSON.stringify(keys)).own((own): Aggregate => {
    return {
      kind: 'aggregate',
      isArray,
      fields: new Map(keys.map((name) => [name, { name }])),
      site: own,
    };
  });
}

export function createObject(
  c: Compilation,
  site: Site,
  fields: ReadonlyMap<string, Term>,
  isArray = false,
): Aggregate {
  const aggregate = aggregateAt(site, isArray, [...fields.keys()]);
  c.spend(fields.size);
  for (const [key, cell] of aggregate.fields) c.store.write(cell, fields.get(key)!);
  return aggregate;
}

export function createArray(c: Compilation, site: Site, items: readonly Term[]): Aggregate {
  return createObject(c, site, new Map(items.map((item, index) => [String(index), item])), true);
}
