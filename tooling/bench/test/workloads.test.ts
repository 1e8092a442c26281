import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { WORKLOADS } from '../src/catalogue.js';
import { cPeer } from '../src/peers/c.js';
import { javascriptPeer } from '../src/peers/javascript.js';
import { lanewisePeer } from '../src/peers/lanewise.js';
import { race } from '../src/race.js';
import { launchChain } from '../src/workloads/launch-chain.js';
import { saxpy } from '../src/workloads/saxpy.js';

const scratch = mkdtempSync(join(tmpdir(), 'lanewise-bench-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const workloads = [...WORKLOADS, launchChain].map((workload) => [workload.kernel.name, workload] as const);
const lanewise = await lanewisePeer({ engine: 'native', mode: 'checked' });

test.each(workloads)(
  '%s equals its float64 answer, and so does its plain JavaScript',
  async (_, workload) => {
    const result = await race(workload, 'small', [lanewise, javascriptPeer], 1);
    expect(result.faults).toEqual({});
    expect(Object.keys(result.milliseconds)).toEqual(['lanewise', 'js']);
  },
);

test.each(workloads)('the check of %s refuses a peer that does nothing', async (_, workload) => {
  const result = await race({ ...workload, javascript() {} }, 'small', [javascriptPeer], 1);
  expect(result.faults.js).toMatch(/^wrong result in /);
  expect(result.milliseconds).toEqual({});
});

test('the host program carries scalars and buffers to a peer in C, and its result back', async () => {
  const peers = [await cPeer(scratch, 1)];
  expect((await race(saxpy, 'small', peers, 1)).faults).toEqual({});
  const wrong = { ...saxpy, c: saxpy.c.replace('+=', '-=') };
  expect((await race(wrong, 'small', peers, 1)).faults.c).toMatch(/^wrong result in y: /);
});
