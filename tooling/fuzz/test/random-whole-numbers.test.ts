import { openDevice } from 'lanewise';
import { expect, test } from 'vitest';
import { textOf } from '../src/code.js';
import { MINIFIERS } from '../src/engines/script.js';
import { generateWholeProgram, wholeProgramText } from '../src/whole/generator/program.js';
import { isFault, judge, shrink, type Verdict } from '../src/whole/judge.js';
import { describeEngines } from './describe-engines.js';

const SEEDS = {
  check: [1, 300],
  wasm: [1000, 90],
  native: [2000, 20],
  webgpu: [3000, 30],
  double: [4000, 12],
};

async function expectJavaScript(engine, firstSeed: number, count: number, rewrite?) {
  const verdicts: Verdict[] = [];
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    verdicts.push(await judge(engine, generateWholeProgram(seed), rewrite));
    if (isFault(verdicts.at(-1)!)) expect.fail(verdicts.at(-1)!.report);
  }
  // An engine that answered `integer-overflow` to everything would have no fault.
  expect(verdicts.filter(({ outcome }) => outcome === 'agrees').length).toBeGreaterThan(count / 3);
}

describeEngines((engine, name) => {
  test("gives JavaScript's answer", () => expectJavaScript(engine(), SEEDS[name][0], SEEDS[name][1]));
});

test.each([
  ['esbuild', 5000],
  ['swc', 6000],
  ['terser', 7000],
] as const)("a kernel gives JavaScript's answer after %s", async (minifier, firstSeed) => {
  await using device = await openDevice({ engine: 'check' });
  await expectJavaScript({ device }, firstSeed, 50, MINIFIERS[minifier]);
});

test('a planted fault is found, and its kernel is reduced', async () => {
  await using device = await openDevice({ engine: 'check' });
  // As JavaScript, `Math.round` becomes `Math.floor`. The compiler reads the text, and sees no change.
  const planted = (script: string) =>
    `const Math = Object.create(globalThis.Math, { round: { value: globalThis.Math.floor } });\n${script}`;
  const attempt = (program) => judge({ device }, program, planted);
  const showsFault = async (program) =>
    (await judge({ device }, program)).outcome === 'agrees' &&
    (await attempt(program).catch(() => undefined))?.outcome === 'mismatch';
  let program = generateWholeProgram(1);
  while (program.seed < 500 && !(textOf(program.body).length > 600 && (await showsFault(program)))) {
    program = generateWholeProgram(program.seed + 1);
  }
  const verdict = await attempt(program);
  const { outcome, report } = await shrink(program, verdict, attempt, 60);
  const bodyOf = (text: string) => text.slice(text.indexOf('const id'));
  expect(outcome).toBe('mismatch');
  expect(report).toContain('Math.round(');
  expect(bodyOf(report).length).toBeLessThan(bodyOf(verdict.report).length / 2);
});

test('a seed always gives the same kernel', () => {
  const textFor = (seed: number) => wholeProgramText(generateWholeProgram(seed));
  expect(textFor(7)).toBe(textFor(7));
  expect(textFor(7)).not.toBe(textFor(8));
});

test('the generator reaches each kind of arithmetic and control flow', () => {
  const text = Array.from({ length: 500 }, (_, seed) => wholeProgramText(generateWholeProgram(seed))).join(
    '\n',
  );
  const parts = `Math.imul ¦ Math.clz32 ¦ Math.round(x ¦ (2 ** ¦ ** 3 ¦ ?? ¦ typeof ¦ = Infinity ¦ isNaN( ¦ switch ( ¦ while (
    ¦ do { ¦ of list ¦ continue; ¦ local(u32 ¦ helper0( ¦ output(f64) ¦ input(i8) ¦ groupId.x ¦ * 4294967296]`;
  expect(parts.split(/\s+¦\s+/).filter((part) => !text.includes(part))).toEqual([]);
});
