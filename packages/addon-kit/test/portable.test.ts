import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { buildAddon } from '../build.js';
import { compile } from '../compiler.js';

/** What Node's own builds need, and the libgcc of any system that has that. */
const NEWEST = { GLIBC: '2.28', GLIBCXX: '3.4.21', CXXABI: '1.3.9', GCC: '4.8.0' };

const hasGlibc = 'glibcVersionRuntime' in (process.report.getReport() as { header: object }).header;
const hasStaticLibrary = hasGlibc && isAbsolute(await compile(['-print-file-name=libstdc++.a']));

describe.runIf(hasGlibc)('an addon', () => {
  test.runIf(hasStaticLibrary).each([
    ['backend-cpu', 'lanewise-cpu.node'],
    ['backend-cuda-native', 'lanewise-cuda.node'],
  ])('of %s needs no newer libraries than Node does', (name, file) => {
    const path = join(import.meta.dirname, '../..', name, `prebuilds/linux-${process.arch}`, file);
    const symbols = execFileSync('readelf', ['--dyn-syms', '--wide', path], { encoding: 'utf8' });
    const needs = [...symbols.matchAll(/\S+@(GLIBC|GLIBCXX|CXXABI|GCC)_([\d.]+)/g)];
    const tooNew = needs.filter(
      ([, library, version]) =>
        version!.localeCompare(NEWEST[library as keyof typeof NEWEST], 'en', { numeric: true }) > 0,
    );
    expect(needs.length).toBeGreaterThan(10);
    expect(tooNew.map(([symbol]) => symbol)).toEqual([]);
  });

  test('builds and loads where there is no static C++ library', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'lanewise-addon-'));
    onTestFinished(() => {
      vi.unstubAllEnvs();
      rmSync(folder, { recursive: true });
    });
    const compiler = `case "$*" in *-static-libstdc++*) exit 1;; esac\nexec ${process.env.CXX?.trim() || 'c++'} "$@"`;
    writeFileSync(join(folder, 'compiler.sh'), compiler);
    writeFileSync(
      join(folder, 'addon.cc'),
      `#include <napi.h>
      Napi::Object start(Napi::Env, Napi::Object exports) { return exports["word"] = std::string("yes"), exports; }
      NODE_API_MODULE(addon, start)`,
    );
    vi.stubEnv('CXX', `sh ${join(folder, 'compiler.sh')}`);
    await buildAddon(folder, join(folder, 'addon.node'));
    expect(createRequire(import.meta.url)(join(folder, 'addon.node'))).toEqual({ word: 'yes' });
  });
});
