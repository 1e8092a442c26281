import { describe, test } from 'vitest';
import type { Part } from './parts.js';

/** Defines a suite that needs a real part. Without it there is one skipped test that says why, which fails CI. */
export function describeWith<Found>(
  part: Part<Found>,
  name: string,
  define: (found: Found) => void | Promise<void>,
): void {
  if (part.missing === undefined) describe(name, () => define(part.found));
  else test.skip(`${name}: ${part.missing}`, () => {});
}
