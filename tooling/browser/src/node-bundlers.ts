import { basename, dirname, extname } from 'node:path';
import { build as esbuild } from 'esbuild';
import { build as vite } from 'vite';
import { runWebpack } from './bundlers.js';

/** Builds `entry` and all that it imports into `output` for Node, whose extension is `.mjs` or `.cjs`. */
type NodeBundler = (entry: string, output: string) => Promise<void>;

const formatOf = (output: string): 'esm' | 'cjs' => (extname(output) === '.mjs' ? 'esm' : 'cjs');

export const NODE_BUNDLERS: Readonly<Record<'esbuild' | 'Vite' | 'webpack', NodeBundler>> = {
  async esbuild(entry, outfile) {
    const settings = { bundle: true, minify: true, platform: 'node', logLevel: 'error' } as const;
    // The others drop what is unused. Here every line that a module runs as it loads is kept.
    await esbuild({
      ...settings,
      ignoreAnnotations: true,
      entryPoints: [entry],
      outfile,
      format: formatOf(outfile),
    });
  },

  async Vite(entry, file) {
    const output = {
      format: formatOf(file),
      entryFileNames: basename(file),
      chunkFileNames: `[name]${extname(file)}`,
    };
    await vite({
      root: dirname(entry),
      configFile: false,
      logLevel: 'silent',
      ssr: { noExternal: true },
      build: { ssr: entry, outDir: dirname(file), rolldownOptions: { output } },
    });
  },

  async webpack(entry, file) {
    const module = formatOf(file) === 'esm';
    const complaints = await runWebpack({
      target: 'node',
      context: dirname(entry),
      entry,
      output: { path: dirname(file), filename: basename(file), module },
    });
    if (complaints.length > 0) throw new Error(complaints.join('\n'));
  },
};
