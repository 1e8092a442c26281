import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ispc } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { WORKLOADS } from '../src/catalogue.js';
import { openPeer } from '../src/lineup.js';
import type { PeerName } from '../src/peer.js';
import { javascriptPeer } from '../src/peers/javascript.js';
import { lanewisePeer } from '../src/peers/lanewise.js';
import { race } from '../src/race.js';
import { launchChain } from '../src/workloads/launch-chain.js';
import { saxpy } from '../src/workloads/saxpy.js';

const scratch = mkdtempSync(join(tmpdir(), 'lanewise-bench-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const workloads = [...WORKLOADS, launchChain].map((workload) => [workload.kernel.name, workload] as const);
const settings = { engine: 'native', mode: 'checked' } as const;
const lanewise = await lanewisePeer(settings);

test.each(workloads)('%s equals its float64 answer', async (_, workload) => {
  const result = await race(workload, 'small', [lanewise], 1);
  expect(result.faults).toEqual({});
  expect(Object.keys(result.milliseconds)).toEqual(['lanewise']);
});

async function expectRightAnswers(name: PeerName) {
  // Three threads share no size evenly.
  const peer = await openPeer(name, settings, 3, scratch);
  for (const workload of WORKLOADS) {
    const { faults, milliseconds } = await race(workload, 'small', [peer], 1);
    expect([faults, Object.keys(milliseconds)], workload.kernel.name).toEqual([{}, [name]]);
  }
}

test('each kernel in C equals that answer too', () => expectRightAnswers('c'), 120_000);

describeWith(ispc, 'with ISPC', (compiler) => {
  beforeAll(() => void vi.stubEnv('ISPC', compiler));
  test('each kernel equals that answer too', () => expectRightAnswers('ispc'), 120_000);
});

test.each(workloads)('the check of %s refuses a peer that does nothing', async (_, workload) => {
  const result = await race({ ...workload, javascript() {} }, 'small', [javascriptPeer], 1);
  expect(result.faults.js).toMatch(/^wrong result in /);
  expect(result.milliseconds).toEqual({});
});

test('the host program carries scalars and buffers to a peer in C, and its result back', async () => {
  const peers = [await openPeer('c', settings, 1, scratch)];
  expect((await race(saxpy, 'small', peers, 1)).faults).toEqual({});
  const wrong = { ...saxpy, c: saxpy.c.replace('+=', '-=') };
  expect((await race(wrong, 'small', peers, 1)).faults.c).toMatch(/^wrong result in y: /);
});
