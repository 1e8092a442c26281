import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { examplesIn, type Example } from '@lanewise/checks/examples';
import { ROOT } from '@lanewise/checks/workspace';

/** Each package's tarball, by the package's name. */
export type Tarballs = ReadonlyMap<string, string>;

const execute = promisify(execFile);

/** Runs a program as a user in `project` would, and gives what it printed. */
export async function runIn(
  project: string,
  [program, ...args]: readonly [string, ...string[]],
  env: NodeJS.ProcessEnv = {},
): Promise<string> {
  // The npm that runs the tests says in the environment where its own project is.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_config_(local_)?prefix|INIT_CWD)$/.test(name),
  );
  const options = { cwd: project, env: { ...Object.fromEntries(inherited), ...env } };
  const { stdout } = await execute(program, args, options).catch((error: Error & { stdout: string }) => {
    throw new Error(error.message + error.stdout);
  });
  return stdout;
}

/** Packs what is built. */
export async function packPackages(folder: string): Promise<Tarballs> {
  const pnpm = join(ROOT, '.tools/node_modules/.bin/pnpm');
  const report = await runIn(ROOT, [
    pnpm,
    '--filter=./packages/*',
    '--filter=!@lanewise/addon-kit',
    'pack',
    '--json',
    '--pack-destination',
    folder,
  ]);
  const packed = JSON.parse(report.slice(report.search(/^\[/m))) as { name: string; filename: string }[];
  return new Map(packed.map(({ name, filename }) => [name, filename]));
}

export function createProject(folder: string): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  return folder;
}

/** Has npm install tarballs in an empty folder: no scripts, nothing optional, no peers, no network. */
export async function installTarballs(project: string, files: readonly string[]): Promise<void> {
  const flags = [
    '--ignore-scripts',
    '--omit=optional',
    '--legacy-peer-deps',
    '--offline',
    '--no-audit',
    '--cache=npm-cache',
  ];
  await runIn(createProject(project), ['npm', 'install', ...flags, ...files]);
}

/** The first example of the README in a folder of the checkout. */
export function readmeExample(folder: string): Example {
  return examplesIn(readFileSync(join(ROOT, folder, 'README.md'), 'utf8'))[0]!;
}
