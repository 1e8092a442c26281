import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, symlinkSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CudaDouble } from '@lanewise/cuda-double';
import { allOf, lavapipe, nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { afterAll, beforeAll, expect, test } from 'vitest';

const execute = promisify(execFile);

describeWith(allOf(nvrtc, lavapipe), 'the bundle of the GPU check', ([{ include }, vulkan]) => {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-host-'));
  const archive = join(folder, 'check.tar.xz');
  const bin = join(folder, 'bin');
  afterAll(() => rmSync(folder, { recursive: true }));

  beforeAll(async () => {
    await execute(process.execPath, [
      '--import=tsx',
      join(import.meta.dirname, '../src/main.ts'),
      '--bundle',
      archive,
    ]);
    await execute('tar', ['-xf', archive, '-C', folder]);
    // The host has no Node. The double's compiler needs the last three.
    mkdirSync(bin);
    for (const name of ['dirname', 'c++', 'as', 'ld']) symlinkSync(`/usr/bin/${name}`, join(bin, name));
  });

  const run = (args: string[], env: object) =>
    execute(join(folder, 'lanewise-gpu-check/run'), args, { cwd: folder, env: { PATH: bin, ...env } }).then(
      (output) => ({ ...output, code: 0 }),
      (error) => error,
    );

  test('is under 50 MB', () => {
    expect(statSync(archive).size).toBeLessThan(50e6);
  });

  test('runs the suite and the benchmark on the double and on a software adapter', async () => {
    using double = await CudaDouble.create(include);
    const { stdout, code } = await run([], { ...double.environment, ...vulkan });
    const [cuda, webgpu, verdict] = stdout.split('\n\n');
    expect(cuda).toMatch(
      /^cuda on Lanewise CUDA double 0, a test double\nconformance: \d{3,} passed, 0 failed, 0 skipped\nroutines: 1 passed, 0 failed.*\ntensor graphs: 1 passed, 0 failed/,
    );
    expect(cuda).toMatch(
      /mean of 9 against cuda[^]*host time per launch[^]*built by hand[^]*matmul.*GFLOP[^]*share of a copy[^]*torch is left out[^]*not compared with cuBLAS/,
    );
    expect(webgpu).toMatch(
      /^webgpu on .*, a software adapter\nconformance: \d{3,} passed, 0 failed[^]*mean of 9 against wgsl/,
    );
    expect(verdict).toMatch(/^The check passed.* No real GPU was checked/);
    expect([code, ...double.violations()]).toEqual([0]);
  }, 480_000);

  test('fails, and names the cause, when the GPU is lost', async () => {
    using double = await CudaDouble.create(include);
    double.failNext('kernel', 700);
    const { stdout, code } = await run(['--backend', 'cuda', '--seconds', '40'], double.environment);
    expect(stdout).toMatch(/FAILED cuda > .*CUDA_ERROR_ILLEGAL_ADDRESS[^]*The check FAILED/);
    expect(code).toBe(1);
  });

  test('fails when a card does not open, though a software adapter does', async () => {
    using double = await CudaDouble.create(include, { capability: 60 });
    expect(await run([], { ...double.environment, ...vulkan })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('compute capability 6.0'),
      stderr: expect.stringContaining('CUDA did not open'),
    });
  });

  test('fails with no GPU, and says what is missing', async () => {
    using double = await CudaDouble.create(include, { cards: 0 });
    expect(await run(['--backend', 'cuda'], double.environment)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('CUDA_ERROR_NO_DEVICE'),
      // The host may have a card that the double hides.
      stderr: expect.stringMatching(/^(No GPU was found|CUDA did not open)/),
    });
  });
});
