import { expect, test } from 'vitest';
import { buffer, build, f32, type Builder } from '../../test/ir-builder.js';
import type { Value } from './nodes.js';
import { TRUE } from './values.js';

test.each<[string, (b: Builder) => unknown]>([
  ['add has no form', (b) => b.op('add', 1, f32(1))],
  ['does not work on an input', (b) => b.store(0, 0, f32(1))],
  ['operands of store', (b) => b.store(1, 0, 1)],
  ['no atomic xor on f32', (b) => b.atomic('xor', 1, 0, f32(1))],
  ['directly in a loop', (b) => b.loop([], () => void b.if(TRUE, () => b.break(TRUE)))],
  [
    "block's yields",
    (b) =>
      b.if(
        TRUE,
        () => [1],
        () => [f32(1)],
      ),
  ],
  ['not a value of f32', (b) => b.store(1, 0, { kind: 'constant', type: 'f32', value: 0.1 })],
  [
    'not visible',
    (b) => {
      let inner!: Value;
      b.if(TRUE, () => void (inner = b.id()));
      b.load(0, inner);
    },
  ],
])('refuses: %s', (message, body) => {
  expect(() => build({ arrays: [buffer('x', 'f32', 'input'), buffer('y', 'f32')] }, body)).toThrow(message);
});
