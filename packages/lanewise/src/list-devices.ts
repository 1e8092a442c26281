import { countCudaDevices } from '#host';
import type { CpuEngine } from '@lanewise/backend-cpu';
import { LanewiseError } from '@lanewise/core';
import type { DeviceInfo } from '@lanewise/runtime';
import { chooseDefault, withNote, type DefaultChoice } from './default-backend.js';
import type { BackendName } from './options.js';
import { reasonFrom, startBackend } from './start-backend.js';

interface Choice {
  readonly backend: BackendName;
  readonly engine?: CpuEngine;
  readonly index?: number;
}

type Probed = Choice &
  (
    | { readonly available: true; readonly info: DeviceInfo }
    | { readonly available: false; readonly reason: string }
  );

/** `backend`, `engine` and `index` are what to pass to `openDevice`. `default` marks what it opens with no options. */
export type DeviceListing = Probed & { readonly default: boolean };

async function probe(choice: Choice): Promise<Probed> {
  const backend = await startBackend(choice.backend, choice).catch(reasonFrom);
  if (typeof backend === 'string') return { ...choice, available: false, reason: backend };
  await backend.dispose();
  return { ...choice, available: true, info: backend.info };
}

function probeAll(choices: readonly Choice[]): Promise<Probed[]> {
  return Promise.all(choices.map(probe));
}

async function probeGpus(): Promise<Probed[]> {
  // Where there is none, the attempt to open the first gives the reason.
  const length = (await countCudaDevices().catch(() => 0)) || 1;
  const cards = Array.from({ length }, (_, index) => ({ backend: 'cuda', index }) as const);
  return probeAll([...cards, { backend: 'webgpu' }]);
}

function marked(entry: Probed, { outcome, distrusted }: DefaultChoice): DeviceListing {
  if (!entry.available || entry.index) return { ...entry, default: false };
  return {
    ...entry,
    info: entry.backend === distrusted?.name ? withNote(entry.info, distrusted.note) : entry.info,
    default: !(outcome instanceof LanewiseError) && outcome.info.engine === entry.info.engine,
  };
}

/** Every device and engine, best first: what it is, or why it cannot start here. Each is started and closed again. */
export async function listDevices(): Promise<DeviceListing[]> {
  const [gpus, cpus, aids] = await Promise.all([
    probeGpus(),
    probeAll([
      { backend: 'cpu', engine: 'native' },
      { backend: 'cpu', engine: 'wasm' },
    ]),
    probeAll([{ backend: 'cpu', engine: 'check' }, { backend: 'dummy' }]),
  ]);
  // Last, because a test that hangs a GPU would hang a probe of it too.
  const choice = await chooseDefault({});
  if (!(choice.outcome instanceof LanewiseError)) await choice.outcome.dispose();

  const listed = [...gpus, ...cpus].map((entry) => marked(entry, choice));
  const chosen = listed.findIndex((entry) => entry.default);
  const passedOver = listed.filter((entry, at) => entry.available && at < chosen);
  return [
    ...listed.filter((entry) => !passedOver.includes(entry)),
    ...passedOver,
    ...aids.map((entry) => marked(entry, choice)),
  ];
}
