import { FALSE, int, INT_MAX, INT_MIN, type OpName, type Value } from '@lanewise/core/compiler';
import type { Emitter } from './emitter.js';
import type { Frame } from './frame.js';
import { lanesOf } from './program.js';
import { layoutOf, type Shape } from './shapes.js';

const IDLE = { min: int(INT_MAX), max: int(INT_MIN), or: FALSE } as const;

export type Combiner = keyof typeof IDLE;

/** All the lanes of a vector, joined by an operation whose order does not matter. */
export function foldLanes(emitter: Emitter, op: OpName, vector: Value): Value {
  if (vector.type === 'bool') return emitter.across(op === 'or' ? 'any' : 'all', vector);
  const lanes = lanesOf(vector);
  let folded = vector;
  for (let gap = lanes / 2; gap >= 1; gap /= 2)
    folded = emitter.op(
      op,
      folded,
      emitter.permute([folded], lanes, (lane) => lane ^ gap),
    );
  return emitter.across('first', folded);
}

/** One scalar for the active lanes: the least or the greatest of their integers, or whether any of their bools holds. */
export function combineLanes(frame: Frame, op: Combiner, shape: Shape): Shape {
  const { emitter, mask } = frame;
  if (layoutOf(shape) === 0) return shape;
  return foldLanes(emitter, op, emitter.op('select', mask, frame.valueOf(shape), IDLE[op]));
}
