import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '@lanewise/checks/workspace';
import { expect, onTestFinished, test } from 'vitest';
import { createProject, readmeExample, runIn } from '../src/user-project.js';

/** A repository of the files as they are now, committed or not. */
async function commitCheckout(repository: string) {
  const listed = await runIn(ROOT, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  // One addon is enough to show that the install builds them. The other comes built, which saves a fifth of the time.
  for (const path of [...listed.split('\0'), 'packages/backend-cuda-native/prebuilds']) {
    if (path && existsSync(join(ROOT, path)))
      cpSync(join(ROOT, path), join(repository, path), { recursive: true });
  }
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgSign=false'].flatMap(
    (one) => ['-c', one],
  );
  for (const step of [['init'], ['add', '--force', '.'], ['commit', '--quiet', '--message=Test']]) {
    await runIn(repository, ['git', ...settings, ...step]);
  }
}

test('npm installs lanewise from git, with its addons, types and command', async () => {
  const home = mkdtempSync(join(tmpdir(), 'lanewise-git-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const [repository, project] = [join(home, 'repository'), createProject(join(home, 'a project'))];
  await commitCheckout(repository);
  await runIn(project, ['npm', 'install', '--no-audit', `git+${pathToFileURL(repository).href}`]);
  rmSync(repository, { recursive: true });
  expect(readdirSync(join(project, 'node_modules')).filter((name) => /^[@\w]/.test(name))).toEqual([
    'lanewise',
  ]);

  const { code, prints } = readmeExample('.');
  const others = "export { sort } from 'lanewise/kernels';\nexport * from 'lanewise/tuning';\n";
  writeFileSync(join(project, 'main.ts'), others + code);
  const tsc = join(ROOT, 'node_modules/.bin/tsc');
  await runIn(project, [tsc, '--init']);
  expect(await runIn(project, [tsc])).toBe('');
  expect(await runIn(project, [process.execPath, 'main.js'])).toBe(`${prints.join('\n')}\n`);

  const lanewise = join(project, 'node_modules/.bin/lanewise');
  const { device, agreeingPixels } = JSON.parse(
    await runIn(project, [lanewise, 'demo', '--engine=native', '--json']),
  );
  expect([device.engine, agreeingPixels]).toEqual(['native', 1536 * 1024]);
}, 600_000);

test('the root offers what the package lanewise does, and stays at the version that no workspace link can choose', () => {
  const read = (folder: string, moved = './') =>
    JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'), (key, value) => {
      if (key === 'lanewise-source') return undefined;
      return typeof value === 'string' ? value.replace(/^\.\//, moved) : value;
    });
  const [root, { name, bin, exports }] = [read('.'), read('packages/lanewise', './packages/lanewise/')];
  expect([root.name, root.version, root.bin, root.exports]).toEqual([name, '0.0.0', bin, exports]);
});
