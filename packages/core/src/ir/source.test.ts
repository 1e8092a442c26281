import { expect, test } from 'vitest';
import { errorAt } from './source.js';

test('an error carries its position, which printing the error leaves out', () => {
  const at = { source: { name: 'kernel "k"', text: '() => bad' }, start: 6, end: 9 };
  const error = errorAt('invalid-kernel', 'No.', at);
  expect(error.position).toBe(at);
  expect(Object.keys(error)).not.toContain('position');
});
