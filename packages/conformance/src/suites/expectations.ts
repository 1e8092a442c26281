import type { ErrorCode } from '@lanewise/core';
import type { DeviceBuffer } from '@lanewise/runtime';
import { expect } from 'vitest';

export async function contentsOf(buffer: DeviceBuffer): Promise<number[]> {
  return [...(await buffer.read())];
}

/** Matches a `LanewiseError` with this code, whose message holds `text`. */
export function failure(code: ErrorCode, text = ''): Error {
  const message: unknown = expect.stringContaining(text);
  return expect.objectContaining({ name: 'LanewiseError', code, message }) as Error;
}
