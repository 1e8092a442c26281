import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildFaults, eagerNodeImports, layerFaults } from '../src/layers.js';
import { readBuildFiles, readPackages, ROOT } from '../src/workspace.js';

const packages = [...readPackages('packages'), ...readPackages('apps')];

test.each(packages)('$folder imports only what its layer allows', (found) => {
  expect(layerFaults(found)).toEqual([]);
});

test('no package is built from tooling', () => {
  const files = readBuildFiles();
  expect([...files.keys()]).toEqual(
    expect.arrayContaining(['packages/addon-kit/build.js', 'packages/backend-cpu/addon/build.js']),
  );
  expect(buildFaults(files)).toEqual([]);
});

test.each([
  ['packages/backend-cpu/addon/build.js', "import '@lanewise/strict-host';"],
  ['packages/addon-kit/build.js', "import '../../tooling/scripts/set-up.js';"],
  ['packages/addon-kit/build.js', "import '@lanewise/core';"],
  ['packages/core/tsconfig.json', '{ "extends": "../../tooling/tsconfig.json" }'],
])('%s may not hold %s', (path, text) => {
  expect(buildFaults(new Map([[path, text]]))).toHaveLength(1);
});

test('runtime loads no Node module', () => {
  expect(eagerNodeImports(packages.find(({ folder }) => folder === 'packages/runtime')!)).toEqual([]);
});

test('core compiles with neither Node nor DOM types in sight', () => {
  const args = ['-p', 'packages/core', '--listFilesOnly'];
  const files = execFileSync(join(ROOT, 'node_modules/.bin/tsc'), args, { cwd: ROOT, encoding: 'utf8' });
  expect(files).toMatch(/core\/src\/index\.ts/);
  expect(files).not.toMatch(/@types\/node|lib\.dom|lib\.webworker/);
});

const made = (folder: string, sources: Record<string, string>, dependencies = {}) => ({
  folder,
  manifest: { name: 'made', dependencies },
  sources: new Map(Object.entries(sources)),
});

test.each([
  ['packages/runtime', '', { '@lanewise/backend-cpu': '*' }, /not in a layer below/],
  ['apps/examples', '', { '@lanewise/core': '*' }, /not in a layer below/],
  ['packages/core', "import type { A } from '@lanewise/runtime';", {}, /does not depend on/],
  ['packages/runtime', "export * from '@lanewise/backend-cpu/deep';", {}, /does not depend on/],
  ['packages/runtime', "await import('left-pad');", {}, /does not depend on/],
  ['packages/runtime', "import '../../core/src/index.js';", {}, /outside the package/],
  ['packages/core', "import { join } from 'path';", {}, /no Node API/],
  ['packages/core', '/// <reference lib="dom" />', {}, /host's types/],
  ['packages/novel', '', {}, /has no layer/],
])('%s is refused for %j with %j', (folder, text, dependencies, fault) => {
  expect(layerFaults(made(folder, { 'src/index.ts': text }, dependencies))).toEqual([
    expect.stringMatching(fault),
  ]);
});

test('a development dependency may give types, but no code, and none of ours may', () => {
  const faults = (text: string) =>
    layerFaults({
      ...made('packages/core', { 'src/index.ts': text }),
      manifest: { name: 'made', devDependencies: { acorn: '*', '@lanewise/runtime': '*' } },
    });
  expect(faults("import type { Node } from 'acorn';")).toEqual([]);
  expect(faults("import { parse } from 'acorn';")).toHaveLength(1);
  expect(faults("import type { Device } from '@lanewise/runtime';")).toHaveLength(1);
});

test('a Node module is found behind a re-export, but not behind a type or a dynamic import', () => {
  const sources = {
    'src/index.ts': "export * from './a.js'; import type { B } from './b.js'; await import('./b.js');",
    'src/a.ts': "import 'node:fs';",
    'src/b.ts': "import 'node:os';",
  };
  expect(eagerNodeImports(made('packages/runtime', sources))).toEqual(['src/a.ts imports node:fs']);
});
