import { constant, int, valueKey, type Value } from '@lanewise/core/compiler';
import { expect, test } from 'vitest';
import { OperationNumbers } from './operation-numbers.js';

/** Many of these have one hash. */
const VALUES: readonly Value[] = [
  ...[0, 1].map((id): Value => ({ kind: 'variable', id, type: 'f64' })),
  ...[0, 1, 2 ** 30, 2 ** 30 + 1].map(int),
  ...[0, -0, NaN, 1, 1 + 2 ** -40, 1e-300].map((value) => constant('f64', value)),
];

test('two operations have one number exactly when they read the same as text', () => {
  const numbers = new OperationNumbers();
  const byText = new Map<string, number>();
  const lists = VALUES.flatMap((a) => [
    [a],
    ...VALUES.flatMap((b) => [
      [a, b],
      [a, b, VALUES[0]!],
      [a, VALUES[0]!, b],
    ]),
  ]);
  for (const operands of lists) {
    for (const [name, form] of [
      ['add', 'f32'],
      ['add', 'f64'],
      ['sub', 'f64'],
    ] as const) {
      const commutes = name === 'add' && operands.length > 1;
      const keys = operands.map(valueKey);
      const text = [name, form, commutes ? [keys.slice(0, 2).toSorted(), keys[2]] : keys].join();
      // Constants are equal by their values.
      const args = operands.map((one) => (one.kind === 'constant' ? { ...one } : one));
      const number = numbers.of(name, form, args, commutes);
      expect(number).toBe(byText.get(text) ?? number);
      byText.set(text, number);
    }
  }
  expect(new Set(byText.values()).size).toBe(byText.size);
});
