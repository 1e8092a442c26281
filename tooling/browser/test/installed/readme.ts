/** The README's first example, in the ways that a newcomer would run it. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '@lanewise/checks/workspace';
import type { Browser } from 'playwright-core';
import { build } from 'vite';
import { describe, expect, test } from 'vitest';
import { visit } from '../../src/chromium.js';
import { createProject, readmeExample, runIn } from '../../src/user-project.js';

const { code, prints } = readmeExample('.');
const TSC = join(ROOT, 'node_modules/.bin/tsc');

export function describeReadme(project: string) {
  describe("the README's first example, under the defaults of tsc --init", () => {
    const [, names, body] = /^import (\{[^}]*\}) from 'lanewise';([^]*)$/.exec(code)!;
    const required = `import lanewise = require('lanewise');\nconst ${names} = lanewise;\nvoid (async () => {${body}})();`;

    test.each([
      ['import', 'ts', 'js', code],
      ['require', 'cts', 'cjs', required],
    ])('by %s', async (way, source, built, text) => {
      const folder = createProject(join(project, way));
      writeFileSync(join(folder, `main.${source}`), text);
      await runIn(folder, [TSC, '--init']);
      expect(await runIn(folder, [TSC])).toBe('');
      expect(prints).not.toEqual([]);
      expect(await runIn(folder, [process.execPath, `main.${built}`])).toBe(`${prints.join('\n')}\n`);
    });
  });
}

export function testReadmeInBrowser(project: string, browser: () => Browser) {
  test("the README's first example runs in a production build by Vite", async () => {
    const root = createProject(join(project, 'page'));
    writeFileSync(join(root, 'main.ts'), code);
    writeFileSync(
      join(root, 'index.html'),
      `<!doctype html><meta charset="utf-8">
      <script>console.log = (text) => console.info('result ' + JSON.stringify(text));</script>
      <script type="module" src="./main.ts"></script>`,
    );
    await build({ root, configFile: false, logLevel: 'silent' });
    expect(await visit(browser(), { folder: join(root, 'dist'), headers: {}, input: null })).toBe(prints[0]);
  });
}
