import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { canny, cannySubject } from '../src/edges.js';
import { MissingPeer } from '../src/peer.js';
import { pythonPeer } from '../src/peers/libraries.js';
import { race } from '../src/race.js';

test('our detector passes the check, which refuses a blank map and a full one', async () => {
  const subject = cannySubject({ engine: 'wasm', mode: 'checked' });
  expect((await race(canny, 'small', [subject], 1)).faults).toEqual({});
  const { args, expected } = canny.problem('small');
  for (const value of [0, 255])
    expect(expected.edges!((args.edges as Uint8Array).fill(value))).toMatch(/edge pixels agree/);
});

test('OpenCV finds the same edges', async ({ skip }) => {
  const scratch = mkdtempSync(join(tmpdir(), 'lanewise-opencv-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const peer = await pythonPeer('opencv', scratch, 1).catch((error) => {
    if (error instanceof MissingPeer) skip(error.message);
    throw error;
  });
  const { faults, milliseconds } = await race(canny, 'small', [peer], 1);
  await peer.close?.();
  expect([faults, Object.keys(milliseconds)]).toEqual([{}, ['opencv']]);
});
