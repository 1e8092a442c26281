import { expect, test } from 'vitest';
import { seeded } from '../../test/random-ir.js';
import { evaluate } from '../ir/evaluate.js';
import type { Value } from '../ir/nodes.js';
import { OPS, type OpName } from '../ir/ops.js';
import { constant } from '../ir/values.js';
import { operationRange, type Range } from './ranges.js';

const EDGES = [
  -(2 ** 31),
  1 - 2 ** 31,
  -65536,
  -33,
  -2,
  -1,
  0,
  1,
  2,
  3,
  7,
  31,
  32,
  255,
  46341,
  2 ** 30,
  2 ** 31 - 2,
  2 ** 31 - 1,
];

test('a result lies in the range worked out from any ranges of its operands', () => {
  const random = seeded(1);
  const edge = () => EDGES[Math.floor(random() * EDGES.length)]!;
  const wrong = [];
  for (const op of Object.keys(OPS) as OpName[]) {
    const form = OPS[op].signatures.find(([args, result]) => result === 'i32' && args[0] === 'i32');
    for (let trial = 0; form && trial < 3000; trial++) {
      const ranges = new Map<Value, Range>();
      for (const type of form[0]) {
        const [low, value, high] = [edge(), edge(), edge()].toSorted((a, b) => a - b);
        ranges.set(constant(type, value!), { low: low!, high: high! });
      }
      const { low, high } = operationRange(op, [...ranges.keys()], (value) => ranges.get(value)!);
      const { value } = evaluate(op, [...ranges.keys()], 'i32')!;
      if (!(low <= value && value <= high)) wrong.push([op, ...ranges]);
    }
  }
  expect(wrong.slice(0, 3)).toEqual([]);
});
