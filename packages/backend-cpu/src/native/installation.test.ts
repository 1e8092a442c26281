import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { digestOfCode } from './installation.js';

function codeFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-code-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'passes'));
  writeFileSync(join(folder, 'passes/fold.js'), 'one');
  return folder;
}

test('the digest follows the code at any depth, and nothing else', () => {
  const folder = codeFolder();
  const digest = digestOfCode([folder], Infinity);
  writeFileSync(join(folder, 'passes/fold.d.ts'), 'types');
  expect(digestOfCode([folder], Infinity)).toBe(digest);
  expect(digestOfCode([codeFolder()], Infinity)).toBe(digest);
  writeFileSync(join(folder, 'passes/fold.js'), 'two');
  expect(digestOfCode([folder], Infinity)).not.toBe(digest);
});

test('code that changed after it was loaded has no digest', () => {
  expect(digestOfCode([codeFolder()], Date.now() - 60_000)).toBeUndefined();
});
