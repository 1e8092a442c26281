import { expect, test } from 'vitest';
import { seeded } from '../../../test/random-ir.js';
import type { Operation, ScalarType, Variable } from '../../ir/nodes.js';
import { OPS, type OpName } from '../../ir/ops.js';
import { normalize } from '../../ir/values.js';
import { operandBounds, refine } from './conditions.js';
import { constantRange, FRACTION, NAN, NEGATIVE_ZERO, union, ZERO, type Range } from './range.js';
import { operationRange } from './transfers.js';

const INTEGERS = [0, 1, 2, 3, 7, 31, 32, 33, 255, 46341, 65536, 2 ** 30, 2 ** 31 - 2, 2 ** 31 - 1, 2 ** 31];
const FLOATS = [...INTEGERS, 0.25, 0.5, 2.5, 1e-300, 2 ** 32, 2 ** 53, 1e300, Infinity, NaN];

const random = seeded(1);

/** A number, and a range that holds it and up to two others. */
function sample(type: ScalarType): [number, Range] {
  const edges = type === 'i32' ? INTEGERS : FLOATS;
  const pick = () => normalize(type, edges[Math.floor(random() * edges.length)]! * (random() < 0.4 ? -1 : 1));
  const values = Array.from({ length: 1 + Math.floor(random() * 3) }, pick);
  return [values[0]!, values.map((value) => constantRange({ value })).reduce(union)];
}

function holds({ low, high, may }: Range, value: number): boolean {
  if (Number.isNaN(value)) return (may & NAN) !== 0;
  const needs =
    (value === 0 ? ZERO : 0) |
    (Object.is(value, -0) ? NEGATIVE_ZERO : 0) |
    (Math.trunc(value) === value ? 0 : FRACTION);
  return low <= value && value <= high && (may & needs) === needs;
}

function* trials(accepts: (result: ScalarType) => boolean) {
  for (const op of Object.keys(OPS) as OpName[]) {
    for (const [types, type] of OPS[op].signatures.filter(([, result]) => accepts(result))) {
      for (let trial = 0; trial < 2000; trial++) {
        const samples = types.map(sample);
        const args = types.map((arg, id): Variable => ({ kind: 'variable', id, type: arg }));
        if (types[0] === types[1] && trial % 8 === 0) [samples[1], args[1]] = [samples[0]!, args[0]!];
        const values = samples.map(([value]) => value);
        const result = normalize(
          type,
          OPS[op].evaluate(types[0]!, values[0]!, values[1] ?? 0, values[2] ?? 0),
        );
        yield { op, args, type, values, ranges: samples.map(([, range]) => range), result };
      }
    }
  }
}

test('a result lies in the range worked out from any ranges of its operands', () => {
  const wrong = [...trials((type) => type !== 'bool')].filter(
    (trial) => !holds(operationRange(trial, trial.type, trial.ranges), trial.result),
  );
  expect(wrong.slice(0, 3)).toEqual([]);
});

test('the operands of a comparison lie in the ranges that its answer leaves', () => {
  const wrong = [...trials((type) => type === 'bool')].filter(
    ({ op, args, values, ranges: [a, b = a], result }) => {
      if (args[0]!.type === 'bool' || (op === 'isSmall' && b!.low <= 0)) return false;
      const refined = refine({ test: { op, args }, truth: result === 1 }, a!, b!);
      return values.some((value, index) => !holds(refined[index]!, value));
    },
  );
  expect(wrong.slice(0, 3)).toEqual([]);
});

test('an operand lies in the range that bounds on the result leave it', () => {
  const wrong = [...trials((type) => type === 'f64')].filter(({ op, args, values, ranges, result }) => {
    const known = union(constantRange({ value: result }), sample('f64')[1]);
    const operation = { op, args, result: { type: 'f64' } } as unknown as Operation;
    return values.some((value, index) => {
      const bounds = operandBounds(operation, index, known, ranges);
      return bounds && !holds(bounds, value);
    });
  });
  expect(wrong.slice(0, 3)).toEqual([]);
});
