/** One kernel, whose helper comes from another module, under each tool that rewrites a function's text. */
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { transformSync, type Options } from '@swc/core';
import { buildSync, type BuildOptions } from 'esbuild';
import { createInstrumenter } from 'istanbul-lib-instrument';
import * as lanewise from 'lanewise';
import { minify_sync } from 'terser';
import { expect, test } from 'vitest';
import { loadCommonJS } from './common-js.js';
import * as asVitestLoadsIt from './programs/production/measure.js';

type Program = typeof asVitestLoadsIt;

const FOLDER = join(import.meta.dirname, 'programs/production');
const ANSWER = [-1, 20, 15, 13, 3.5, 3, 2.5, 12];

function bundle(options: BuildOptions = {}) {
  const entryPoints = [join(FOLDER, 'measure.ts')];
  const common = { entryPoints, bundle: true, packages: 'external', format: 'cjs', write: false } as const;
  return buildSync({ ...options, ...common }).outputFiles[0]!.text;
}

function load(code: string, others = {}) {
  return loadCommonJS<Program>(code, { lanewise, ...others });
}

/** Each file becomes a module of its own, so an import turns into a member of what `require` gave. */
function fileByFile({ minify, jsc }: Options) {
  const convert = (file: string) =>
    transformSync(readFileSync(join(FOLDER, file), 'utf8'), {
      swcrc: false,
      minify,
      jsc: { parser: { syntax: 'typescript' }, target: 'es2022', ...jsc },
      module: { type: 'commonjs' },
    }).code;
  return load(convert('measure.ts'), { './distance.js': load(convert('distance.ts')) });
}

test.each<[string, () => Program]>([
  ['Vitest', () => asVitestLoadsIt],
  ['esbuild', () => load(bundle({ minify: true }))],
  ['esbuild, keeping names', () => load(bundle({ minify: true, keepNames: true }))],
  ['terser', () => load(minify_sync(bundle(), { toplevel: true, compress: { passes: 3 } }).code!)],
  ['CommonJS', () => fileByFile({})],
  ['swc', () => fileByFile({ minify: true, jsc: { minify: { compress: true, mangle: true } } })],
  [
    'istanbul',
    () =>
      load(createInstrumenter({ coverageVariable: '__measured__' }).instrumentSync(bundle(), 'measure.js')),
  ],
])('%s leaves the answer as it is', async (_, build) => {
  const { run } = build();
  expect([await run('native'), await run('check')]).toEqual([ANSWER, ANSWER]);
});

test('tsx leaves the answer as it is', async () => {
  const args = ['--conditions=lanewise-source', '--import=tsx', join(FOLDER, 'main.ts')];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: FOLDER });
  expect(JSON.parse(stdout)).toEqual([ANSWER, ANSWER]);
});
