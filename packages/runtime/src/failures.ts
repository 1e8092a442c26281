import { LanewiseError, type ErrorCode } from '@lanewise/core';
import { describeFound } from '@lanewise/core/compiler';

export { checkOptions } from '@lanewise/core/compiler';

export function invalid(message: string): LanewiseError {
  return new LanewiseError('invalid-argument', message);
}

/** `role` names the value, and starts a sentence. */
export function mustBe(role: string, expected: string, found: unknown): LanewiseError {
  return invalid(`${role} must be ${expected}, but is ${describeFound(found)}.`);
}

/** For words that cost nothing to make, or a call that is rare. Elsewhere, throw `mustBe`. */
export function demand(holds: boolean, role: string, expected: string, found: unknown): asserts holds {
  if (!holds) throw mustBe(role, expected, found);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A backend may throw anything, and users get only our errors. */
export function asLanewiseError(error: unknown, code: ErrorCode, what: string): LanewiseError {
  if (error instanceof LanewiseError) return error;
  return new LanewiseError(code, `${what}: ${reasonOf(error)}`, { cause: error });
}

export function callBackend<Result>(what: string, call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw asLanewiseError(error, 'internal', `The backend failed to ${what}`);
  }
}

/** A promise from an addon or another realm need not be an instance of this realm's `Promise`. */
export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | null | undefined)?.then === 'function';
}

export function formatBytes(bytes: number): string {
  const units = ['KiB', 'MiB', 'GiB', 'TiB', 'PiB'];
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), units.length);
  return power < 1
    ? `${bytes} bytes`
    : `${bytes} bytes (${(bytes / 1024 ** power).toFixed(1)} ${units[power - 1]})`;
}
