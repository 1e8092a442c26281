import { expect, test } from 'vitest';
import { judgeAnyJavaScript, judgeBuiltIns, judgeOutsider, type Verdict } from '../src/front-end/judge.js';

const verdictsOf = (judge: (seed: number) => Verdict, count: number) =>
  Array.from({ length: count }, (_, seed) => judge(seed));

test('JavaScript outside the language is refused with its place, wherever it stands', () => {
  expect(verdictsOf(judgeOutsider, 400).filter((verdict) => verdict !== 'refused')).toEqual([]);
});

test('any JavaScript is refused with its place, or means what it means to Node', () => {
  const verdicts = verdictsOf(judgeAnyJavaScript, 700);
  expect(verdicts.filter((verdict) => typeof verdict === 'object')).toEqual([]);
  for (const outcome of ['refused', 'agrees'])
    expect(verdicts.filter((verdict) => verdict === outcome).length).toBeGreaterThan(200);
});

test('any use of the built-ins is refused with its place, or gives sound IR', () => {
  expect(new Set(verdictsOf(judgeBuiltIns, 400))).toEqual(new Set(['refused', 'not compared']));
});
