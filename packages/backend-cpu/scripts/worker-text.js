// Bundles the WebAssembly engine's worker into `src/wasm/worker-text.ts`. A test checks that the two agree.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const inWasm = (path) => fileURLToPath(new URL(`../src/wasm/${path}`, import.meta.url));

export function bundleWorker() {
  const options = { bundle: true, minify: true, format: 'iife', target: 'es2022', write: false };
  return buildSync({ entryPoints: [inWasm('worker/main.ts')], ...options }).outputFiles[0].text;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const lines = [
    '// Generated from worker/main.ts by `npm run worker-text`. As text, a worker needs nothing of a bundler.',
    '// prettier-ignore',
    `export const WORKER_TEXT: string = ${JSON.stringify(bundleWorker())};`,
  ];
  writeFileSync(inWasm('worker-text.ts'), `${lines.join('\n')}\n`);
}
