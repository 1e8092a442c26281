import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';

const ROOT = join(import.meta.dirname, '../../..');
const NOT_IN_A_CLONE = ['.git', '.scratch', '.tools', '.turbo', 'dist', 'node_modules', 'prebuilds'];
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

test('npm start runs in a fresh clone with no compiler, and uses one that comes later', async () => {
  const home = mkdtempSync(join(tmpdir(), 'lanewise-clone-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const clone = join(home, 'a clone');
  cpSync(ROOT, clone, { recursive: true, filter: (path) => !NOT_IN_A_CLONE.includes(basename(path)) });
  linkOtherPrograms(join(home, 'bin'));

  // Without what the npm that runs the tests says about its own project.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_config_(local_)?prefix|INIT_CWD)$/.test(name),
  );
  const start = async (env: object) => {
    const options = { cwd: join(clone, 'docs'), env: { ...Object.fromEntries(inherited), ...env } };
    return (await promisify(execFile)('npm', ['start', '--', '--backend', 'cpu'], options)).stdout;
  };

  expect(await start({ PATH: join(home, 'bin'), CC: '', CXX: '' })).toMatch(
    /wasm engine.*\nNote +The native engine did not start[^]*734208 of 734208/,
  );
  expect(existsSync(join(clone, 'docs/edges.png'))).toBe(true);
  expect(await start({})).toMatch(/native engine,[^]*734208 of 734208/);
}, 600_000);
