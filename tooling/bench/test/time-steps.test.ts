import { expect, test } from 'vitest';
import { measureTimeSteps } from '../src/commands/time-steps.js';

test('recorded and direct time steps both give the right grid, and a ratio', async () => {
  const figures = await measureTimeSteps({ engine: 'wasm', mode: 'checked' }, 64, 1);
  expect(figures.map(({ unit, value }) => [unit, value > 0])).toEqual([
    ['ms', true],
    ['×', true],
  ]);
});
