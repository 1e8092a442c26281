import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { trainingStep } from '../src/graphs/training-step.js';
import { tensorPeer } from '../src/peers/libraries.js';
import { race } from '../src/race.js';
import { matmuls } from '../src/routines/matmul.js';

test.for([
  ['jax', matmuls('small')[0]],
  ['tfjs', trainingStep('small')],
])('%s starts, and gives the right answer', async ([name, job], { skip }) => {
  const isInstalled = existsSync(join(import.meta.dirname, '../tensors/node_modules'));
  skip(!isInstalled, 'run `npm ci --prefix tooling/bench/tensors`');
  const scratch = mkdtempSync(join(tmpdir(), 'lanewise-peers-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const peer = await tensorPeer(name, scratch, 1);
  const { faults, milliseconds } = await race(job, 'small', [peer], 1);
  await peer.close?.();
  expect([faults, Object.keys(milliseconds)]).toEqual([{}, [name]]);
});
