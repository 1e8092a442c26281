import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildLibrary } from '@lanewise/addon-kit';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
// Copies of the driver in one process must not share their inline variables.
const FLAGS = ['-std=c++20', '-O1', '-fvisibility=hidden'];

const inRoot = (...folders: string[]): string[] => folders.map((folder) => join(ROOT, folder));

/** Gives the paths of the two libraries, and builds those that are out of date. */
export async function buildDouble(include: string): Promise<{ driver: string; nvrtc: string }> {
  const [driver = '', nvrtc = '', builtins = ''] = inRoot(
    'prebuilds/driver.so',
    'prebuilds/libnvrtc.so.13',
    'prebuilds/libnvrtc-builtins.so.13.0',
  );
  await buildLibrary({
    output: driver,
    sources: inRoot('driver', 'execution'),
    flags: FLAGS,
    searchFlags: ['-isystem', include],
  });
  await buildLibrary({
    output: nvrtc,
    sources: inRoot('nvrtc'),
    headers: inRoot('execution', 'nvrtc/device'),
    flags: FLAGS,
    searchFlags: [`-Wa,-I${ROOT}`],
  });
  // The backend tries out an NVRTC that lacks its second library, which would slow every start.
  await symlink('libnvrtc.so.13', builtins).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST') throw error;
  });
  return { driver, nvrtc };
}
