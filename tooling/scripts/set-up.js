// Makes a fresh clone ready, with nothing but Node: `node set-up.js [folder...]` installs pnpm and the
// dependencies, then builds the packages in those folders and all that they need. It is silent when there is
// nothing to install and nothing fails.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const tools = join(root, '.tools');
const env = {
  ...process.env,
  // turbo looks for pnpm on the path.
  PATH: [join(tools, 'node_modules/.bin'), join(root, 'node_modules/.bin'), process.env.PATH].join(delimiter),
  TURBO_TELEMETRY_DISABLED: '1',
};

const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);

function run(command, ...args) {
  const options = { cwd: root, env, encoding: 'utf8', maxBuffer: Infinity };
  const { status, error, stdout, stderr } = spawnSync(command, args, options);
  if (status === 0) return;
  console.error(error?.message ?? stdout + stderr);
  console.error(`Set-up failed in: ${command} ${args.join(' ')}`);
  process.exit(1);
}

const pnpm = JSON.parse(read(join(root, 'package.json'))).packageManager;
const installedPnpm = JSON.parse(read(join(tools, 'node_modules/pnpm/package.json')) ?? '{}');
const stamp = join(root, 'node_modules/.installed-lockfile');
const lockfile = createHash('sha256')
  .update(read(join(root, 'pnpm-lock.yaml')))
  .digest('hex');

if (read(stamp) !== lockfile) console.error('Setting up. This takes a minute or so, the first time only.');
if (`pnpm@${installedPnpm.version}` !== pnpm) run('npm', 'install', '--prefix', tools, '--no-audit', pnpm);
if (read(stamp) !== lockfile) {
  run('pnpm', 'install', '--frozen-lockfile', '--prod=false', '--config.confirmModulesPurge=false');
  writeFileSync(stamp, lockfile);
}

const filters = process.argv.slice(2).map((folder) => `--filter=./${folder}`);
if (filters.length > 0) run('turbo', 'run', 'build', '--output-logs=errors-only', ...filters);
