/** What one process does about its GPU's test. The check engine stands in for a card, and so vets the test's kernels. */
import { cpuBackend, LanewiseError, openDevice, type Backend } from 'lanewise';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import type * as host from '../src/host/node.js';

let cards = 0;
let trials: number;
let open: Set<Backend>;
let faults: Partial<Backend>;
beforeEach(() => {
  cards++;
  [trials, open, faults] = [0, new Set(), {}];
});

vi.mock('#host', async (original) => ({
  ...(await original<typeof host>()),
  async cudaBackend() {
    const backend = await cpuBackend({ engine: 'check' });
    open.add(backend);
    const info = { ...backend.info, backend: 'cuda', name: `card ${cards}` };
    return Object.assign(backend, { info, dispose: () => void open.delete(backend) }, faults);
  },
  unlessGpuPassed: (_: unknown, run: () => unknown) => (trials++, run()),
}));

async function defaultInfo() {
  await using device = await openDevice();
  return device.info;
}

test('devices that open at once share one test, later ones need none, and all are closed', async () => {
  const infos = [...(await Promise.all([defaultInfo(), defaultInfo()])), await defaultInfo()];
  expect(infos.map(({ backend }) => backend)).toEqual(['cuda', 'cuda', 'cuda']);
  expect([trials, open.size]).toEqual([1, 0]);
});

test('a logger that throws fails no test', async () => {
  await using device = await openDevice({
    log: () => {
      throw new Error('The log is full.');
    },
  });
  expect(device.info.backend).toBe('cuda');
});

test.each([new LanewiseError('out-of-memory', 'There is no room.'), new TypeError('There is no room.')])(
  'after a $name the next open tries again',
  async (error) => {
    faults = { compile: () => Promise.reject(error) };
    expect((await defaultInfo()).notes[0]).toMatch(/card \d+\) failed.*There is no room/);
    faults = {};
    expect((await defaultInfo()).backend).toBe('cuda');
    await vi.waitFor(() => expect(open.size).toBe(0));
  },
);

test('a GPU that hangs is stopped, and is waited for only once', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const interrupt = vi.fn<() => void>();
  const submitted = new Promise<void>((resolve) => {
    faults = { interrupt, submit: () => (resolve(), new Promise(() => {})) };
  });
  const opening = defaultInfo();
  await submitted;
  await vi.advanceTimersByTimeAsync(60_000);
  const hung = { backend: 'cpu', notes: [expect.stringContaining('no answer in 15 s')] };
  expect([await opening, await defaultInfo()]).toMatchObject([hung, hung]);
  await vi.waitFor(() => expect([trials, open.size, interrupt.mock.calls.length]).toEqual([1, 0, 1]), 60_000);
});

test('a GPU that never finishes closing does not hold the CPU up', async () => {
  faults = { submit: () => ({}), dispose: () => new Promise(() => {}) };
  expect((await defaultInfo()).notes[0]).toContain('wrong answers');
});
