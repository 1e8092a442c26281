import { realpath, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { Kernel } from '@lanewise/core';
import { isKernel } from '@lanewise/core/compiler';
import { failWith } from './command.js';

export interface ExportedKernel {
  readonly kernel: Kernel;
  readonly exportedAs: readonly string[];
}

/** The project's tsx reads all of TypeScript. Node reads only what it can erase, and only in later versions. */
async function allowTypeScript(path: string): Promise<void> {
  let tsx: string;
  try {
    tsx = createRequire(path).resolve('tsx');
  } catch {
    if ((process.features as { typescript?: string | false }).typescript) return;
    throw new Error(
      `Node ${process.versions.node} does not read TypeScript. Run \`npm install --save-dev tsx\` in the file's project, or name the built JavaScript.`,
    );
  }
  await import(pathToFileURL(tsx).href);
}

async function load(file: string): Promise<Record<string, unknown>> {
  const path = await realpath(file);
  if (!(await stat(path)).isFile()) throw new Error('It is not a file.');
  if (/\.[cm]?tsx?$/.test(path)) await allowTypeScript(path);
  return (await import(pathToFileURL(path).href)) as Record<string, unknown>;
}

/** Runs a module, and gives at least one kernel. */
export async function loadKernels(file: string): Promise<ExportedKernel[]> {
  const module = await load(file).catch(failWith(`Cannot load ${file}`));
  const names = new Map<Kernel, string[]>();
  // A CommonJS module's exports are the fields of its default.
  for (const [name, value] of Object.entries({ ...(module['default'] as object), ...module })) {
    if (isKernel(value)) names.set(value, [...(names.get(value) ?? []), name]);
  }
  if (names.size === 0) throw new Error(`${file} exports no kernel. Write export const name = kernel(...).`);
  return Array.from(names, ([kernel, exportedAs]) => ({ kernel, exportedAs }));
}
