import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

type Dependencies = Readonly<Record<string, string>>;

export interface Package {
  /** Such as `packages/core`. */
  readonly folder: string;
  readonly manifest: {
    readonly name: string;
    readonly exports?: Readonly<Record<string, { readonly types?: string }>>;
    readonly dependencies?: Dependencies;
    readonly devDependencies?: Dependencies;
    readonly peerDependencies?: Dependencies;
    readonly optionalDependencies?: Dependencies;
  };
  /** The text of each source file, by its path in the folder. Tests are left out. */
  readonly sources: ReadonlyMap<string, string>;
}

function readPackage(folder: string): Package {
  const read = (path: string): string => readFileSync(join(ROOT, folder, path), 'utf8');
  const paths = readdirSync(join(ROOT, folder, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts') && !path.endsWith('.test.ts') && !path.includes('.scratch'))
    .map((path) => join('src', path));
  return {
    folder,
    manifest: JSON.parse(read('package.json')) as Package['manifest'],
    sources: new Map(paths.map((path) => [path, read(path)])),
  };
}

/** Those with a `src`. That leaves out the addon kit, which only builds others and is not published. */
export function readPackages(parent: 'packages' | 'apps'): Package[] {
  return readdirSync(join(ROOT, parent))
    .map((name) => `${parent}/${name}`)
    .filter((folder) => existsSync(join(ROOT, folder, 'src')))
    .map(readPackage);
}

/** The text of each script and compiler setting that builds something under `packages/`, by its path from the root. */
export function readBuildFiles(): Map<string, string> {
  const patterns = ['packages/*.js', 'packages/*/tsconfig.json', ':!packages/*/test/*'];
  const listed = execFileSync('git', ['ls-files', '-z', ...patterns], { cwd: ROOT, encoding: 'utf8' });
  const paths = listed.split('\0').filter(Boolean);
  return new Map(paths.map((path) => [path, readFileSync(join(ROOT, path), 'utf8')]));
}

export interface EntryPoint {
  readonly folder: string;
  /** What a user imports, such as `lanewise/kernels`. */
  readonly specifier: string;
  /** The built declarations, relative to the folder. */
  readonly types: string;
}

/** All that the published packages let a user import. */
export function entryPoints(): EntryPoint[] {
  return readPackages('packages').flatMap(({ folder, manifest }) =>
    Object.entries(manifest.exports ?? {}).flatMap(([path, { types }]) =>
      types ? [{ folder, specifier: manifest.name + path.slice(1), types }] : [],
    ),
  );
}
