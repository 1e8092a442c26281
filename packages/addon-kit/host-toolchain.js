// Builds for this machine, with its own C++ compiler.
import { dirname, join } from 'node:path';
import { compile } from './compiler.js';
import { PORTABLE_FILES, portableLinkArguments } from './portable/link.js';

const FLAGS = process.platform === 'win32' ? [] : ['-fPIC', '-pthread'];
const LINK_FLAGS = {
  darwin: ['-bundle', '-undefined', 'dynamic_lookup'],
  // MinGW's own libraries are not on the loader's path.
  win32: ['-shared', '-static', '-s'],
}[process.platform] ?? ['-shared', '-pthread', '-s', '-ldl'];

/** The folder of `prebuilds` that the loader in `@lanewise/runtime` reads on this machine. */
export function hostTarget() {
  const isMusl = process.platform === 'linux' && !process.report.getReport().header.glibcVersionRuntime;
  return `${process.platform}-${process.arch}${isMusl ? '-musl' : ''}`;
}

async function link(objects, output, isPortable) {
  const linkWith = (extra) => compile([...objects, ...extra, ...LINK_FLAGS, '-o', output]);
  if (!isPortable) return linkWith([]);
  // A plain link still gives an addon for this machine, and reports any fault of the code.
  return portableLinkArguments(dirname(output))
    .then(linkWith)
    .catch(() => linkWith([]));
}

/** With `isPortable`, the library is an addon, and needs no newer libraries than Node does if that can be had. */
export function hostToolchain({ isPortable = false } = {}) {
  return {
    platform: process.platform,
    files: isPortable ? PORTABLE_FILES : [],
    identity: [FLAGS, LINK_FLAGS],
    async build(sources, flags, output) {
      const objects = await Promise.all(
        sources.map(async (path, index) => {
          const object = join(dirname(output), `${index}.o`);
          await compile([...FLAGS, ...flags, '-c', path, '-o', object]);
          return object;
        }),
      );
      await link(objects, output, isPortable);
    },
  };
}
