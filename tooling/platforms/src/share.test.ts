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
