import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build as esbuild } from 'esbuild';
import { build as vite } from 'vite';
import webpack, { type Configuration } from 'webpack';
import { INDEX_HTML } from './site.js';

/** Gives its errors and warnings. */
export async function runWebpack(configuration: Configuration): Promise<string[]> {
  const compiler = webpack({ mode: 'production', performance: false, ...configuration });
  const { compilation } = (await promisify(compiler.run.bind(compiler))())!;
  await promisify(compiler.close.bind(compiler))();
  return [...compilation.errors, ...compilation.warnings].map(({ message }) => message);
}

/**
 * Builds a project's `main.js` into a site, with the tool's production defaults. Gives the tool's warnings, but for
 * its advice about size, which has a test of its own.
 */
type Bundler = (project: string, site: string) => Promise<string[]>;

export const BUNDLERS: Readonly<Record<'Vite' | 'esbuild' | 'webpack', Bundler>> = {
  async Vite(project, site) {
    const warnings: string[] = [];
    writeFileSync(join(project, 'index.html'), INDEX_HTML);
    const rolldownOptions = { onwarn: ({ message }: { message: string }) => void warnings.push(message) };
    await vite({
      root: project,
      configFile: false,
      logLevel: 'silent',
      build: { outDir: site, rolldownOptions, chunkSizeWarningLimit: Infinity },
    });
    return warnings;
  },

  async esbuild(project, site) {
    const { warnings } = await esbuild({
      entryPoints: [join(project, 'main.js')],
      outdir: site,
      bundle: true,
      minify: true,
      format: 'esm',
    });
    writeFileSync(join(site, 'index.html'), INDEX_HTML);
    return warnings.map(({ text }) => text);
  },

  async webpack(project, site) {
    const warnings = await runWebpack({ context: project, entry: './main.js', output: { path: site } });
    writeFileSync(join(site, 'index.html'), INDEX_HTML);
    return warnings;
  },
};
