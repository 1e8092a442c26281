import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pack, stage } from './stage.js';

const NAME = 'lanewise-gpu-check';

const args = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), `${NAME}-`));
try {
  const folder = join(scratch, NAME);
  const program = await stage(folder);
  if (args[0] === '--bundle') {
    const [, archive = `${NAME}.tar.xz`, ...rest] = args;
    if (rest.length > 0 || archive.startsWith('-'))
      throw new Error('--bundle takes one file name, and no options.');
    pack(folder, archive);
    const megabytes = (statSync(archive).size / 1e6).toFixed(1);
    console.log(`Wrote ${archive} (${megabytes} MB). Unpack it on the host, and run ${NAME}/run.`);
  } else {
    process.exitCode = spawnSync(process.execPath, [program, ...args], { stdio: 'inherit' }).status ?? 1;
  }
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true });
}
