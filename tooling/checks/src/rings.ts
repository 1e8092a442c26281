import { importsOf, resolveRelative } from './imports.js';
import type { Package } from './workspace.js';

/** Each largest set of a package's files that all reach one another by imports, those of types included. */
export function importRings({ sources }: Pick<Package, 'sources'>): string[][] {
  const imported = new Map(
    [...sources].map(([path, text]) => {
      const relative = importsOf(path, text).all.filter((specifier) => specifier.startsWith('.'));
      return [path, relative.map((specifier) => resolveRelative(path, specifier))];
    }),
  );
  const reachedFrom = (start: string): Set<string> => {
    const reached = new Set(imported.get(start));
    for (const path of reached) for (const next of imported.get(path) ?? []) reached.add(next);
    return reached;
  };
  const paths = [...sources.keys()].toSorted();
  const reach = new Map(paths.map((path) => [path, reachedFrom(path)]));
  return paths.flatMap((path) => {
    const ring = paths.filter((other) => reach.get(path)!.has(other) && reach.get(other)!.has(path));
    return ring[0] === path ? [ring] : [];
  });
}
