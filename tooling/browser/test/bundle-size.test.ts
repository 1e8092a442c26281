import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

test('all of core, runtime and WebGPU is under 140 KB gzipped, and holds no Node code', async () => {
  const contents = ['core', 'runtime', 'backend-webgpu']
    .map((name) => `export * from '@lanewise/${name}';`)
    .join('');
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'browser',
    conditions: ['lanewise-source'],
    metafile: true,
    write: false,
  });
  const [bundle] = outputFiles;
  expect(bundle!.text).toContain('@workgroup_size');
  expect(gzipSync(bundle!.contents).length).toBeLessThan(140_000);
  expect(Object.values(metafile.outputs).flatMap(({ imports }) => imports)).toEqual([]);
  expect(Object.keys(metafile.inputs).filter((path) => /\/node(\/|\.ts$)/.test(path))).toEqual([]);
  expect(bundle!.text).not.toMatch(/["'`]node:|\brequire\(|\bBuffer\.|__dirname/);
});

test.each([
  ['openDevice', false],
  ['emit', true],
])('does a page that imports %s get the generator of machine code? %s', async (name, doesGet) => {
  const { metafile } = await build({
    stdin: { contents: `export { ${name} } from 'lanewise';`, resolveDir: import.meta.dirname },
    bundle: true,
    format: 'esm',
    platform: 'browser',
    conditions: ['lanewise-source'],
    metafile: true,
    write: false,
  });
  const kept = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  expect(kept.some((path) => path.includes('backend-cpu/src/code/'))).toBe(doesGet);
});
