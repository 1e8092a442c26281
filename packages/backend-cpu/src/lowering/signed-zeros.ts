import type { Value } from '@lanewise/core/compiler';
import type { Flow, Source } from './value-flow.js';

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

/** The floats for which it can show whether a zero is 0 or -0. A maximum of any others takes fewer instructions. */
export function signsThatShow({ sources, sourceOf }: Flow): Set<Value> {
  const passes = ({ instruction }: Source): boolean =>
    !instruction || (instruction.kind === 'op' && PASSING.has(instruction.op));
  const shown = new Set<Value>();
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
