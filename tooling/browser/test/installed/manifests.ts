import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { entryPoints } from '@lanewise/checks/workspace';
import { publint } from 'publint';
import { describe, expect, test } from 'vitest';
import { runIn, type Tarballs } from '../../src/user-project.js';

export function describeManifests(project: string, tarballs: Tarballs) {
  describe('as packed', () => {
    test.each([...tarballs])('%s passes publint, and has its README and licence', async (name, file) => {
      const tarball = new Uint8Array(readFileSync(file)).buffer;
      const { messages } = await publint({ pack: { tarball }, strict: true, level: 'suggestion' });
      expect(messages).toEqual([]);
      const files = (await runIn(project, ['tar', '-tzf', file])).split('\n');
      expect(files).toEqual(expect.arrayContaining(['package/README.md', 'package/LICENSE']));
      expect(
        files.filter((path) => /\.test[.-]|^package\/(src|test|api)\//.test(path)),
        name,
      ).toEqual([]);
    });

    async function effectsOf(...specifiers: string[]) {
      cpSync(join(import.meta.dirname, '../programs/import-effects.js'), join(project, 'import-effects.js'));
      const env = { LANEWISE_CACHE_DIR: join(project, 'unused cache') };
      return JSON.parse(await runIn(project, [process.execPath, 'import-effects.js', ...specifiers], env));
    }

    test('importing every entry point has no effect', async () => {
      // The conformance suite imports Vitest, which has its own.
      const specifiers = entryPoints().flatMap(({ specifier }) =>
        specifier.includes('conformance') ? [] : specifier,
      );
      expect(specifiers).toContain('lanewise/kernels');
      expect(await effectsOf(...specifiers)).toEqual([]);
      expect(existsSync(join(project, 'unused cache'))).toBe(false);
    });

    test('the watch on imports sees each kind of effect', async () => {
      const prebuilds = join(project, 'node_modules/@lanewise/backend-cpu/prebuilds');
      const addon = join(prebuilds, readdirSync(prebuilds)[0]!, 'lanewise-cpu.node');
      const code = `globalThis.leak = Array.prototype.leak = process.env.LEAK = 1;
        process.on('exit', () => {});
        setTimeout(() => {}).unref();
        console.error('loaded');
        process.dlopen({ exports: {} }, ${JSON.stringify(addon)});`;
      expect(await effectsOf(`data:text/javascript,${encodeURIComponent(code)}`)).toEqual(
        expect.arrayContaining([
          'globalThis.leak',
          'Array.prototype.leak',
          'env.LEAK',
          expect.stringMatching(/^listener \d+ of exit$/),
          'Timeout',
          'stderr.write',
          'process.dlopen',
        ]),
      );
    });
  });
}
