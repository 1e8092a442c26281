import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';

const ROOT = join(import.meta.dirname, '../../..');
const NOT_IN_A_CLONE = ['.git', '.scratch', '.tools', '.turbo', 'dist', 'node_modules', 'prebuilds'];
const CUDA_ADDON = 'packages/backend-cuda-native/prebuilds';
const COMPILER = /(^|-)(cc|c\+\+|gcc|g\+\+|clang)/;

/** Fills a folder with a link to each program on the path but the compilers. */
function linkOtherPrograms(folder: string) {
  mkdirSync(folder);
  const sources = process.env
    .PATH!.split(delimiter)
    .filter((path) => existsSync(path) && !path.startsWith(ROOT));
  const programs = new Map(
    sources.toReversed().flatMap((path) => readdirSync(path).map((name) => [name, path])),
  );
  for (const [name, path] of programs)
    if (!COMPILER.test(name)) symlinkSync(join(path, name), join(folder, name));
}

test('npm start runs in a fresh clone with no compiler, and uses one that comes later, as does npm pack', async () => {
  const home = mkdtempSync(join(tmpdir(), 'lanewise-clone-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const clone = join(home, 'a clone');
  cpSync(ROOT, clone, { recursive: true, filter: (path) => !NOT_IN_A_CLONE.includes(basename(path)) });
  // The example never loads this addon, and building it would only take time.
  cpSync(join(ROOT, CUDA_ADDON), join(clone, CUDA_ADDON), { recursive: true });
  linkOtherPrograms(join(home, 'bin'));

  // Without what the npm that runs the tests says about its own project.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_config_(local_)?prefix|INIT_CWD)$/.test(name),
  );
  const npm = async (cwd: string, args: string[], env = {}) =>
    (await promisify(execFile)('npm', args, { cwd, env: { ...Object.fromEntries(inherited), ...env } }))
      .stdout;
  const start = (env: object) => npm(join(clone, 'docs'), ['start', '--', '--backend', 'cpu'], env);

  expect(await start({ PATH: join(home, 'bin'), CC: '', CXX: '' })).toMatch(
    /wasm engine.*\nNote +The native engine did not start[^]*734208 of 734208/,
  );
  expect(existsSync(join(clone, 'docs/edges.png'))).toBe(true);
  expect(await start({})).toMatch(/native engine,[^]*734208 of 734208/);

  await npm(clone, ['pack', '--silent', '--pack-destination', home]);
  expect(existsSync(join(clone, 'packages/node_modules'))).toBe(false);
  await npm(home, [
    'install',
    '--prefix=.',
    '--ignore-scripts',
    '--offline',
    '--no-audit',
    './lanewise-0.0.0.tgz',
  ]);
  const lanewise = join(home, 'node_modules/.bin/lanewise');
  const { stdout } = await promisify(execFile)(lanewise, ['demo', '--engine', 'native']);
  expect(stdout).toContain('1572864 of 1572864');
}, 600_000);
