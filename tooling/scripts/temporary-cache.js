// Runs once before the tests, so that they neither read nor fill the user's own kernel cache.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function useTemporaryCache() {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-test-cache-'));
  process.env.LANEWISE_CACHE_DIR = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
