/** Opens what the command line names. */
import { openDevice, type Device } from 'lanewise';
import { openEmulated } from '../engines/device.js';
import { openDouble } from '../engines/double.js';

export interface Engine {
  readonly device: Device;
  /** Throws if the launches so far did harm that their results do not show. */
  readonly assertSound?: () => void;
}

export const ENGINES: Readonly<Record<string, () => Promise<Engine>>> = {
  check: async () => ({ device: await openDevice({ engine: 'check' }) }),
  wasm: async () => ({ device: await openDevice({ engine: 'wasm' }) }),
  native: async () => ({ device: await openDevice({ engine: 'native', affinity: false }) }),
  avx512: async () => ({ device: await openEmulated('avx512') }),
  neon: async () => ({ device: await openEmulated('neon') }),
  webgpu: async () => ({ device: await openDevice({ backend: 'webgpu' }) }),
  cuda: async () => ({ device: await openDevice({ backend: 'cuda' }) }),
  double: openDouble,
};
