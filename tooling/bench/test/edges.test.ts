import { expect, test } from 'vitest';
import { canny, cannySubject } from '../src/edges.js';
import { race } from '../src/race.js';

test('our detector passes the check, which refuses a blank map and a full one', async () => {
  const subject = cannySubject({ engine: 'wasm', mode: 'checked' });
  expect((await race(canny, 'small', [subject], 1)).faults).toEqual({});
  const { args, expected } = canny.problem('small');
  for (const value of [0, 255])
    expect(expected.edges!((args.edges as Uint8Array).fill(value))).toMatch(/edge pixels agree/);
});
