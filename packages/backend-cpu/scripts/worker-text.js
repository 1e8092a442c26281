// Bundles the scripts that other threads and processes run into modules of text. Tests check that the two agree.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const inSource = (path) => fileURLToPath(new URL(`../src/${path}`, import.meta.url));

function bundle(entry) {
  const options = { bundle: true, minify: true, format: 'iife', target: 'es2022', write: false };
  return buildSync({ entryPoints: [inSource(entry)], ...options }).outputFiles[0].text;
}

export const bundleWorker = () => bundle('wasm/worker/main.ts');
export const bundleChild = () => bundle('native/proof/child.ts');

function writeText(path, name, text, origin) {
  const lines = [
    `// Generated from ${origin} by \`npm run worker-text\`. As text, it needs nothing of a bundler.`,
    '// prettier-ignore',
    `export const ${name}: string = ${JSON.stringify(text)};`,
  ];
  writeFileSync(inSource(path), `${lines.join('\n')}\n`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeText('wasm/worker-text.ts', 'WORKER_TEXT', bundleWorker(), 'worker/main.ts');
  writeText('native/proof/child-text.ts', 'CHILD_TEXT', bundleChild(), 'child.ts');
}
