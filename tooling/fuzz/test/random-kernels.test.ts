import { CudaDouble } from '@lanewise/cuda-double';
import { clang, gcc, lavapipe, nvrtc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { openDevice } from 'lanewise';
import { expect, test } from 'vitest';
import { openNative } from '../src/engines/device.js';
import { webgpuOracle } from '../src/engines/webgpu.js';
import { generateProgram } from '../src/generator/program.js';
import {
  afterMinifier,
  compare,
  deviceOracle,
  INTERPRETER,
  JAVASCRIPT,
  OPTIMIZER,
  type Oracle,
} from '../src/oracles.js';
import { Trial } from '../src/trial.js';

async function failuresOf(oracle: Oracle, firstSeed: number, count: number) {
  const reports = [];
  for (let seed = firstSeed, left = count; left > 0; seed++) {
    const verdict = await compare(new Trial(generateProgram(seed)), oracle);
    if (verdict !== 'not compared') left--;
    if (typeof verdict === 'object') reports.push(verdict.report);
  }
  return reports;
}

test('the interpreter agrees with the same text run as JavaScript', async () => {
  expect(await failuresOf(JAVASCRIPT, 1, 60)).toEqual([]);
});

test('the shared passes do not change a result', async () => {
  expect(await failuresOf(OPTIMIZER, 200, 60)).toEqual([]);
});

test.each([
  ['esbuild', 300],
  ['swc', 400],
  ['terser', 500],
] as const)('%s does not change a result', async (minifier, firstSeed) => {
  expect(await failuresOf(afterMinifier(INTERPRETER, minifier), firstSeed, 30)).toEqual([]);
});

for (const [name, part, firstSeed] of [
  ['GCC', gcc, 1000],
  ['Clang', clang, 2000],
] as const) {
  describeWith(part, `the native engine under ${name} equals the interpreter`, (compiler) => {
    // Vectors wider than the processor's take GCC several times as long.
    test.each([
      [4, 4],
      [8, 3],
      [16, 2],
    ] as const)('at %d lanes', async (lanes, count) => {
      await using device = await openNative({ compiler, lanes });
      expect(await failuresOf(deviceOracle(name, device), firstSeed + 10 * lanes, count)).toEqual([]);
    });
  });
}

test('the wasm engine equals the interpreter', async () => {
  await using device = await openDevice({ engine: 'wasm' });
  expect(await failuresOf(deviceOracle('wasm', device), 3000, 40)).toEqual([]);
});

describeWith(lavapipe, 'WebGPU on a software adapter', (environment) => {
  test('equals the interpreter', async () => {
    Object.assign(process.env, environment);
    await using device = await openDevice({ backend: 'webgpu' });
    expect(await failuresOf(webgpuOracle(device), 4000, 15)).toEqual([]);
  });
});

describeWith(nvrtc, 'CUDA on the test double', ({ include }) => {
  test('equals the interpreter', async () => {
    using double = await CudaDouble.create(include);
    await using device = await openDevice(double.options);
    expect(await failuresOf(deviceOracle('cuda', device), 5000, 20)).toEqual([]);
    expect(double.violations()).toEqual([]);
  });
});
