import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CudaDouble } from '@lanewise/cuda-double';
import { lavapipe, nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

// Inside the package, so that the bundle finds the addon as it would in an application.
const scratch = join(import.meta.dirname, '../.scratch');
mkdirSync(scratch, { recursive: true });
const folder = mkdtempSync(join(scratch, 'exit-'));
const program = join(folder, 'exit.mjs');

beforeAll(() =>
  build({
    entryPoints: [join(import.meta.dirname, 'programs/exit.ts')],
    outfile: program,
    bundle: true,
    platform: 'node',
    format: 'esm',
    conditions: ['lanewise-source'],
  }).then(() => {}),
);
afterAll(() => rmSync(folder, { recursive: true }));

const SCENARIOS = [
  'with an unused device',
  'without dispose',
  'after dispose',
  'with work in flight',
  'after dispose with work in flight',
  'after a device is collected',
  'after a collection with work in flight',
  'by process.exit during an endless kernel',
  'after worker threads end',
  'after busy worker threads are terminated',
  "by process.exit during a worker thread's endless kernel",
];

function run(scenario: string, options: object, env = {}) {
  return promisify(execFile)(process.execPath, ['--expose-gc', program, scenario, JSON.stringify(options)], {
    env: { ...process.env, ...env },
    timeout: 60_000,
    killSignal: 'SIGKILL',
  });
}

describe.each(['native', 'wasm', 'check'])('on %s, a process exits with code 0', (engine) => {
  test.each(SCENARIOS)('%s', async (scenario) => {
    expect(await run(scenario, { engine })).toEqual({ stdout: 'done\n', stderr: '' });
  });

  test.runIf(process.platform === 'linux')(
    'after dropped devices have given back their threads and files',
    async ({ task }) => {
      expect(await run(task.name, { engine, threads: 3 })).toEqual({ stdout: 'done\n', stderr: '' });
    },
  );

  test.each(['after dispose during an endless kernel', 'after eight worker threads have worked at once'])(
    '%s',
    async (scenario) => {
      const options = { engine, threads: 1, disposeTimeout: 100 };
      expect(await run(scenario, options)).toEqual({ stdout: 'done\n', stderr: '' });
    },
  );
});

test.runIf(process.platform === 'linux')(
  'a process with 3 GB of address space outlives running out of it',
  async () => {
    const command = [
      process.execPath,
      program,
      'after its memory has run out',
      '{ "engine": "native", "threads": 2 }',
    ];
    const limited = promisify(execFile)('sh', ['-c', 'ulimit -v 3000000 && exec "$@"', 'sh', ...command], {
      // Each arena of glibc's takes 64 MiB, and their number follows the cores.
      env: { ...process.env, MALLOC_ARENA_MAX: '2' },
    });
    expect(await limited).toEqual({ stdout: 'done\n', stderr: '' });
  },
);

describeWith(lavapipe, 'on WebGPU, a process exits with code 0', (env) => {
  // Dawn aborts the process when a thread is stopped while it waits for the GPU, and writes warnings of its own.
  test.each(SCENARIOS.filter((scenario) => !/terminated|worker thread's/.test(scenario)))(
    '%s',
    async (scenario) => {
      expect((await run(scenario, { backend: 'webgpu' }, env)).stdout).toBe('done\n');
    },
  );
});

describeWith(nvrtc, "on CUDA's test double, a process exits with code 0", async ({ include }) => {
  const double = await CudaDouble.create(include);
  afterAll(() => double[Symbol.dispose]());

  test.each(SCENARIOS)('%s', async (scenario) => {
    expect(await run(scenario, { backend: 'cuda' }, double.environment)).toEqual({
      stdout: 'done\n',
      stderr: '',
    });
    expect(double.violations()).toEqual([]);
  });
});
