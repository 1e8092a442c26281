import { dirname, join } from 'node:path';
import { parseSync } from 'oxc-parser';

export interface Imports {
  /** What loads with the file. */
  readonly eager: readonly string[];
  /** What loads with the file or later. */
  readonly loaded: readonly string[];
  readonly all: readonly string[];
}

export function importsOf(path: string, text: string): Imports {
  const { staticImports, staticExports, dynamicImports } = parseSync(path, text).module;
  const statements = [
    ...staticImports.map(({ start, moduleRequest }) => ({ start, moduleRequest })),
    ...staticExports.map(({ start, entries }) => ({ start, moduleRequest: entries[0]?.moduleRequest })),
  ];
  const eager = statements.filter(
    ({ start }) => !/^(import|export) type /.test(text.slice(start, start + 12)),
  );
  const dynamic = dynamicImports.flatMap(
    ({ moduleRequest: { start, end } }) => /^['"](.*)['"]$/.exec(text.slice(start, end))?.[1] ?? [],
  );
  const specifiers = (list: typeof statements): string[] =>
    list.flatMap((item) => item.moduleRequest?.value ?? []);
  return {
    eager: specifiers(eager),
    loaded: [...specifiers(eager), ...dynamic],
    all: [...specifiers(statements), ...dynamic],
  };
}

export function resolveRelative(from: string, specifier: string): string {
  return join(dirname(from), specifier.replace(/\.js$/, '.ts'));
}
