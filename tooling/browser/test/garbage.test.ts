import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium, visit } from '../src/chromium.js';
import { INDEX_HTML, ISOLATION } from '../src/site.js';

describeWith(chromium, 'in Chromium', (path) => {
  test('dropped views make room, and a host function can use its device', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'lanewise-garbage-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'index.html'), INDEX_HTML);
    await build({
      entryPoints: [join(import.meta.dirname, 'programs/garbage-in-page.ts')],
      outfile: join(folder, 'main.js'),
      bundle: true,
      format: 'esm',
      conditions: ['lanewise-source'],
    });
    const browser = await launchChromium(path);
    onTestFinished(() => browser.close());
    expect(await visit(browser, { folder, headers: ISOLATION, input: null })).toEqual({
      limited: 7,
      unlimited: 7,
      isModest: true,
      host: 13,
    });
  });
});
