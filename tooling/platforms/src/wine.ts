import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll } from 'vitest';
import type { Runtime } from './runtime.js';

/** Node for Windows, on a new installation of Wine that lasts as long as the suite. */
export function nodeUnderWine(wine: string, node: string): Runtime {
  const prefix = mkdtempSync(join(tmpdir(), 'lanewise-wine-'));
  // The overrides keep Wine from offering to download Mono and Gecko, and from adding to the user's menus.
  const env = {
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
  };
  const run = (program: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)(program, args, { env: { ...env, PATH: process.env.PATH } });

  // Node refuses the Windows 7 that Wine 8 claims to be.
  beforeAll(() => run(wine, 'winecfg', '-v', 'win10').then(() => {}));
  afterAll(async () => {
    // It fails if the prefix's server has ended already.
    await run(join(dirname(wine), 'wineserver'), '--kill').catch(() => {});
    rmSync(prefix, { recursive: true, maxRetries: 5 });
  });
  return { command: [wine, node], env, slowness: 2 };
}
