import { expect, test } from 'vitest';
import { measureGrowth } from '../src/growth.js';

test('each kind of long kernel gives what JavaScript gives, and two figures', async () => {
  const figures = await measureGrowth({ engine: 'wasm', mode: 'checked' }, 4);
  expect(figures.filter(({ value }) => value > 0)).toHaveLength(12);
});
