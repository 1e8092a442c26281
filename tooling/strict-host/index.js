import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildLibrary } from '@lanewise/addon-kit';

export async function strictHost() {
  const folder = fileURLToPath(new URL('.', import.meta.url));
  const output = join(folder, 'prebuilds/strict-host.so');
  await buildLibrary({ output, sources: [folder] });
  return { LD_AUDIT: output };
}
