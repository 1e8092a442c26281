import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, test } from 'vitest';

const run = promisify(execFile);
const [compiler, ...compilerArguments] = (process.env.CXX?.trim() || 'c++').split(/\s+/);
const folder = mkdtempSync(join(tmpdir(), 'lanewise-sanitizers-'));
afterAll(() => rmSync(folder, { recursive: true }));

const POOL = [
  'block',
  'cores',
  'posix/cores',
  'posix/interrupter',
  'posix/pages',
  'posix/threads',
  'pool',
  'kernel',
  'pace',
  'crew',
  'commands',
  'graph',
  'batch',
  'queue',
];

async function buildAndRun(sanitizer: string, name: string, source: string) {
  const program = join(folder, `${sanitizer}-${name}`);
  writeFileSync(`${program}.cc`, source);
  const flags = ['-std=c++17', '-g1', '-pthread', `-fsanitize=${sanitizer}`, '-I', import.meta.dirname];
  await run(compiler!, [...compilerArguments, ...flags, `${program}.cc`, '-o', program]);
  return run(program, [], { timeout: 100_000 });
}

test.concurrent.for(['thread', 'address'])(
  'random work on the pool is right, and clean under -fsanitize=%s',
  async (sanitizer, { expect, skip }) => {
    await buildAndRun(sanitizer, 'empty', 'int main() {}').catch((error: Error) =>
      skip(`this sanitizer does not work here: ${error.message}`),
    );
    const files = [...POOL.map((name) => `../addon/${name}.cc`), 'pool-stress.cc'];
    const output = await buildAndRun(
      sanitizer,
      'stress',
      files.map((file) => `#include "${file}"\n`).join(''),
    );
    expect(output).toEqual({ stdout: 'ok\n', stderr: '' });
  },
);
