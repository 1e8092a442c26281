import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { WORKLOADS } from '../src/catalogue.js';
import { openPeer } from '../src/lineup.js';
import { MissingPeer } from '../src/peer.js';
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

test.for(['c', 'ispc'] as const)(
  'each kernel in %s equals that answer too',
  { timeout: 120_000 },
  async (name, { skip }) => {
    // Three threads share no size evenly.
    const peer = await openPeer(name, settings, 3, scratch).catch((error) => {
      if (error instanceof MissingPeer) skip(error.message);
      throw error;
    });
    for (const workload of WORKLOADS) {
      const { faults, milliseconds } = await race(workload, 'small', [peer], 1);
      expect([faults, Object.keys(milliseconds)], workload.kernel.name).toEqual([{}, [name]]);
    }
  },
);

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
