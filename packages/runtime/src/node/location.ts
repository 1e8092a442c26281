/** Where our code is, which a bundler changes. */
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

declare const __webpack_require__: unknown;

/** Spelt out, so that our types need no `@types/node`. */
export interface Require {
  (path: string): unknown;
  readonly cache: object;
  readonly resolve: { paths(name: string): string[] | null };
}

/** webpack rewrites each call of a `createRequire` that it sees imported, and leaves `undefined`. */
export function requireFrom(path: string): Require {
  return process.getBuiltinModule('node:module').createRequire(path);
}

function commonJsFile(): string | undefined {
  try {
    return __filename;
  } catch {
    // webpack takes `typeof __filename` to be a string even where it writes an ES module.
    return undefined;
  }
}

/** The file that a module runs from, given its `import.meta.url`: its own, or the bundle that it became part of. */
export function runningFile(url: string | undefined): string | undefined {
  // A CommonJS bundle has no `import.meta`, and webpack's names the source as it lay on the machine that built it.
  if (url?.startsWith('file:') && typeof __webpack_require__ === 'undefined') return fileURLToPath(url);
  const file = [commonJsFile(), process.argv[1]].find((path) => path && existsSync(path));
  return file && realpathSync(file);
}

/** Each folder in which Node would look for a package that `file` imports, nearest first. */
export function packageFolders(file: string, name: string): string[] {
  return (requireFrom(file).resolve.paths(name) ?? []).map((folder) => join(folder, name));
}
