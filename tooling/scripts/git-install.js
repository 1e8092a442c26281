// The root's `prepare`. For `npm install git+…`, npm clones the repository, runs this, and packs the root's `files`.
// So this builds the packages, and copies those that lanewise depends on to where it will find them.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// npm sets this only in its own clone. The install below would otherwise come back here.
const { _PACOTE_NO_PREPARE_: isGitInstall, ...env } = process.env;

const packages = fileURLToPath(new URL('../../packages', import.meta.url));
const manifestOf = (folder) => JSON.parse(readFileSync(join(packages, folder, 'package.json'), 'utf8'));

if (isGitInstall) {
  const setUp = fileURLToPath(new URL('set-up.js', import.meta.url));
  execFileSync(process.execPath, [setUp, 'packages/lanewise'], { env, stdio: 'inherit' });
  for (const name of Object.keys(manifestOf('lanewise').dependencies)) {
    const folder = name.replace('@lanewise/', '');
    for (const part of ['package.json', ...manifestOf(folder).files]) {
      const source = join(packages, folder, part);
      // With no compiler there are no addons.
      if (part === 'prebuilds' && !existsSync(source)) continue;
      cpSync(source, join(packages, 'node_modules', name, part), { recursive: true });
    }
  }
}
