/** The suite's own modules go through each tool, so its kernels arrive as a user's production build leaves them. */
import { join } from 'node:path';
import * as commandBuffer from '@lanewise/command-buffer';
import type * as conformance from '@lanewise/conformance';
import * as core from '@lanewise/core';
import * as compiler from '@lanewise/core/compiler';
import * as runtime from '@lanewise/runtime';
import { build, type BuildOptions } from 'esbuild';
import { cpuBackend } from 'lanewise';
import { minify } from 'terser';
import * as vitest from 'vitest';
import { loadCommonJS } from './common-js.js';

const modules = {
  vitest,
  '@lanewise/command-buffer': commandBuffer,
  '@lanewise/core': core,
  '@lanewise/core/compiler': compiler,
  '@lanewise/runtime': runtime,
};

async function bundle(options: BuildOptions) {
  const { outputFiles } = await build({
    ...options,
    entryPoints: [join(import.meta.dirname, '../../conformance/src/index.ts')],
    bundle: true,
    packages: 'external',
    format: 'cjs',
    target: 'es2023',
    write: false,
  });
  return outputFiles[0]!.text;
}

const builds = {
  'esbuild --minify': await bundle({ minify: true }),
  'esbuild --minify --keep-names': await bundle({ minify: true, keepNames: true }),
  terser: (await minify(await bundle({}), { toplevel: true, compress: { passes: 2 } })).code!,
};

for (const [tool, code] of Object.entries(builds)) {
  const { describeBackend } = loadCommonJS<typeof conformance>(code, modules);
  for (const engine of ['native', 'check'] as const) {
    describeBackend(`${engine} after ${tool}`, () => cpuBackend({ engine }), {
      parts: ['language', 'numerics', 'elements', 'barriers', 'atomics'],
      modes: ['checked'],
    });
  }
}
