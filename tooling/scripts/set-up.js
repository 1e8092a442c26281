// Makes a fresh clone ready, with nothing but Node: `node set-up.js [folder...]` installs pnpm and the
// dependencies, then builds the packages in those folders and all that they need. It is silent when there is
// nothing to install and nothing fails.
import { exec, execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const root = fileURLToPath(new URL('../..', import.meta.url));
const tools = join(root, '.tools');
const options = { cwd: root, maxBuffer: Infinity };

// turbo looks for pnpm on the path. A copy of the environment would hold both Path and PATH on Windows.
const programFolders = [tools, root].map((folder) => join(folder, 'node_modules/.bin'));
process.env.PATH = [...programFolders, process.env.PATH].join(delimiter);
process.env.TURBO_TELEMETRY_DISABLED = '1';

const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);
const execute = (command, args) => promisify(execFile)(command, args, options);

function fail({ stdout, stderr, message, cmd }) {
  throw new Error(`${stdout + stderr || message}\nSet-up failed in: ${cmd}`);
}

/** On Windows a package's command is a batch file, which only a shell can start. Its script needs none. */
const runScript = (script, ...args) => execute(process.execPath, [script, ...args]).catch(fail);

async function install() {
  const pnpm = JSON.parse(read(join(root, 'package.json'))).packageManager;
  const installedPnpm = JSON.parse(read(join(tools, 'node_modules/pnpm/package.json')) ?? '{}');
  const stamp = join(root, 'node_modules/.installed-lockfile');
  const lockfile = createHash('sha256')
    .update(read(join(root, 'pnpm-lock.yaml')))
    .digest('hex');

  if (read(stamp) !== lockfile) console.error('Setting up. This takes a minute or so, the first time only.');
  // Only the shell knows where npm is. The line holds no path of the user's, so every shell reads it alike.
  if (`pnpm@${installedPnpm.version}` !== pnpm)
    await promisify(exec)(`npm install --prefix .tools --no-audit ${pnpm}`, options).catch(fail);
  if (read(stamp) !== lockfile) {
    const flags = ['--frozen-lockfile', '--prod=false', '--config.confirmModulesPurge=false'];
    await runScript(join(tools, 'node_modules/pnpm/bin/pnpm.cjs'), 'install', ...flags);
    writeFileSync(stamp, lockfile);
  }
}

/**
 * Without a compiler there are no addons, and the CPU uses its WebAssembly engine. They are built outside turbo,
 * whose cache would remember their absence. Each script knows when its addon is up to date.
 */
async function buildAddons() {
  const [compiler, ...args] = (process.env.CXX?.trim() || 'c++').split(/\s+/);
  const works = await execute(compiler, [...args, '--version']).catch(() => false);
  if (!works) return;
  const scripts = readdirSync(join(root, 'packages')).map((name) =>
    join(root, 'packages', name, 'addon/build.js'),
  );
  await Promise.all(scripts.filter(existsSync).map((script) => runScript(script)));
}

function buildPackages(folders) {
  const filters = folders.map((folder) => `--filter=./${folder}`);
  const turbo = join(root, 'node_modules/turbo/bin/turbo');
  return runScript(turbo, 'run', 'build', '--output-logs=errors-only', ...filters);
}

try {
  const folders = process.argv.slice(2);
  await install();
  if (folders.length > 0) await Promise.all([buildAddons(), buildPackages(folders)]);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
