import type { ErrorCode, NumberType } from '@lanewise/core';
import type { DeviceBuffer, DeviceInfo } from '@lanewise/runtime';
import { expect } from 'vitest';

export async function contentsOf(buffer: DeviceBuffer): Promise<number[]> {
  return Array.from<number | bigint, number>(await buffer.read(), Number);
}

export function lacksType({ types }: DeviceInfo, { name }: NumberType): boolean {
  return (types[name] ?? 'none') === 'none';
}

/** Matches a `LanewiseError` with this code, whose message holds `text`. */
export function failure(code: ErrorCode, text = ''): Error {
  const message: unknown = expect.stringContaining(text);
  return expect.objectContaining({ name: 'LanewiseError', code, message }) as Error;
}
