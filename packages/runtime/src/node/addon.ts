import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LanewiseError } from '@lanewise/core';
import { reasonOf } from '../failures.js';
import { installedAs, packageFolders, requireFrom, runningFile } from './location.js';

export interface AddonRequest {
  /** The package whose `prebuilds/<platform>-<arch>`, or `…-musl`, holds `file`. */
  readonly packageName: string;
  readonly file: string;
  /** The caller's `import.meta.url`, which a CommonJS bundle lacks. */
  readonly callerUrl: string | undefined;
  /** A sentence on what works without the addon. */
  readonly advice: string;
}

function foldersToSearch({ packageName, callerUrl }: AddonRequest): string[] {
  const installed = installedAs(packageName, callerUrl);
  if (installed) return [installed.folder];
  const bundle = runningFile(callerUrl);
  return bundle ? packageFolders(bundle, packageName) : [];
}

/** glibc's file has a version in its name. A diagnostic report would tell too, but is slow to make. */
function isOnMusl(): boolean {
  if (process.platform !== 'linux') return false;
  try {
    return /\/(ld-musl-[^/\n]+|libc\.so)$/m.test(readFileSync('/proc/self/maps', 'latin1'));
  } catch {
    return existsSync('/etc/alpine-release');
  }
}

/** The path of a package's prebuilt addon, also from a bundle beside its `node_modules`. Throws `backend-unavailable`. */
export function findPrebuiltAddon(request: AddonRequest): string {
  const { packageName, file, advice } = request;
  const platform = `${process.platform}-${process.arch}${isOnMusl() ? '-musl' : ''}`;
  const path = foldersToSearch(request)
    .map((folder) => join(folder, 'prebuilds', platform, file))
    .find(existsSync);
  if (!path) {
    throw new LanewiseError(
      'backend-unavailable',
      `The addon of ${packageName} is needed, and none was found for ${platform}. In a checkout, building it takes a C++ compiler. In a bundle, leave the package external. ${advice}`,
    );
  }
  return path;
}

/** Throws `backend-unavailable`. */
export function loadPrebuiltAddon(request: AddonRequest): unknown {
  const { packageName, advice } = request;
  const path = findPrebuiltAddon(request);
  try {
    return requireFrom(path)(path);
  } catch (cause) {
    throw new LanewiseError(
      'backend-unavailable',
      `The addon of ${packageName} did not load: ${reasonOf(cause)}. ${advice}`,
      { cause },
    );
  }
}
