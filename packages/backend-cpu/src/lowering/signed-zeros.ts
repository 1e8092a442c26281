import { someStatement, type Value } from '@lanewise/core/compiler';
import type { Steps } from '@lanewise/core/stepwise';
import type { VectorProgram, VectorStatement } from './program.js';
import { flowOf, type Source } from './value-flow.js';

/** These give the same for 0 and -0. */
const BLIND: ReadonlySet<string> = new Set(['eq', 'ne', 'lt', 'le', 'abs', 'toInt']);
/** These give the same but for the sign of a zero. */
const PASSING: ReadonlySet<string> = new Set([
  'min',
  'max',
  'select',
  'neg',
  'add',
  'sub',
  'mul',
  'fma',
  'floor',
  'ceil',
  'trunc',
  'nearest',
]);

function isFloatExtreme(one: VectorStatement): boolean {
  return one.kind === 'op' && (one.op === 'min' || one.op === 'max') && one.result.type !== 'i32';
}

/** The extremes of floats for which it can show whether a zero is 0 or -0. Any others take fewer instructions. */
export function* signsThatShow(program: VectorProgram): Steps<Set<Value>> {
  const shown = new Set<Value>();
  if (!someStatement(program.body, isFloatExtreme)) return shown;
  const { sources, sourceOf } = yield* flowOf(program);
  const passes = ({ instruction }: Source): boolean =>
    !instruction || (instruction.kind === 'op' && PASSING.has(instruction.op));
  for (const source of sources) {
    const { instruction, args } = source;
    if (passes(source) || (instruction?.kind === 'op' && BLIND.has(instruction.op))) continue;
    for (const arg of args) if (arg.type === 'f32' || arg.type === 'f64') shown.add(arg);
  }
  for (const value of shown) {
    const source = sourceOf.get(value);
    if (source && passes(source)) for (const arg of source.args) shown.add(arg);
  }
  return shown;
}
