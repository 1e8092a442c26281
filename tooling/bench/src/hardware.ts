import { cpus } from 'node:os';
import { webgpuBackend } from '@lanewise/backend-webgpu';
import { openSubject, type LanewiseSettings } from './peers/lanewise.js';
import type { Size } from './workload.js';

export interface Hardware {
  readonly name: string;
  readonly kind: 'processor' | 'real GPU' | 'software adapter' | 'test double';
}

export type Lanes = NonNullable<LanewiseSettings['lanes']>;

export const SIZE_FOR: Readonly<Record<Hardware['kind'], Size>> = {
  processor: 'full',
  'real GPU': 'large',
  'software adapter': 'medium',
  'test double': 'small',
};

/** What these settings would run on. It rejects if the backend cannot start. */
export async function identify(settings: LanewiseSettings): Promise<Hardware> {
  switch (settings.engine) {
    case 'native':
    case 'wasm':
      return { name: cpus()[0]?.model ?? process.arch, kind: 'processor' };
    case 'webgpu': {
      const backend = await webgpuBackend();
      await backend.dispose();
      return { name: backend.info.name, kind: backend.isSoftware ? 'software adapter' : 'real GPU' };
    }
    case 'cuda': {
      const device = await openSubject(settings);
      await device.dispose();
      const { name } = device.info;
      return { name, kind: name.startsWith('Lanewise CUDA double') ? 'test double' : 'real GPU' };
    }
  }
}

/** The floats in a vector of a compiled peer: as many as `native` uses, if the processor has that many. */
export async function peerLanes({ engine, lanes = 16 }: LanewiseSettings): Promise<Lanes> {
  const device = await openSubject({ engine: 'native', mode: 'checked' });
  await device.dispose();
  const widest = Math.max(...device.info.vectorWidths);
  return (engine === 'native' ? Math.min(lanes, widest) : widest) as Lanes;
}
