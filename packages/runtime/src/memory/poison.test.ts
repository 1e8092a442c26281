import { LanewiseError } from '@lanewise/core';
import { expect, test } from 'vitest';
import { seeded } from '../../test/mock-backend.js';
import { Poison } from './poison.js';

test('ranges agree with a first cause kept for each byte', () => {
  const random = seeded(4);
  const poison = new Poison();
  const bytes: number[] = Array(40).fill(Infinity);
  const range = () => [random(41), random(41)].sort((a, b) => a - b) as [number, number];
  for (let step = 0; step < 3000; step++) {
    const [start, end] = range();
    const adds = random(2) === 0;
    if (adds) poison.add(start, end, new LanewiseError('internal', String(step)));
    else poison.clear(start, end);
    for (let i = start; i < end; i++) bytes[i] = adds ? Math.min(bytes[i]!, step) : Infinity;
    const asked = range();
    expect(Number(poison.causeWithin(...asked)?.message ?? Infinity)).toBe(
      Math.min(...bytes.slice(...asked)),
    );
  }
});
