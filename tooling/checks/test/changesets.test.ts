import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readPackages, ROOT } from '../src/workspace.js';

test('changesets give every published package one new version, and leave the rest alone', () => {
  const copy = mkdtempSync(join(tmpdir(), 'lanewise-changesets-'));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  const listed = execFileSync('git', ['ls-files', '-co', '--exclude-standard', '*package.json'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  const manifests = listed.trim().split('\n');
  for (const path of [...manifests, 'pnpm-workspace.yaml', '.changeset']) {
    cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  }
  symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
  // There may be none waiting.
  writeFileSync(join(copy, '.changeset/test.md'), "---\n'@lanewise/backend-dummy': patch\n---\n\nA test.\n");
  execFileSync(join(ROOT, 'node_modules/.bin/changeset'), ['version'], { cwd: copy, stdio: 'pipe' });

  const version = (root: string, path: string) => JSON.parse(readFileSync(join(root, path), 'utf8')).version;
  const raised = manifests.filter((path) => version(copy, path) !== version(ROOT, path));
  expect(raised.toSorted()).toEqual(
    readPackages('packages')
      .map(({ folder }) => `${folder}/package.json`)
      .toSorted(),
  );
  expect(new Set(raised.map((path) => version(copy, path))).size).toBe(1);
  expect(readFileSync(join(copy, 'packages/backend-dummy/CHANGELOG.md'), 'utf8')).toContain('A test.');
});
