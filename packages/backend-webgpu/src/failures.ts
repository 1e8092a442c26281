/** WebGPU reports most failures late and to the side. These turn them into our errors. */
import { LanewiseError, type ErrorCode } from '@lanewise/core';

/** An invalid object fails all that uses it, so running out of memory comes first: it is then the cause. */
const SCOPES: readonly (readonly [GPUErrorFilter, ErrorCode, string])[] = [
  ['out-of-memory', 'out-of-memory', 'ran out of memory'],
  ['internal', 'internal', 'failed'],
  ['validation', 'internal', 'found a mistake'],
];

export function reasonOf(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message;
  return (typeof message === 'string' ? message : String(error)).trim().replace(/\.$/, '');
}

/**
 * Runs `work`, and gives the error that the device raises for it. Scopes are one stack for each device, so
 * `work` must not wait for anything. `activity` completes "while ...".
 */
export function watch(
  device: GPUDevice,
  activity: string,
  work: () => void,
): Promise<LanewiseError | undefined> {
  for (const [filter] of SCOPES.toReversed()) device.pushErrorScope(filter);
  let thrown: LanewiseError | undefined;
  try {
    work();
  } catch (cause) {
    thrown = new LanewiseError('internal', `WebGPU failed while ${activity}: ${reasonOf(cause)}.`, { cause });
  }
  // Some implementations reject once the device is lost, which has a report of its own.
  const popped = SCOPES.map(() => device.popErrorScope().catch(() => null));
  return Promise.all(popped).then((errors) => {
    const index = errors.findIndex(Boolean);
    if (index < 0) return thrown;
    const [, code, verb] = SCOPES[index]!;
    return new LanewiseError(code, `WebGPU ${verb} while ${activity}: ${reasonOf(errors[index])}.`);
  });
}

export function lostError(reason: string): LanewiseError {
  return new LanewiseError('device-lost', `The WebGPU device was lost: ${reason}. Open another device.`);
}

export interface Loss {
  error?: LanewiseError;
}

/** `device.lost` keeps its listeners until the device is destroyed, so this one holds nothing but its result. */
export function watchLoss(device: GPUDevice): Loss {
  const loss: Loss = {};
  void device.lost.then(({ reason, message }) => (loss.error ??= lostError(reasonOf(message) || reason)));
  return loss;
}
