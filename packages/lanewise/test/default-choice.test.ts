/** The choice among GPUs that no test machine has. Stand-ins take the place of the two GPU backends. */
import { DummyBackend, LanewiseError, listDevices, openDevice } from 'lanewise';
import { beforeEach, expect, test, vi } from 'vitest';

interface Machine {
  cards: number;
  adapter: 'hardware' | 'software' | 'none';
  showsGpu: boolean;
}

let machine: Machine;
let events: string[];
beforeEach(() => void (events = []));

async function standIn(name: string, exists: boolean, isSoftware = false) {
  events.push(`start ${name}`);
  if (!exists) throw new LanewiseError('backend-unavailable', `There is no ${name}.`);
  const backend = new DummyBackend();
  const dispose = () => void events.push(`dispose ${name}`);
  return Object.assign(backend, { info: { ...backend.info, backend: name, name }, isSoftware, dispose });
}

vi.mock('#host', () => ({
  cudaBackend: ({ index }: { index: number }) => standIn(`card ${index}`, index < machine.cards),
  countCudaDevices: async () => machine.cards,
  mayHaveGpu: () => machine.showsGpu,
  unlessGpuPassed: async () => undefined,
}));
vi.mock('@lanewise/backend-webgpu', () => ({
  webgpuBackend: () => standIn('adapter', machine.adapter !== 'none', machine.adapter === 'software'),
}));

test.each<[Machine, string, string[], RegExp]>([
  [{ cards: 2, adapter: 'hardware', showsGpu: true }, 'card 0', ['start card 0'], /^opened/],
  [
    { cards: 0, adapter: 'hardware', showsGpu: true },
    'adapter',
    ['start card 0', 'start adapter'],
    /^passed over cuda: There is no card 0.\nopened/,
  ],
  [
    { cards: 0, adapter: 'software', showsGpu: true },
    'cpu',
    ['start card 0', 'start adapter', 'dispose adapter'],
    /\npassed over webgpu: .*software.*\nopened cpu/,
  ],
  [
    { cards: 0, adapter: 'none', showsGpu: true },
    'cpu',
    ['start card 0', 'start adapter'],
    /\npassed over webgpu: There is no adapter.\nopened cpu/,
  ],
  [{ cards: 0, adapter: 'hardware', showsGpu: false }, 'cpu', ['start card 0'], /webgpu: .*shows no GPU/],
  [{ cards: 0, adapter: 'software', showsGpu: false }, 'cpu', ['start card 0'], /webgpu: .*shows no GPU/],
])('on %j the default is %s, which is the first available listing', async (given, chosen, steps, logged) => {
  machine = given;
  const lines: string[] = [];
  await using device = await openDevice({ log: (_, line) => lines.push(line) });
  expect([device.info.backend, events]).toEqual([chosen, steps]);
  expect(lines.join('\n')).toMatch(logged);
  expect((await listDevices()).find(({ available }) => available)).toMatchObject({
    info: { backend: chosen },
    default: true,
  });
});

test('every card is listed and opens by its index', async () => {
  machine = { cards: 2, adapter: 'hardware', showsGpu: true };
  expect((await listDevices()).filter(({ backend }) => backend === 'cuda')).toMatchObject([
    { index: 0, info: { name: 'card 0' } },
    { index: 1, info: { name: 'card 1' } },
  ]);
  expect((await openDevice({ index: 1 })).info.name).toBe('card 1');
  await expect(openDevice({ index: 2 })).rejects.toThrow(/There is no card 2[^]*'cpu' has one device/);
});

test("a name never falls back, and an option of the CPU's keeps a program off the GPU", async () => {
  machine = { cards: 0, adapter: 'hardware', showsGpu: true };
  await expect(openDevice({ backend: 'cuda' })).rejects.toThrow('There is no card 0.');
  await using device = await openDevice({ threads: 1 });
  expect([device.info.backend, events]).toEqual(['cpu', ['start card 0']]);
});
