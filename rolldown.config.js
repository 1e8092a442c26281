// Joins a package's built modules into a few files for Node, which spends longer on finding a module than on reading
// it. Pages keep the separate modules, of which a bundler can drop more. It runs in the package's folder, after `tsc`.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { defineConfig } from 'rolldown';

const { exports, imports = {} } = JSON.parse(readFileSync('package.json', 'utf8'));
// A thread's script is no part of the API, so it stands among the imports.
const entries = [...Object.values(exports), ...Object.values(imports)].filter(({ node }) =>
  node.startsWith('./dist/joined/'),
);

export default defineConfig({
  input: Object.fromEntries(entries.map((entry) => [basename(entry.node, '.js'), entry.default])),
  // For `node`, each package would begin with a `createRequire` that fails in a user's CommonJS bundle.
  platform: 'neutral',
  resolve: { conditionNames: ['node', 'import', 'default'] },
  // Other packages stay outside. A path on Windows has a colon after its first letter.
  external: /^[^.#/\\](?!:)/,
  // Kernels are compiled from their text, so that stays as it was written.
  treeshake: false,
  optimization: { inlineConst: false },
  output: {
    dir: 'dist/joined',
    cleanDir: true,
    minify: false,
    minifyInternalExports: false,
    chunkFileNames: 'shared-[hash].js',
  },
});
