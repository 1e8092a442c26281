import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Hardware } from '@lanewise/bench';
import { expect, onTestFinished, test } from 'vitest';
import { cardsShownIn, gapIn } from '../src/coverage.js';

const gpu = (engine: 'cuda' | 'webgpu', kind: Hardware['kind']) =>
  ({ settings: { engine, mode: 'checked' }, hardware: { name: kind, kind } }) as const;
const card = gpu('cuda', 'real GPU');
const adapter = gpu('webgpu', 'real GPU');
const software = gpu('webgpu', 'software adapter');

const bare = { cudaCards: 0, hasNvidiaCard: false, hasGpu: false };
const other = { ...bare, hasGpu: true };
const nvidia = { ...other, hasNvidiaCard: true };

test.each<[string, Parameters<typeof gapIn>, string]>([
  ['a card with no driver', [[software], nvidia], 'CUDA did not open'],
  ['a card that only WebGPU opens', [[adapter], nvidia], 'CUDA did not open'],
  ['one card of two', [[card, adapter], { ...nvidia, cudaCards: 2 }], '1 of 2 failed'],
  ["another maker's GPU with no Vulkan driver", [[software], other], 'only a software adapter'],
  ['a card that WebGPU misses', [[software], nvidia, 'webgpu'], 'only a software adapter'],
  ['nothing', [[], bare], 'No GPU'],
])('%s fails the check', (_, given, reason) => {
  expect(gapIn(...given)).toContain(reason);
});

test.each<[string, Parameters<typeof gapIn>]>([
  ['a card beside a software adapter', [[card, software], { ...nvidia, cudaCards: 1 }]],
  ['WebGPU alone, when asked', [[adapter], nvidia, 'webgpu']],
  ['a software adapter on a host with no GPU', [[software], bare]],
])('%s may pass', (_, given) => {
  expect(gapIn(...given)).toBeUndefined();
});

const onBus = (vendor: string, kind: string) => ({
  'sys/bus/pci/devices/0/vendor': `${vendor}\n`,
  'sys/bus/pci/devices/0/class': `${kind}\n`,
});

test.each<[Record<string, string>, object]>([
  [{}, bare],
  [{ 'dev/nvidiactl': '' }, nvidia],
  [onBus('0x10de', '0x030200'), nvidia],
  [onBus('0x10de', '0x060400'), bare],
  [{ ...onBus('0x1234', '0x030000'), 'dev/dri/card0': '' }, bare],
  [{ 'dev/dri/renderD128': '' }, other],
])('a host with %j shows %j', (files, shown) => {
  const root = mkdtempSync(join(tmpdir(), 'lanewise-root-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  expect({ cudaCards: 0, ...cardsShownIn(root) }).toEqual(shown);
});
