import { LanewiseError } from '@lanewise/core';
import { byElement, describeFound } from '@lanewise/core/compiler';
import type { DeviceInfo } from '@lanewise/runtime';

type Tables = 'limits' | 'features' | 'types';

export interface DummyOptions {
  /** Replaces parts of `device.info`, to pose as another device. Another device's whole `info` will do. */
  readonly info?:
    | (Partial<Omit<DeviceInfo, Tables>> & { readonly [Name in Tables]?: Partial<DeviceInfo[Name]> })
    | undefined;
}

/** A large GPU that does not exist. */
const DEFAULT_INFO: DeviceInfo = {
  backend: 'dummy',
  engine: 'dummy',
  name: 'Dummy device',
  limits: {
    memoryBytes: 2 ** 40,
    maxBufferBytes: 2 ** 50,
    maxBuffers: 256,
    maxGroupThreads: 1024,
    maxGroupSize: [1024, 1024, 1024],
    maxGroupCount: [2 ** 31 - 1, 65535, 65535],
    maxSharedBytes: 2 ** 18,
    maxLocalBytes: 2 ** 19,
  },
  features: { f64: true, subgroups: true, timestamps: true },
  computeUnits: 128,
  peakFlops: 1e14,
  vectorWidths: [1, 2, 4],
  vectorLanes: 0,
  subgroupSize: 32,
  matrixUnits: [{ input: 'f16', output: 'f32', m: 16, n: 16, k: 16 }],
  types: byElement(() => 'native'),
  looseFloats: false,
  dryRun: true,
  notes: ['This device holds no data: kernels do nothing, and reads give zeros.'],
};

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Lays `given` over `standard`, whose shape it must have. */
function overlay(path: string, standard: unknown, given: unknown): unknown {
  if (given === undefined) return standard;
  if (isTable(standard) && isTable(given)) {
    const unknown = Object.keys(given).find((name) => !Object.hasOwn(standard, name));
    if (unknown !== undefined) {
      throw new LanewiseError(
        'invalid-argument',
        `${path} has no field "${unknown}". It has ${Object.keys(standard).join(', ')}.`,
      );
    }
    return Object.fromEntries(
      Object.entries(standard).map(([name, value]) => [name, overlay(`${path}.${name}`, value, given[name])]),
    );
  }
  const alike = Array.isArray(standard)
    ? Array.isArray(given)
    : !isTable(standard) && typeof given === typeof standard;
  if (alike && (typeof given !== 'number' || given >= 0)) return given;
  throw new LanewiseError(
    'invalid-argument',
    `${path} must be like its default, ${describeFound(standard)}, but is ${describeFound(given)}.`,
  );
}

export function infoFor(options: DummyOptions): DeviceInfo {
  return (overlay('options', { info: DEFAULT_INFO }, options) as { info: DeviceInfo }).info;
}
