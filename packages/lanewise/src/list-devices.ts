import type { CpuEngine } from '@lanewise/backend-cpu';
import { LanewiseError } from '@lanewise/core';
import type { DeviceInfo } from '@lanewise/runtime';
import { startBackend, type BackendName } from './open-device.js';

interface Choice {
  readonly backend: BackendName;
  readonly engine?: CpuEngine;
}

/** `backend` and `engine` are what to pass to `openDevice`. */
export type DeviceListing = Choice &
  (
    | { readonly available: true; readonly info: DeviceInfo }
    | { readonly available: false; readonly reason: string }
  );

const CHOICES: readonly Choice[] = [
  { backend: 'cuda' },
  { backend: 'webgpu' },
  { backend: 'cpu', engine: 'native' },
  { backend: 'cpu', engine: 'wasm' },
  { backend: 'cpu', engine: 'check' },
  { backend: 'dummy' },
];

async function probe(choice: Choice): Promise<DeviceListing> {
  const { backend: name, ...options } = choice;
  try {
    const backend = await startBackend(name, options);
    await backend.dispose();
    return { ...choice, available: true, info: backend.info };
  } catch (error) {
    if (!(error instanceof LanewiseError) || error.code !== 'backend-unavailable') throw error;
    return { ...choice, available: false, reason: error.message };
  }
}

/** Every backend and engine, best first: what it is, or why it cannot start here. */
export function listDevices(): Promise<DeviceListing[]> {
  return Promise.all(CHOICES.map(probe));
}
