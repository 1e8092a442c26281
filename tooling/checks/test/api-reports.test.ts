import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { apiReports, isPublic } from '../src/api-reports.js';
import { entryPoints, readPackages, ROOT } from '../src/workspace.js';

const reports = apiReports(entryPoints().filter(isPublic));

test.each([...reports.keys()])('%s matches the build', (path) => {
  const advice = 'The public API has changed. If you meant that, run `npm run api` and add a changeset';
  expect(reports.get(path), advice).toBe(readFileSync(join(ROOT, path), 'utf8'));
});

test('every package has reports, and no report has lost its entry point', () => {
  const stored = readPackages('packages').flatMap(({ folder }) =>
    readdirSync(join(ROOT, folder, 'api')).map((name) => join(folder, 'api', name)),
  );
  expect([...reports.keys()].toSorted()).toEqual(stored.toSorted());
  expect(new Set(stored.map((path) => dirname(path))).size).toBe(readPackages('packages').length);
});

test('a report holds signatures, and the types that they use and no entry exports', () => {
  const core = reports.get('packages/core/api/index.api.md');
  expect(core).toMatch(/^export function input<Element extends ElementType, Item = unknown>\(type: /m);
  expect(core).toMatch(/^interface Builtins [^}]*readonly barrier: \(\) => void;/m);
});
