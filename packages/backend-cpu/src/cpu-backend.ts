import { host } from '#host';
import { LanewiseError } from '@lanewise/core';
import type { Backend } from '@lanewise/runtime';
import { CheckEngine } from './check/engine.js';
import { checkCpuOptions, type CpuOptions } from './options.js';
import { startWasm } from './wasm/start.js';

async function startBest(options: CpuOptions): Promise<Backend> {
  try {
    return await host.startNative(options, false);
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
      return host.startNative(options, true);
    case 'wasm':
      return startWasm(options, []);
    case 'check':
      return new CheckEngine();
  }
}
