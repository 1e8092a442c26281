import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { openNative } from '../src/engines/native.js';
import { generateProgram } from '../src/generator/program.js';
import { deviceOracle, findFailure, JAVASCRIPT, MINIFIED, type Oracle } from '../src/oracles.js';

async function failuresOf(oracle: Oracle, firstSeed: number, count: number) {
  const reports = [];
  for (let seed = firstSeed, left = count; left > 0; seed++) {
    const program = generateProgram(seed);
    if (!oracle.applies(program)) continue;
    left--;
    const failure = await findFailure(program, oracle);
    if (failure) reports.push(failure.report);
  }
  return reports;
}

test('the interpreter agrees with the same text run as JavaScript', async () => {
  expect(await failuresOf(JAVASCRIPT, 1, 40)).toEqual([]);
});

test.each(MINIFIED)('$name does not change a result', async (oracle) => {
  expect(await failuresOf(oracle, 1, 40)).toEqual([]);
});

describe.each([
  ['cc', 1000],
  ['clang-19', 2000],
])('the native engine under %s equals the interpreter', (compiler, firstSeed) => {
  test.for([4, 8, 16] as const)('at %d lanes', async (lanes, { skip }) => {
    const missing = spawnSync(compiler, ['--version']).status !== 0;
    skip(missing && process.env.CI !== 'true', `${compiler} is not installed`);
    const device = await openNative({ compiler, lanes });
    try {
      expect(await failuresOf(deviceOracle(compiler, device), firstSeed + 10 * lanes, 10)).toEqual([]);
    } finally {
      await device.dispose();
    }
  });
});
