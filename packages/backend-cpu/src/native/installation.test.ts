import { mkdirSync, mkdtempSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { digestOfCode } from './installation.js';

const digestOf = (code: string, loadedAt: number) =>
  digestOfCode([{ folder: dirname(code), code: 'dist' }], loadedAt);

function codeFolder() {
  const root = mkdtempSync(join(tmpdir(), 'lanewise-code-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = join(root, 'dist');
  mkdirSync(join(folder, 'passes'), { recursive: true });
  writeFileSync(join(root, 'package.json'), '{ "version": "1.0.0" }');
  writeFileSync(join(folder, 'passes/fold.js'), 'one');
  return folder;
}

test('the digest follows the code at any depth, and nothing else', async () => {
  const folder = codeFolder();
  const digest = digestOf(folder, Infinity);
  writeFileSync(join(folder, 'passes/fold.d.ts'), 'types');
  expect(digestOf(folder, Infinity)).toBe(digest);
  // Longer than a tick of the file system's clock, as the start of a process is.
  await setTimeout(20);
  const file = join(folder, 'passes/fold.js');
  const { atime, mtime } = statSync(file);
  writeFileSync(file, 'two');
  utimesSync(file, atime, mtime);
  const edited = digestOf(folder, Infinity);
  writeFileSync(join(folder, '../package.json'), '{ "version": "1.0.1" }');
  expect(new Set([digest, edited, digestOf(folder, Infinity)]).size).toBe(3);
});

test('code that changed after it was loaded has no digest', () => {
  expect(digestOf(codeFolder(), Date.now() - 60_000)).toBeUndefined();
});
