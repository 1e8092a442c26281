import * as lanewise from '@lanewise/core';
import { minifySync } from '@swc/core';
import { transformSync } from 'esbuild';
import { minify_sync } from 'terser';

/** Runs a generated script, and calls its `define` with `exports`. */
export function runScript(script: string, exports: object): unknown {
  // oxlint-disable-next-line no-implied-eval
  const load = new Function(`${script}\nreturn define;`) as () => (exports: object) => unknown;
  return load()(exports);
}

export function kernelOf(script: string): lanewise.Kernel {
  return runScript(script, lanewise) as lanewise.Kernel;
}

export type Minifier = 'esbuild' | 'swc' | 'terser';

export const MINIFIERS: Readonly<Record<Minifier, (script: string) => string>> = {
  esbuild: (script) => transformSync(script, { minify: true, keepNames: script.length % 2 === 0 }).code,
  swc: (script) => minifySync(script, { module: false, compress: true, mangle: true }).code,
  terser: (script) => minify_sync(script, { ecma: 2020, compress: { passes: 2 } }).code!,
};
