// Lets an addon that is built on a new Linux load wherever Node does, which is from glibc 2.28.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile } from '../compiler.js';

const ownFile = (name) => fileURLToPath(new URL(name, import.meta.url));

/** All that decides how an addon is linked. */
export const PORTABLE_FILES = ['link.js', 'exports.map', 'late-symbols.cc'].map(ownFile);

/** glibc 2.34 moved these into libc under a new version. It still has each under its first, given here for x64. */
const MOVED = {
  'libdl.so.2': { '2.2.5': ['dladdr', 'dlclose', 'dlerror', 'dlopen', 'dlsym'] },
  'libpthread.so.0': {
    '2.2.5': [
      'pthread_attr_setstacksize',
      'pthread_create',
      'pthread_detach',
      'pthread_getspecific',
      'pthread_join',
      'pthread_key_create',
      'pthread_key_delete',
      'pthread_kill',
      'pthread_once',
      'pthread_rwlock_rdlock',
      'pthread_rwlock_unlock',
      'pthread_rwlock_wrlock',
      'pthread_setspecific',
    ],
    2.12: ['pthread_setname_np'],
  },
};
/** Nothing on Arm is older. */
const FIRST_ON_ARM = '2.17';

/** A library of empty functions. The linker takes their versions and the library's name from it, and nothing else. */
async function buildStub(folder, library, versions) {
  const path = join(folder, library);
  const groups = Object.entries(versions);
  const functions = groups.flatMap(([, names]) => names.map((name) => `extern "C" void ${name}() {}`));
  const script = groups.map(([version, names]) => `GLIBC_${version} { ${names.join('; ')}; };`);
  writeFileSync(`${path}.cc`, functions.join('\n'));
  writeFileSync(`${path}.map`, script.join('\n'));
  const flags = [
    '-w',
    '-fPIC',
    '-shared',
    '-nostdlib',
    `-Wl,-soname,${library},--version-script,${path}.map`,
  ];
  await compile([...flags, `${path}.cc`, '-o', path]);
  return path;
}

/** What to add to a link, with files made in `folder`. The link fails where there is no static C++ library. */
export async function portableLinkArguments(folder) {
  const macros = await compile(['-E', '-dM', ownFile('late-symbols.cc')]);
  const glibc = Number(/^#define __GLIBC_MINOR__ (\d+)/m.exec(macros)?.[1]);
  const processor = /^#define __(x86_64|aarch64)__ /m.exec(macros)?.[1];
  if (!glibc || !processor) return [];
  const stubs = Object.entries(glibc >= 34 ? MOVED : {}).map(([library, versions]) =>
    buildStub(
      folder,
      library,
      processor === 'x86_64' ? versions : { [FIRST_ON_ARM]: Object.values(versions).flat() },
    ),
  );
  return [
    '-fPIC',
    ownFile('late-symbols.cc'),
    ...(await Promise.all(stubs)),
    '-static-libstdc++',
    `-Wl,--gc-sections,--version-script,${ownFile('exports.map')}`,
  ];
}
