import { expect, test } from 'vitest';
import { errorAt, lineAndColumn } from './source.js';

test('an error carries its position, which printing the error leaves out', () => {
  const at = { source: { name: 'kernel "k"', text: '() => bad' }, start: 6, end: 9 };
  const error = errorAt('invalid-kernel', 'No.', at);
  expect(error.position).toBe(at);
  expect(Object.keys(error)).not.toContain('position');
});

test('every offset has the line and column that counting gives', () => {
  const source = { name: 'kernel "k"', text: '\nab\n\n\ncde\r\nf\ng' };
  for (let start = 0; start <= source.text.length; start++) {
    const lines = source.text.slice(0, start).split('\n');
    const counted = { line: lines.length, column: lines.at(-1)!.length + 1 };
    expect(lineAndColumn({ source, start, end: start })).toEqual(counted);
  }
});
