/** Tells a condition that may be what keeps the accesses under it in bounds from one that is about something else. */
import { blocksOf, type If, type Leaf, type Operation, type Value } from '@lanewise/core/compiler';
import type { Frame } from './frame.js';
import { layoutOf } from './shapes.js';

/** Larger conditions and sums are taken to shield. */
const MAX_PARTS = 32;
const MAX_PERIOD = 4;

/** The values that `root` is computed from, as far as `follows` goes. Gives nothing if there are too many. */
function sources({ context }: Frame, root: Value, follows: (value: Value) => boolean): Value[] | undefined {
  let parts = 0;
  const found = context.definitions.ancestry([root], (value) => follows(value) && ++parts <= MAX_PARTS);
  return parts > MAX_PARTS ? undefined : [...found];
}

/** As the colour of a cell is, on a chessboard. */
function isPhase({ context }: Frame, value: Value): boolean {
  const { op, args: [, period] = [] } = context.definitions.operationOf(value) ?? {};
  return (
    (op === 'and' || op === 'rem' || op === 'remU') &&
    period!.kind === 'constant' &&
    period!.value >>> 0 <= MAX_PERIOD
  );
}

function comparisonShields(frame: Frame, { args, result }: Operation): boolean {
  const { definitions } = frame.context;
  const shape = frame.findShape(result);
  if (args[0]!.type !== 'i32' || shape?.kind === 'constant') return false;
  if (!frame.position.group && args.some((arg) => isPhase(frame, arg))) return false;
  const leaves = sources(
    frame,
    result,
    (value) => value.type !== 'f32' && definitions.of(value)?.kind === 'op',
  );
  const kinds = new Set(
    leaves?.map((value) => (value.type === 'f32' ? 'load' : definitions.of(value)?.kind)),
  );
  if (!leaves || kinds.has('length')) return true;
  if (!kinds.has('builtin')) return !kinds.has('load');
  // A test of the row fails in few rows, and those can take the general version.
  return kinds.has('loop') || frame.position.group !== undefined || !shape || layoutOf(shape) !== 0;
}

/** Tests of data, such as `if (mask[i])`, do not shield. */
export function mayShield(frame: Frame, branch: If<Leaf>): boolean {
  const { definitions } = frame.context;
  const { condition } = branch;
  // Nor does a loop's own first test, made in front of it.
  const { op, args = [] } = definitions.operationOf(condition) ?? {};
  const isFixed = (value: Value): boolean =>
    value.kind === 'constant' || definitions.of(value)?.kind === 'scalar';
  const hasLoop = blocksOf(branch).some(({ statements }) => statements.some(({ kind }) => kind === 'loop'));
  if ((op === 'lt' || op === 'le') && args.every(isFixed) && hasLoop) return false;
  const pending = [condition];
  for (const value of pending) {
    const definition = definitions.of(value);
    if (pending.length > MAX_PARTS || definition?.kind === 'loop') return true;
    if (definition?.kind === 'if') pending.push(definition.condition, ...definitions.incoming(value)!);
    if (definition?.kind !== 'op') continue;
    if (definition.args[0]!.type === 'bool') pending.push(...definition.args);
    else if (comparisonShields(frame, definition)) return true;
  }
  return false;
}
