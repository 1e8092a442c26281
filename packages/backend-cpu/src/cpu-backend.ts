import { host } from '#host';
import { i32, kernel, LanewiseError, output } from '@lanewise/core';
import { kernelIR } from '@lanewise/core/compiler';
import type { Backend } from '@lanewise/runtime';
import { CheckEngine } from './check/engine.js';
import { checkCpuOptions, type CpuOptions } from './options.js';
import { startWasm } from './wasm/start.js';

/** A compiler can exist and not work, as on a Mac without its developer tools. The disk cache keeps the proof. */
async function startProvenNative(options: CpuOptions): Promise<Backend> {
  const backend = host.startNative(options);
  const probe = kernel({ name: 'probe', args: { out: output(i32) } }, ({ out }, { globalId }) => {
    out[globalId.x] = 1;
  });
  try {
    backend.release(await backend.compile(kernelIR(probe), { mode: 'unchecked', log: () => {} }));
    return backend;
  } catch (error) {
    await backend.dispose();
    throw error;
  }
}

async function startBest(options: CpuOptions): Promise<Backend> {
  try {
    return await startProvenNative(options);
  } catch (error) {
    if (!(error instanceof LanewiseError)) throw error;
    return startWasm(options, [`The native engine did not start. ${error.message}`]);
  }
}

/** The processor as a backend for `createDevice`. Rejects with `backend-unavailable` if the engine cannot start. */
export async function cpuBackend(options: CpuOptions = {}): Promise<Backend> {
  checkCpuOptions(options);
  const isForNative = options.compiler !== undefined || options.lanes !== undefined;
  switch (options.engine ?? (isForNative ? 'native' : undefined)) {
    case undefined:
      return startBest(options);
    case 'native':
      return host.startNative(options);
    case 'wasm':
      return startWasm(options, []);
    case 'check':
      return new CheckEngine();
  }
}
