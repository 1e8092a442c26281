import { LanewiseError } from '@lanewise/core';
import type { Backend } from '@lanewise/runtime';
import type { CpuOptions } from '../options.js';

export function startWasm(_options: CpuOptions, notes: readonly string[]): Promise<Backend> {
  return Promise.reject(
    new LanewiseError('backend-unavailable', `The engine 'wasm' is not built. ${notes.join(' ')}`),
  );
}
