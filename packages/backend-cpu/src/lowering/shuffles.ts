/** A subgroup is one vector, so a shuffle moves values between its lanes. */
import { normalize, OPS, someStatement, type KernelIR, type Value } from '@lanewise/core/compiler';
import { SUBGROUP_SIZE } from '../subgroup-size.js';
import type { Emitter } from './emitter.js';
import type { Frame } from './frame.js';
import { lanesOf } from './program.js';
import type { Shape } from './shapes.js';

/** A lane's number is a few operations away from the thread's own. */
const MAX_PATTERN_DEPTH = 6;

/** Otherwise a subgroup spans rows, and its shuffles must go through shared memory. */
export function canShuffleInVectors({ workgroup }: KernelIR): boolean {
  return workgroup[0] % SUBGROUP_SIZE === 0;
}

export function hasShuffles({ body }: KernelIR): boolean {
  return someStatement(body.statements, ({ kind }) => kind === 'subgroup');
}

export function lowerShuffle(frame: Frame, shape: Shape, source: Shape): Shape {
  const { emitter, lanes } = frame;
  const value = frame.valueOf(shape);
  const lane = frame.valueOf(source);
  if (lanesOf(value) === 1) return value;
  const pattern = lanesOf(lane) > 1 ? fixedLanes(emitter, lane, lanes, MAX_PATTERN_DEPTH) : undefined;
  if (pattern) return emitter.permute([value], lanes, (index) => pattern[index]!);
  const result = emitter.variable(value.type, lanesOf(lane));
  emitter.emit({ kind: 'lookup', args: [value, lane], result });
  return result;
}

/** What each lane holds, if that is known at compile time. */
function fixedLanes(emitter: Emitter, value: Value, lanes: number, depth: number): number[] | undefined {
  const each = (lane: (index: number) => number): number[] =>
    Array.from({ length: lanes }, (_, index) => lane(index));
  if (value.kind === 'constant') return each(() => value.value);
  const recipe = depth > 0 ? emitter.recipes.get(value) : undefined;
  if (recipe?.kind === 'ramp') return each((lane) => lane * recipe.stride);
  if (recipe?.kind !== 'op') return undefined;
  const args = recipe.args.map((arg) => fixedLanes(emitter, arg, lanes, depth - 1));
  if (args.includes(undefined)) return undefined;
  const [a, b = a, c = a] = args;
  return each((lane) =>
    normalize(value.type, OPS[recipe.op].evaluate(recipe.args[0]!.type, a![lane]!, b![lane]!, c![lane]!)),
  );
}
