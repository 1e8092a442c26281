import { LanewiseError } from '@lanewise/core';
import type { Backend } from '@lanewise/runtime';
import { generateC } from './c/generate.js';
import { CheckEngine } from './check/engine.js';
import { NativeEngine } from './native/engine.js';
import { generatorVersion } from './native/installation.js';
import { checkCpuOptions, type CpuOptions } from './options.js';

/** The processor as a backend for `createDevice`. Throws `backend-unavailable` if the engine cannot start. */
export function cpuBackend(options: CpuOptions = {}): Backend {
  checkCpuOptions(options);
  switch (options.engine ?? 'native') {
    case 'native':
      return new NativeEngine(options, { generate: generateC, version: generatorVersion() });
    case 'check':
      return new CheckEngine();
    case 'wasm':
      throw new LanewiseError(
        'backend-unavailable',
        "This version of Lanewise has no engine 'wasm'. Use 'native', or 'check' where there is no C compiler.",
      );
  }
}
