import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { INDEX_HTML, ISOLATION } from '@lanewise/browser-tests/site';
import { firefox } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { describeRun } from '@lanewise/suite-runner/vitest';
import { build } from 'esbuild';
import { visitInFirefox } from '../src/firefox.js';
import { createPackedProject } from '../src/project.js';
import { chooseTests } from './describe-engine.js';
import type { SuiteResult, Task } from './programs/suite.js';

describeWith(firefox, 'wasm in Firefox', async (path) => {
  const project = await createPackedProject();
  const site = join(project, 'site');
  const entryPoints = { main: join(project, 'suite-in-firefox.js') };
  await build({ entryPoints, outdir: site, bundle: true, format: 'esm' });
  writeFileSync(join(site, 'index.html'), INDEX_HTML);

  const tests = await chooseTests(project, 0.05);
  const task: Task = { engine: 'wasm', indices: tests.map(({ index }) => index) };
  for (const isolated of [true, false]) {
    describeRun(isolated ? 'with isolation' : 'without isolation', {
      tests,
      run: () => visitInFirefox<SuiteResult>(path, site, isolated ? ISOLATION : {}, task),
      expected: { isolated, info: { engine: 'wasm' } },
      timeout: 900_000,
    });
  }
});
