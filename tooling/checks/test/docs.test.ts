import { spawnSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { transformSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { examplesIn, firstUnprinted } from '../src/examples.js';
import { readPackages, ROOT } from '../src/workspace.js';

const packages = readPackages('packages');
const pages = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`),
  // A backend's example runs in the tests of the packed packages, with only what it installs.
  ...packages
    .filter(({ folder }) => !folder.includes('/backend-'))
    .map(({ folder }) => `${folder}/README.md`),
];
const examples = pages
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) =>
    examplesIn(readFileSync(join(ROOT, page), 'utf8')).map((example) => ({ page, ...example })),
  );

/** Runs a program in a user's project, with the built packages installed. */
function outputOf(code: string) {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const found of packages) {
    const link = join(folder, 'node_modules', found.manifest.name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, found.folder), link);
  }
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(folder, 'main.js'), transformSync(code, { loader: 'ts', target: 'node20' }).code);
  const options = { cwd: folder, encoding: 'utf8', timeout: 60_000 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['main.js'], options);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test.each(examples)('the example at $page:$line runs, and prints what it says', (example) => {
  const output = outputOf(example.code);
  expect(firstUnprinted(example, output), `It printed:\n${output}`).toBeUndefined();
});

test('fragments are left out, and promised output is held to its order', () => {
  const block = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\`\n`;
  const found = examplesIn(
    block('ts fragment', 'a') +
      block('sh', 'b') +
      block('ts', 'console.log(x); // [1, 2]\nconsole.log(y); // 7'),
  );
  expect(found).toMatchObject([{ line: 7, prints: ['[1, 2]', '7'] }]);
  expect(firstUnprinted(found[0]!, '[ 1,\n 2 ]\n7\n')).toBeUndefined();
  expect(firstUnprinted(found[0]!, '7\n[ 1, 2 ]\n')).toBe('7');
});
