import { cpuBackend, type CpuOptions } from '@lanewise/backend-cpu';
import { DummyBackend } from '@lanewise/backend-dummy';
import { LanewiseError } from '@lanewise/core';
import { describeFound } from '@lanewise/core/compiler';
import { createDevice, type Backend, type Device, type DeviceOptions } from '@lanewise/runtime';

export type BackendName = 'cpu' | 'webgpu' | 'cuda' | 'dummy';

export interface OpenOptions extends CpuOptions, DeviceOptions {
  /** The default is the best one here. A backend that is named never falls back to another. */
  readonly backend?: BackendName | Backend | undefined;
  /** Which of the backend's devices to open. The default is 0. */
  readonly index?: number | undefined;
}

/** Who reads each option. */
const OPTIONS: Readonly<Record<keyof OpenOptions, 'choice' | 'cpu' | 'device'>> = {
  backend: 'choice',
  index: 'choice',
  engine: 'cpu',
  threads: 'cpu',
  affinity: 'cpu',
  compiler: 'cpu',
  lanes: 'cpu',
  memoryLimit: 'device',
  maxStreams: 'device',
  maxBatch: 'device',
  maxQueued: 'device',
  scheduling: 'device',
  log: 'device',
};

function invalid(message: string): LanewiseError {
  return new LanewiseError('invalid-argument', message);
}

function checkNames(options: unknown): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw invalid(`openDevice takes options such as { backend: 'cpu' }, but got ${describeFound(options)}.`);
  }
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(OPTIONS, name));
  if (unknown !== undefined) {
    throw invalid(
      `openDevice has no option ${describeFound(unknown)}. Its options are ${Object.keys(OPTIONS).join(', ')}.`,
    );
  }
}

function optionsFor(reader: 'cpu' | 'device', options: OpenOptions): OpenOptions {
  return Object.fromEntries(
    Object.entries(options).filter(
      ([name, value]) => OPTIONS[name as keyof OpenOptions] === reader && value !== undefined,
    ),
  );
}

function refuseCpuOptions(options: OpenOptions, chosen: string): void {
  const [name] = Object.keys(optionsFor('cpu', options));
  if (name)
    throw invalid(`The option ${name} is for backend: 'cpu', and ${chosen} was asked for. Leave it out.`);
}

function checkOnlyDevice(name: BackendName, { index = 0 }: OpenOptions): void {
  if (!Number.isInteger(index) || index < 0) {
    throw invalid(`The option index must be an integer from 0, but is ${describeFound(index)}.`);
  }
  if (index > 0) {
    throw new LanewiseError(
      'backend-unavailable',
      `The backend '${name}' has one device, and index ${index} was asked for. Use index 0.`,
    );
  }
}

export function startBackend(name: BackendName, options: OpenOptions): Backend | Promise<Backend> {
  switch (name) {
    case 'cpu':
      checkOnlyDevice(name, options);
      return cpuBackend(optionsFor('cpu', options));
    case 'dummy':
      checkOnlyDevice(name, options);
      refuseCpuOptions(options, "'dummy'");
      return new DummyBackend();
    case 'webgpu':
    case 'cuda':
      throw new LanewiseError(
        'backend-unavailable',
        `This version of Lanewise has no backend '${name}'. Use backend: 'cpu'.`,
      );
    default:
      throw invalid(
        `The option backend must be 'cpu', 'webgpu', 'cuda', 'dummy' or a Backend object, but is ${describeFound(name satisfies never)}.`,
      );
  }
}

/** Opens the best device here, or the one that the options name. */
export async function openDevice(options: OpenOptions = {}): Promise<Device> {
  checkNames(options);
  const { backend: choice = 'cpu' } = options;
  if (typeof choice === 'object' && choice !== null) {
    refuseCpuOptions(options, 'a Backend object');
    if (options.index) throw invalid('A Backend object is one device, so it takes no index. Leave it out.');
    return createDevice(choice, optionsFor('device', options));
  }

  const backend = await startBackend(choice, options);
  try {
    return createDevice(backend, optionsFor('device', options));
  } catch (error) {
    await backend.dispose();
    throw error;
  }
}
