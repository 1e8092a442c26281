/** The cross-built addons as a user gets them, read with LLVM's tools. */
import { hash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { ROOT } from '@lanewise/checks/workspace';
import { allOf, llvmObjdump, zig } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { installTarballs, runIn } from '../src/user-project.js';

const FORMATS = {
  'linux-x64': 'elf64-x86-64',
  'linux-x64-musl': 'elf64-x86-64',
  'linux-arm64': 'elf64-littleaarch64',
  'linux-arm64-musl': 'elf64-littleaarch64',
  'win32-x64': 'coff-x86-64',
  'darwin-x64': 'mach-o 64-bit x86-64',
  'darwin-arm64': 'mach-o arm64',
};
type Target = keyof typeof FORMATS;

const CPU = join(ROOT, 'packages/backend-cpu');
const ENTRIES = ['napi_register_module_v1', 'node_api_module_get_api_version_v1'];
const BUILD_MS = 900_000;

/** A target's first build takes minutes, and other tests run these two anyway. */
const TARGETS = (Object.keys(FORMATS) as Target[]).filter(
  (target) => target === 'linux-arm64' || target === 'win32-x64' || existsSync(join(CPU, 'build', target)),
);
const ADDONS = TARGETS.flatMap((target) => [
  { target, file: `backend-cpu/prebuilds/${target}/lanewise-cpu.node` },
  ...(/darwin|musl/.test(target)
    ? []
    : [{ target, file: `backend-cuda-native/prebuilds/${target}/lanewise-cuda.node` }]),
]);

const firstGroups = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, group]) => group!).toSorted();
const outside = (names: readonly string[], allowed: RegExp): string[] => {
  expect(names).not.toEqual([]);
  return names.filter((name) => !allowed.test(name));
};

/** The hashes of pages that a Mach-O signature at `start` lists, and those of the file's own pages. */
function pageHashes(file: Buffer, start: number): { listed: string[]; actual: string[] } {
  const directory = file.subarray(start + file.readUInt32BE(start + 16));
  expect(directory.readUInt32BE(0)).toBe(0xfade0c02);
  const [first, page] = [directory.readUInt32BE(16), 2 ** directory[39]!];
  const signed = file.subarray(0, start);
  return {
    listed: Array.from({ length: directory.readUInt32BE(28) }, (_, index) =>
      directory.toString('hex', first + 32 * index, first + 32 * (index + 1)),
    ),
    actual: Array.from({ length: Math.ceil(start / page) }, (_, index) =>
      hash('sha256', signed.subarray(index * page, (index + 1) * page)),
    ),
  };
}

describeWith(allOf(zig, llvmObjdump), 'npm run prebuilds', ([zigProgram, objdump]) => {
  const home = mkdtempSync(join(tmpdir(), 'lanewise-prebuilds-'));
  const project = join(home, 'project');
  const installed = join(project, 'node_modules/lanewise');
  const scope = join(installed, 'packages/node_modules/@lanewise');
  const filesIn = (folder: string): string[] => readdirSync(folder, { recursive: true, encoding: 'utf8' });

  beforeAll(async () => {
    await runIn(ROOT, [process.execPath, 'tooling/scripts/prebuilds.js', '--out', home, ...TARGETS]);
    await installTarballs(project, [join(home, 'lanewise-0.0.0.tgz')]);
  }, BUILD_MS);
  afterAll(() => rmSync(home, { recursive: true }));

  test('packs the named targets, and nothing that an install would run', () => {
    expect(
      filesIn(scope)
        .filter((file) => /prebuilds\/.*\//.test(file))
        .toSorted(),
    ).toEqual(ADDONS.map(({ file }) => file).toSorted());
    const manifests = filesIn(installed).filter((file) =>
      /^(package\.json|binding\.gyp)$/.test(basename(file)),
    );
    expect(manifests.length).toBeGreaterThan(10);
    for (const file of manifests) {
      expect(readFileSync(join(installed, file), 'utf8')).not.toMatch(/"scripts"|workspace:|'targets'/);
    }
  });

  test('names the targets when it is given another', async () => {
    await expect(runIn(ROOT, [process.execPath, 'tooling/scripts/prebuilds.js', 'vax'])).rejects.toThrow(
      `There is no target "vax". The targets are ${Object.keys(FORMATS).join(', ')}.`,
    );
  });

  describe.each(ADDONS.map(({ target, file }) => [file, target] as const))('%s', (file, target) => {
    const path = join(scope, file);
    const dump = (...flags: string[]): Promise<string> => runIn(home, [objdump, ...flags, path]);

    test('is for its processor, and small', async () => {
      expect(await dump('--section-headers')).toContain(`file format ${FORMATS[target]}\n`);
      expect(readFileSync(path).length).toBeLessThan(2 ** 20);
    });

    if (target.startsWith('linux')) {
      test('exports its entries, and needs only Node-API and the C library', async () => {
        const [headers, symbols] = [await dump('--private-headers'), await dump('--dynamic-syms')];
        const needed = firstGroups(headers, /NEEDED +(\S+)/g);
        const imports = firstGroups(symbols, /^\w+ (?! *w ).*\*UND\*\s+\w+ +(.*)/gm);
        expect(firstGroups(symbols, /^\w{16} (?!.*\*UND\*).* (\S+)$/gm)).toEqual(ENTRIES);
        if (target.endsWith('musl')) {
          expect(needed).toEqual(['libc.so']);
          expect(outside(imports, /^(?!_Z|_Unwind)\w+$/)).toEqual([]);
        } else {
          expect(outside(needed, /^(lib(c|m|dl|pthread)|ld-linux-[\w-]+)\.so\.\d$/)).toEqual([]);
          expect(outside(imports, /^napi_|^\(GLIBC_2\.(1?\d|2[0-8])[.)]/)).toEqual([]);
        }
      });
    } else if (target.startsWith('win32')) {
      test('exports its entries, and needs only what Windows 10 has, whatever the program is called', async () => {
        const headers = await dump('--private-headers');
        expect(firstGroups(headers, /^ +\d+ +0x\w+ +(\w+)$/gm)).toEqual(ENTRIES);
        expect(
          outside(firstGroups(headers, /DLL Name: (\S+)/g), /^(KERNEL32|api-ms-win-crt-.*)\.dll$/),
        ).toEqual([]);
      });
    } else {
      test('exports its entries, and needs only Node-API and libSystem', async () => {
        expect(firstGroups(await dump('--macho', '--exports-trie'), /^0x\w+ +_(\w+)/gm)).toEqual(
          expect.arrayContaining(ENTRIES),
        );
        expect(firstGroups(await dump('--macho', '--dylibs-used'), /^\t(\/\S+)/gm)).toEqual([
          '/usr/lib/libSystem.B.dylib',
        ]);
        // V8's own functions are called only where they exist.
        const fromHost = firstGroups(await dump('--macho', '--bind', '--lazy-bind'), /flat-namespace +(.*)/g);
        expect(outside(fromHost, /^_napi_|^__ZN2v8/)).toEqual([]);
      });
    }

    if (target === 'darwin-arm64') {
      test('has a signature that fits each of its pages', async () => {
        const [start] = firstGroups(
          await dump('--private-headers'),
          /LC_CODE_SIGNATURE\n.*\n +dataoff (\d+)/g,
        );
        const { listed, actual } = pageHashes(readFileSync(path), Number(start));
        expect(listed).toEqual(actual);
      });
    }
  });

  // Compiling needs none of the libraries that make a first link slow.
  test.each(['aarch64-macos.11.0', 'x86_64-macos.10.15', 'x86_64-linux-musl'])(
    'what differs between systems compiles for %s with no warning',
    async (triple) => {
      const kit = join(ROOT, 'packages/addon-kit');
      const files = [join(CPU, 'addon/posix'), join(kit, 'posix')].flatMap((folder) =>
        filesIn(folder).flatMap((name) => ['-include', join(folder, name)]),
      );
      const flags = ['-std=c++17', '-Wall', '-Wextra', '-Werror', '-iquote', join(kit, 'include'), ...files];
      const object = join(home, `${triple}.o`);
      await runIn(CPU, [
        zigProgram,
        'c++',
        '-target',
        triple,
        ...flags,
        '-c',
        'addon/processor.cc',
        '-o',
        object,
      ]);
      expect(await runIn(home, [objdump, '--syms', '--demangle', object])).toContain('lanewise::mapCode(');
    },
  );
});
