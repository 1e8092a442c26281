import { CudaDouble } from '@lanewise/cuda-double';
import { nvrtc } from '@lanewise/real-parts';
import { openDevice, type Device } from 'lanewise';

export interface OpenDouble {
  readonly device: Device;
  /** Throws if a rule of the driver's was broken since the last call. */
  readonly assertSound: () => void;
}

/** The CUDA backend on the test double, which lasts as long as the process. */
export async function openDouble(): Promise<OpenDouble> {
  if (!nvrtc.found) throw new Error(nvrtc.missing);
  const double = await CudaDouble.create(nvrtc.found.include);
  process.on('exit', () => double[Symbol.dispose]());
  let known = 0;
  return {
    device: await openDevice(double.options),
    assertSound: () => {
      const violations = double.violations().slice(known);
      known += violations.length;
      if (violations.length > 0) throw new Error(violations.join('\n'));
    },
  };
}
