import { expect, test } from 'vitest';
import { textOf } from '../src/code.js';
import { runInterpreter } from '../src/engines/interpreter.js';
import { kernelOf } from '../src/engines/script.js';
import { generateProgram, programText } from '../src/generator/program.js';
import { findFailure, type Oracle } from '../src/oracles.js';
import { reduce } from '../src/reduce.js';

/** An engine with a planted fault. */
const MISTAKES_MIN: Oracle = {
  name: 'faulty',
  applies: () => true,
  launches: 1,
  run: async (script, launches) =>
    launches.map((launch) => runInterpreter(kernelOf(script.replaceAll('Math.min', 'Math.max')), launch)),
};

test('a seed always gives the same kernel', () => {
  expect(programText(generateProgram(7))).toBe(programText(generateProgram(7)));
  expect(programText(generateProgram(7))).not.toBe(programText(generateProgram(8)));
});

test('a planted fault is found, and its kernel is reduced', async () => {
  let program = generateProgram(1);
  while (program.seed < 20 && !(await findFailure(program, MISTAKES_MIN))) {
    program = generateProgram(program.seed + 1);
  }
  const fails = async (body: typeof program.body) =>
    (await findFailure({ ...program, body }, MISTAKES_MIN))?.signature === 'difference';
  const reduced = await reduce(program.body, fails);
  expect(await fails(reduced)).toBe(true);
  expect(textOf(reduced).length).toBeLessThan(textOf(program.body).length / 3);
});
