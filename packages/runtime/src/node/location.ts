/** Where our code is, which a bundler changes. */
import { existsSync, readFileSync, realpathSync } from 'node:fs';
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

export interface Installed {
  readonly folder: string;
  /** The subfolder whose code is running: `src` or `dist/joined`. */
  readonly code: string;
}

/** The package that a module runs from, given its `import.meta.url`. In a user's bundle there is none. */
export function installedAs(name: string, url: string | undefined): Installed | undefined {
  const [, folder, code] = /^(.*)[\\/](src|dist[\\/]joined)[\\/]/.exec(runningFile(url) ?? '') ?? [];
  if (!folder || !code) return undefined;
  try {
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as { name?: string };
    return manifest.name === name ? { folder, code } : undefined;
  } catch {
    // A bundle may lie under any folder named `src`.
    return undefined;
  }
}
