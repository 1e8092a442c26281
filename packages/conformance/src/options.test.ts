import { expect, test } from 'vitest';
import { describeBackend } from './describe-backend.js';

const never = () => Promise.reject(new Error('No test may start.'));

test.each([
  [[never], "The suite's name must be a string"],
  [['a', {}], 'The backend must be a function'],
  [['a', never, null], 'The options must be an object'],
  [['a', never, { part: ['memory'] }], 'parts, modes or mistakes, but is "part"'],
  [['a', never, { parts: [] }], 'parts must be a list of one or more of language'],
  [['a', never, { parts: ['numeric'] }], 'parts must be'],
  [['a', never, { modes: 'checked' }], 'modes must be'],
  [['a', never, { mistakes: true }], "'absorbed' or 'reported'"],
])('a call that would test too little is refused (%#)', (args, text) => {
  expect(() => describeBackend(...(args as Parameters<typeof describeBackend>))).toThrow(
    expect.objectContaining({ code: 'invalid-argument', message: expect.stringContaining(text) }),
  );
});
