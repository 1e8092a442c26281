import { constant } from '@lanewise/core/compiler';
import { expect, test } from 'vitest';
import { valueText } from './expressions.js';

test('a constant NaN has one spelling, whatever its sign on the host', () => {
  const negative = new Float64Array(Uint32Array.of(0, 0xfff80000).buffer)[0]!;
  for (const value of [NaN, negative])
    expect(valueText(constant('f32', value))).toBe(`bitcast<f32>(${0x7fc00000}i | zero)`);
});
