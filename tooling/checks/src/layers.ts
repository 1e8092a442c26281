import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { importsOf, resolveRelative } from './imports.js';
import type { Package } from './workspace.js';

const OURS = /^(lanewise$|@lanewise\/)/;
const BASE = ['core', 'runtime'];
const LIBRARIES = [...BASE, 'command-buffer', 'kernels', 'graph'];
const BACKENDS = ['backend-cpu', 'backend-webgpu', 'backend-cuda-native', 'backend-dummy'];

/** Which of our packages each folder under `packages/` may import. */
const MAY_IMPORT: Readonly<Record<string, readonly string[]>> = {
  core: [],
  runtime: ['core'],
  'command-buffer': BASE,
  ...Object.fromEntries(BACKENDS.map((backend) => [backend, BASE])),
  kernels: BASE,
  graph: [...BASE, 'command-buffer', 'kernels'],
  conformance: LIBRARIES,
  lanewise: [...LIBRARIES, ...BACKENDS],
};

/** An app imports what a user would. The playground also has a backend of its own. */
const forApp = (name: string): string[] =>
  name === 'playground' ? ['lanewise', '@lanewise/runtime'] : ['lanewise'];

/** Each way in which a package's manifest or source leaves its layer. */
export function layerFaults({ folder, manifest, sources }: Package): string[] {
  const [parent, name = ''] = folder.split('/');
  const allowed = parent === 'apps' ? forApp(name) : MAY_IMPORT[name]?.map((other) => `@lanewise/${other}`);
  if (!allowed) return [`${folder} has no layer. Add it to MAY_IMPORT.`];

  const named = Object.keys({
    ...manifest.dependencies,
    ...manifest.peerDependencies,
    ...manifest.optionalDependencies,
  });
  // Types leave nothing in the built code, so those of someone else's package need not be installed with ours.
  const typesOnly = Object.keys(manifest.devDependencies ?? {}).filter((other) => !OURS.test(other));
  const faults = named
    .filter((other) => OURS.test(other) && !allowed.includes(other))
    .map((other) => `package.json names ${other}, which is not in a layer below`);

  for (const [path, text] of sources) {
    if (name === 'core' && /^\/\/\/ <reference/m.test(text)) faults.push(`${path} pulls in a host's types`);
    const { all, loaded } = importsOf(path, text);
    for (const specifier of all) {
      const available = loaded.includes(specifier) ? named : [...named, ...typesOnly];
      const fault = (reason: string): number => faults.push(`${path} imports ${specifier}, ${reason}`);
      if (specifier.startsWith('.')) {
        if (resolveRelative(path, specifier).startsWith('..')) fault('which is outside the package');
      } else if (isBuiltin(specifier)) {
        if (name === 'core') fault('but core uses no Node API');
      } else if (!specifier.startsWith('#') && !available.includes(/^(@[^/]+\/)?[^/]+/.exec(specifier)![0])) {
        fault('which package.json does not depend on');
      }
    }
  }
  return faults;
}

/** Tooling stands above the packages, so no build of theirs may read it. The addon kit stands below them all. */
export function buildFaults(files: ReadonlyMap<string, string>): string[] {
  return [...files].flatMap(([path, text]) => {
    const own = path.split('/', 2).join('/');
    const needs = path.endsWith('.json')
      ? [(JSON.parse(text) as { extends: string }).extends]
      : importsOf(path, text).all;
    const isBelow = (specifier: string): boolean => {
      if (!specifier.startsWith('.')) return specifier === '@lanewise/addon-kit' || !OURS.test(specifier);
      const target = join(dirname(path), specifier);
      return target === 'tsconfig.base.json' || target.startsWith(`${own}/`);
    };
    return needs.filter((need) => !isBelow(need)).map((need) => `${path} builds from ${need}`);
  });
}

/** The Node modules that loading a package's entry point loads. A browser has none of them. */
export function eagerNodeImports({ sources }: Package): string[] {
  const reached = new Set(['src/index.ts']);
  const found: string[] = [];
  for (const path of reached) {
    for (const specifier of importsOf(path, sources.get(path) ?? '').eager) {
      if (specifier.startsWith('.')) reached.add(resolveRelative(path, specifier));
      else if (isBuiltin(specifier)) found.push(`${path} imports ${specifier}`);
    }
  }
  return found;
}
