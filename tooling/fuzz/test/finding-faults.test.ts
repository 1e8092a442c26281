import { expect, test } from 'vitest';
import { textOf } from '../src/code.js';
import { runInterpreter } from '../src/engines/interpreter.js';
import { kernelOf } from '../src/engines/script.js';
import { generateProgram, programText, type Program } from '../src/generator/program.js';
import { compare, type Oracle } from '../src/oracles.js';
import { reduce } from '../src/reduce.js';
import { Trial } from '../src/trial.js';

/** An engine with a planted fault. */
const MISTAKES_MIN: Oracle = {
  name: 'faulty',
  applies: () => true,
  run: async (_, launches, { script }) =>
    launches.map((launch) => runInterpreter(kernelOf(script.replaceAll('Math.min', 'Math.max')), launch)),
};

test('a seed always gives the same kernel', () => {
  expect(programText(generateProgram(7))).toBe(programText(generateProgram(7)));
  expect(programText(generateProgram(7))).not.toBe(programText(generateProgram(8)));
});

test('a planted fault is found, and its kernel is reduced', async () => {
  const fails = async (program: Program) => {
    const verdict = await compare(new Trial(program), MISTAKES_MIN);
    return typeof verdict === 'object' && verdict.signature === 'difference';
  };
  let program = generateProgram(1);
  while (program.seed < 20 && !(await fails(program))) program = generateProgram(program.seed + 1);
  const reduced = await reduce(program, fails);
  expect(await fails(reduced)).toBe(true);
  expect(textOf(reduced.body).length).toBeLessThan(textOf(program.body).length / 3);
});

test('the generator reaches each part of the language', () => {
  const text = Array.from({ length: 300 }, (_, seed) => programText(generateProgram(seed))).join('\n');
  const parts = `while ( ¦ continue loop ¦ switch ( ¦ barrier() ¦ = shared( ¦ local(f16 ¦ atomicCompareExchange( ¦ subgroupShuffle
    ¦ = helper0( ¦ this.p ¦ ...o ¦ ??= ¦ var o ¦ twice(o ¦ output(i8) ¦ u8( ¦ GRID[ ¦ ** ¦ const stage ¦ const fresh
    ¦ output(bf16) ¦ local(i16 ¦ popcount( ¦ mulHigh( ¦ subgroupBallot(`;
  expect(parts.split(/\s+¦\s+/).filter((part) => !text.includes(part))).toEqual([]);
});
