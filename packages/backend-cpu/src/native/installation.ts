/** Where our own files are, and which version of the code generator they hold. */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { installedAs, packageFolders, type Installed } from '@lanewise/runtime/node';

/** A user's bundle has none. */
export function ownInstallation(): Installed | undefined {
  return installedAs('@lanewise/backend-cpu', import.meta.url);
}

function codeFiles(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name.startsWith('.') ? [] : codeFiles(path);
    return /(?<!\.d|\.test)\.[jt]s$/.test(entry.name) ? [path] : [];
  });
}

/**
 * Follows the files' places, sizes and change times, which no write can leave as they were: reading them all
 * would double the time to open a device. Gives `undefined` if a file changed after `loadedAt`, as the code that
 * runs may then be other code.
 */
export function digestOfCode(packages: readonly Installed[], loadedAt: number): string | undefined {
  const lines: string[] = [];
  for (const { folder, code } of packages) {
    // A read-only image may give every file one fixed time, and its versions then tell releases apart.
    lines.push(readFileSync(join(folder, 'package.json'), 'utf8'));
    for (const path of codeFiles(join(folder, code)).toSorted()) {
      const { size, ctimeMs } = statSync(path);
      if (ctimeMs >= loadedAt) return undefined;
      lines.push(`${path} ${size} ${ctimeMs}`);
    }
  }
  return createHash('sha256').update(lines.join('\n')).digest('hex');
}

/** A digest of all the code between the IR and what a generator gives, or `undefined` where that cannot be known. */
export function generatorVersion(): string | undefined {
  const own = ownInstallation();
  const core = own && packageFolders(join(own.folder, own.code), '@lanewise/core').find(existsSync);
  if (!core) return undefined;
  try {
    return digestOfCode([own, { ...own, folder: core }], Date.now() - process.uptime() * 1000);
  } catch {
    // Files can vanish during a rebuild, and a packager's virtual file system may not list them.
    return undefined;
  }
}
