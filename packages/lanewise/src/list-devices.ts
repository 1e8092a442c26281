import { countCudaDevices } from '#host';
import type { CpuEngine } from '@lanewise/backend-cpu';
import type { DeviceInfo } from '@lanewise/runtime';
import type { BackendName } from './options.js';
import { isSoftware, reasonFrom, startBackend } from './start-backend.js';

interface Choice {
  readonly backend: BackendName;
  readonly engine?: CpuEngine;
  readonly index?: number;
}

/** `backend`, `engine` and `index` are what to pass to `openDevice`. */
export type DeviceListing = Choice &
  (
    | { readonly available: true; readonly info: DeviceInfo }
    | { readonly available: false; readonly reason: string }
  );

async function probe(choice: Choice): Promise<{ listing: DeviceListing; software: boolean }> {
  const backend = await startBackend(choice.backend, choice).catch(reasonFrom);
  if (typeof backend === 'string')
    return { listing: { ...choice, available: false, reason: backend }, software: false };
  await backend.dispose();
  return { listing: { ...choice, available: true, info: backend.info }, software: isSoftware(backend) };
}

async function listCuda(): Promise<DeviceListing[]> {
  // Where there is none, the attempt to open the first gives the reason.
  const length = (await countCudaDevices().catch(() => 0)) || 1;
  return list(Array.from({ length }, (_, index) => ({ backend: 'cuda', index })));
}

function list(choices: readonly Choice[]): Promise<DeviceListing[]> {
  return Promise.all(choices.map(async (choice) => (await probe(choice)).listing));
}

/** Every device and engine, best first: what it is, or why it cannot start here. Each is started and closed again. */
export async function listDevices(): Promise<DeviceListing[]> {
  const [cuda, webgpu, cpu, aids] = await Promise.all([
    listCuda(),
    probe({ backend: 'webgpu' }),
    list([
      { backend: 'cpu', engine: 'native' },
      { backend: 'cpu', engine: 'wasm' },
    ]),
    list([{ backend: 'cpu', engine: 'check' }, { backend: 'dummy' }]),
  ]);
  return [...cuda, ...(webgpu.software ? [...cpu, webgpu.listing] : [webgpu.listing, ...cpu]), ...aids];
}
