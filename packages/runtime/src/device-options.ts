import { describeFound } from '@lanewise/core/compiler';
import type { Backend } from './backend.js';
import { checkOptions, invalid, mustBe } from './failures.js';
import { environmentLogger, neverThrowing, type Logger } from './logger.js';

export interface DeviceOptions {
  /** The most bytes that the pools may reserve. The default is all of the device's memory. */
  readonly memoryLimit?: number | undefined;
  /** How many streams can run at once. The default, and the most, is what the backend offers. */
  readonly maxStreams?: number | undefined;
  /** The most commands that a backend gets in one batch. The default is 1,024. */
  readonly maxBatch?: number | undefined;
  /** With this many commands pending, a call that adds more throws. The default is 1,048,576. */
  readonly maxQueued?: number | undefined;
  /** Whether streams that share a queue take turns, which is the default, or go one after another. */
  readonly scheduling?: 'interleaved' | 'sequential' | undefined;
  /**
   * The milliseconds for which `dispose` waits while work runs and none of it ends. A backend that can stop
   * its work then does so, and the work fails with `disposed`. The default is to wait for as long as it takes.
   */
  readonly disposeTimeout?: number | undefined;
  /** The default prints what `LANEWISE_LOG` asks for. */
  readonly log?: Logger | undefined;
}

export type DeviceSettings = { readonly [Name in keyof DeviceOptions]-?: NonNullable<DeviceOptions[Name]> };

const BACKEND_METHODS = ['allocate', 'free', 'compile', 'release', 'submit', 'dispose'] as const;

function positive(name: string, value: unknown, fallback: number): number {
  if (value === undefined) return fallback;
  if (value === Infinity || (Number.isInteger(value) && (value as number) > 0)) return value as number;
  throw mustBe(name, 'a whole number above 0', value);
}

function checkBackend(backend: Backend): void {
  const missing = BACKEND_METHODS.filter((name) => typeof backend?.[name] !== 'function');
  const lacks = [
    ...missing,
    ...(backend?.info?.limits && backend.info.features && backend.info.types ? [] : ['a complete info']),
    ...(Number.isInteger(backend?.maxStreams) && backend.maxStreams > 0 ? [] : ['a maxStreams above 0']),
  ];
  if (lacks.length > 0) {
    throw invalid(`Expected a Backend, but got ${describeFound(backend)} that lacks ${lacks.join(', ')}.`);
  }
}

export function settingsFor(backend: Backend, options: DeviceOptions): DeviceSettings {
  checkBackend(backend);
  checkOptions('A device', options, [
    'memoryLimit',
    'maxStreams',
    'maxBatch',
    'maxQueued',
    'scheduling',
    'disposeTimeout',
    'log',
  ]);
  const { scheduling = 'interleaved', log = environmentLogger() } = options;
  if (scheduling !== 'interleaved' && scheduling !== 'sequential')
    throw mustBe('scheduling', "'interleaved' or 'sequential'", scheduling);
  if (typeof log !== 'function') throw mustBe('log', 'a function of a topic and a message', log);
  return {
    memoryLimit: Math.min(
      positive('memoryLimit', options.memoryLimit, Infinity),
      backend.info.limits.memoryBytes,
    ),
    maxStreams: Math.min(positive('maxStreams', options.maxStreams, Infinity), backend.maxStreams),
    maxBatch: positive('maxBatch', options.maxBatch, 1024),
    maxQueued: positive('maxQueued', options.maxQueued, 2 ** 20),
    scheduling,
    disposeTimeout: positive('disposeTimeout', options.disposeTimeout, Infinity),
    log: neverThrowing(log),
  };
}
