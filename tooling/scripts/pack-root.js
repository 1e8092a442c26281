// Makes the root pack as the package lanewise, for `npm pack` and for an install from git. It builds the packages,
// and copies those that lanewise depends on to where it will find them. Its argument is the root's script.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// An install from git runs `prepare` and not `prepack`, but so does every other install. npm sets this variable only
// in the clone that it is about to pack. It is not passed on, or the install below would come back here.
const { _PACOTE_NO_PREPARE_: isGitInstall, ...env } = process.env;
const script = process.argv[2];

const packages = fileURLToPath(new URL('../../packages', import.meta.url));
const copies = join(packages, 'node_modules');
const manifestOf = (folder) => JSON.parse(readFileSync(join(packages, folder, 'package.json'), 'utf8'));

function buildAndCopy() {
  const setUp = fileURLToPath(new URL('set-up.js', import.meta.url));
  execFileSync(process.execPath, [setUp, 'packages/lanewise'], { env, stdio: 'inherit' });
  for (const name of Object.keys(manifestOf('lanewise').dependencies)) {
    const folder = name.replace('@lanewise/', '');
    for (const part of ['package.json', ...manifestOf(folder).files]) {
      const source = join(packages, folder, part);
      // With no compiler there are no addons.
      if (part === 'prebuilds' && !existsSync(source)) continue;
      cpSync(source, join(copies, name, part), { recursive: true });
    }
  }
}

if (script !== 'prepare') rmSync(copies, { recursive: true, force: true });
if (script === 'prepack' || (script === 'prepare' && isGitInstall)) buildAndCopy();
