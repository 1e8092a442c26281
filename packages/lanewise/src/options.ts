import type { CpuOptions } from '@lanewise/backend-cpu';
import type { CudaOptions } from '@lanewise/backend-cuda-native';
import type { WebGpuOptions } from '@lanewise/backend-webgpu';
import { LanewiseError } from '@lanewise/core';
import { checkOptions, describeFound } from '@lanewise/core/compiler';
import type { Backend, DeviceOptions } from '@lanewise/runtime';

const BACKEND_NAMES = ['cuda', 'webgpu', 'cpu', 'dummy'] as const;

export type BackendName = (typeof BACKEND_NAMES)[number];

export interface OpenOptions extends CpuOptions, WebGpuOptions, CudaOptions, DeviceOptions {
  /**
   * The default is the best one here. A backend that is named never falls back to another, and an option that
   * only one backend has, such as `threads`, names that backend.
   */
  readonly backend?: BackendName | Backend | undefined;
  /** Which of the backend's devices to open. The default is 0. */
  readonly index?: number | undefined;
}

type Reader = BackendName | 'choice' | 'device';

const READERS: Readonly<Record<keyof OpenOptions, Reader>> = {
  backend: 'choice',
  index: 'choice',
  engine: 'cpu',
  threads: 'cpu',
  affinity: 'cpu',
  compiler: 'cpu',
  lanes: 'cpu',
  gpuDevice: 'webgpu',
  powerPreference: 'webgpu',
  nvrtc: 'cuda',
  driver: 'cuda',
  memoryLimit: 'device',
  maxStreams: 'device',
  maxBatch: 'device',
  maxQueued: 'device',
  scheduling: 'device',
  disposeTimeout: 'device',
  log: 'device',
};

function invalid(message: string): LanewiseError {
  return new LanewiseError('invalid-argument', message);
}

/** Each backend checks the values of its own options. */
export function checkOpenOptions(options: OpenOptions): void {
  checkOptions('openDevice', options, Object.keys(READERS));
  const { backend = 'cpu', index = 0 } = options;
  const isObject = typeof backend === 'object' && backend !== null;
  if (!isObject && !BACKEND_NAMES.includes(backend)) {
    throw invalid(
      `The option backend must be 'cpu', 'webgpu', 'cuda', 'dummy' or a Backend object, but is ${describeFound(backend)}.`,
    );
  }
  if (!Number.isInteger(index) || index < 0) {
    throw invalid(`The option index must be an integer from 0, but is ${describeFound(index)}.`);
  }
  if (isObject && index > 0)
    throw invalid('A Backend object is one device, so it takes no index. Leave it out.');
}

export function optionsFor(reader: Reader, options: OpenOptions): OpenOptions {
  return Object.fromEntries(
    Object.entries(options).filter(
      ([name, value]) => READERS[name as keyof OpenOptions] === reader && value !== undefined,
    ),
  );
}

/** What the options ask for, by name or by an option that only one backend has. */
export function backendAskedFor(options: OpenOptions): BackendName | Backend | undefined {
  let asked = options.backend;
  let how = typeof asked === 'string' ? `'${asked}' was asked for` : 'a Backend object was given';
  for (const name of BACKEND_NAMES) {
    const [option] = Object.keys(optionsFor(name, options));
    if (option === undefined || asked === name) continue;
    if (asked) throw invalid(`The option ${option} is for backend: '${name}', and ${how}. Leave it out.`);
    [asked, how] = [name, `${option} is for '${name}'`];
  }
  return asked;
}
