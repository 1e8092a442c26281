import { expect, test } from 'vitest';
import { shareOf } from './share.js';

const tests = Array.from({ length: 2000 }, (_, index) => ({ index, name: `test ${index}` }));

test('a share has about its size, and only the seed changes it', () => {
  const share = shareOf(tests, 0.25, {});
  expect(share.length / tests.length).toBeCloseTo(0.25, 1);
  expect(shareOf(tests.slice(100), 0.25, {})).toEqual(share.filter(({ index }) => index >= 100));
  expect(shareOf(tests, 0.25, { LANEWISE_SUITE_SEED: '7' })).not.toEqual(share);
});

test('the switch gives every test, and refuses what would give none', () => {
  expect(shareOf(tests, 0.25, { LANEWISE_SUITE_SHARE: '1' })).toEqual(tests);
  for (const wrong of ['0', 'all', '25'])
    expect(() => shareOf(tests, 0.25, { LANEWISE_SUITE_SHARE: wrong })).toThrow(`but is "${wrong}"`);
});

test('no part is left out', () => {
  const parts = ['atomics', 'barriers', 'streams'];
  const named = tests.map(({ index }) => ({ index, name: `suite > ${parts[index % 3]} > ${index}` }));
  const chosen = shareOf(named, 1e-9, {}).map(({ name }) => name.split(' > ')[1]!);
  expect(chosen.toSorted()).toEqual(parts);
});
