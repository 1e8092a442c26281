import { remember } from '#tuning-store';
import { describeFound } from '@lanewise/core/compiler';
import { checkOptions, invalid, mustBe } from '../failures.js';
import type { Device, Queue } from '../queue.js';
import { fastest } from './race.js';

export interface TuningRequest {
  /** Names the problem, with all that the winner depends on besides the device and the candidates' names. */
  readonly key: string;
  /** Each enqueues the same work in its own way, and is called many times. */
  readonly candidates: Readonly<Record<string, (queue: Queue) => void>>;
  /** The answer when nothing is timed, or when no other is clearly faster. */
  readonly preferred: string;
}

export interface TuningOptions {
  /** False times nothing and reads no cache. The default is true, unless `LANEWISE_AUTOTUNE` is `0`. */
  readonly enabled?: boolean | undefined;
}

interface DeviceTuning {
  readonly choices: Map<string, string>;
  /** Requests take turns, since each would disturb the others' times. It never rejects. */
  last: Promise<unknown>;
}

const tunings = new WeakMap<Device, DeviceTuning>();

function isEnabledByDefault(): boolean {
  return typeof process === 'undefined' || process.env['LANEWISE_AUTOTUNE'] !== '0';
}

function checkRequest(request: TuningRequest): void {
  checkOptions('A tuning request', request, ['key', 'candidates', 'preferred']);
  const { key, candidates, preferred } = request;
  if (typeof key !== 'string') throw mustBe("A tuning request's key", 'a string', key);
  const entries = Object.entries(Object(candidates) as object);
  if (entries.some(([, candidate]) => typeof candidate !== 'function'))
    throw invalid(`Each candidate of ${JSON.stringify(key)} must be a function of a queue.`);
  if (!entries.some(([name]) => name === preferred))
    throw invalid(
      `The preferred candidate of ${JSON.stringify(key)} is ${describeFound(preferred)}, which is not among its candidates.`,
    );
}

/** What `autotune` has chosen for this key on this device, in this process. It never waits or reads a file. */
export function tunedChoice(device: Device, key: string): string | undefined {
  return tunings.get(device)?.choices.get(key);
}

/** Gives the name of the fastest candidate: from memory, from the disk cache in Node, or else by timing them. */
export async function autotune(
  device: Device,
  request: TuningRequest,
  options: TuningOptions = {},
): Promise<string> {
  if (typeof (device as Partial<Device> | undefined)?.createStream !== 'function')
    throw invalid(`autotune takes a device first, but got ${describeFound(device)}.`);
  checkRequest(request);
  checkOptions('Tuning', options, ['enabled']);
  const { key, candidates, preferred } = request;
  const names = Object.keys(candidates);
  const { backend, engine, name, computeUnits, vectorWidths, dryRun } = device.info;
  if (!(options.enabled ?? isEnabledByDefault()) || dryRun || names.length === 1) return preferred;

  const tuning = tunings.get(device) ?? { choices: new Map<string, string>(), last: Promise.resolve() };
  tunings.set(device, tuning);
  const choosing = tuning.last.then(async () => {
    const known = tuning.choices.get(key);
    if (known !== undefined && names.includes(known)) return known;
    const hardware = JSON.stringify([backend, engine, name, computeUnits, vectorWidths]);
    const choice = await remember([hardware, key], names, () => fastest(device, candidates, preferred));
    tuning.choices.set(key, choice);
    return choice;
  });
  tuning.last = choosing.catch(() => {});
  return choosing;
}
