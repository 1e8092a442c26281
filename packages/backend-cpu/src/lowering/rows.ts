/**
 * Runs a stretch of threads that do not cooperate. Its interior, where the fast version's assumptions hold, is found
 * once, and its vectors may start at any thread. Only the edges take the general version.
 */
import {
  int,
  INT_MAX,
  isConstant,
  linearOf,
  range,
  TRUE,
  type Statement,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { toSteps, type Steps } from '@lanewise/core/stepwise';
import type { Stretch } from './active-range.js';
import { estimateCycles } from './cost.js';
import { sizeOf } from './expectations.js';
import { Frame, type KernelContext } from './frame.js';
import { Interior, type Solution } from './interior.js';
import type { VectorBlock } from './program.js';
import type { Region } from './regions.js';
import { affine } from './shapes.js';
import { Speculation } from './speculation.js';
import { lowerVector } from './threads.js';
import type { Tiling } from './tiling.js';
import { trim } from './trimming.js';

/** In statements. A longer kernel is not worth compiling a third time. */
const MAX_SIZE_FOR_SCALAR_EDGES = 400;

/** The kernel in some form, and what is known of that. */
export interface Version {
  readonly context: KernelContext;
  readonly body: readonly Statement[];
  readonly lanes: number;
}

export interface Row {
  readonly tiling: Tiling;
  readonly region: Region;
  readonly general: Version;
  readonly fast: Version;
  /** The row's place on the two other axes. */
  readonly place: readonly Value[];
}

/** Gives the counter of the loop over the interior. */
export function* lowerRow(row: Row, whole: Stretch): Steps<Variable> {
  const { general, tiling } = row;
  const { emitter } = general.context;
  const [begin, end] = trim(
    frameAt(row, { ...general, lanes: 1 }, int(0)),
    [tiling.axes[0]],
    general.body,
    whole,
  );
  const counter = newCounter(row.fast);

  // `earliest` is past `start` after a vector has failed a test that could not be made in advance.
  yield* emitter.loop([begin, begin], function* ({ params, exit }) {
    const [start, earliest] = params as [Variable, Variable];
    emitter.brief.add(start);
    exit(emitter.op('le', end, start));
    emitter.narrow(start, range(0, INT_MAX - 1));
    const { exists, edgeEnd, run } = yield* findInterior(row, counter, start, [begin, end], earliest);
    if (!tiling.isDraft) yield* lowerEdge(row, [start, edgeEnd]);
    return yield* toSteps(emitter.branch(exists, run, () => [edgeEnd, edgeEnd]));
  });
  return counter;
}

/** For the first thread of each vector of an interior. What is older does not depend on it. */
export function newCounter({ context: { emitter, coordinates }, lanes }: Version): Variable {
  const counter = emitter.variable('i32');
  emitter.narrow(counter, range(0, INT_MAX - lanes));
  coordinates.add(counter);
  return counter;
}

/** Writes the search for the next interior after `start`. `run` writes the loop over it, as `lowerInterior` does. */
export function* findInterior(
  row: Row,
  counter: Variable,
  start: Value,
  within: Stretch,
  earliest: Value,
): Steps<Solution & { run: () => Steps<Value[]> }> {
  const { context, body, lanes } = row.fast;
  const { emitter } = context;
  const interior = new Interior(emitter, counter, start, lanes);
  const speculation = new Speculation(emitter, interior);
  const fast = yield* emitter.block(() =>
    lowerVector(frameAt(row, row.fast, counter, speculation), row.region, TRUE, body),
  );
  const found = interior.find(speculation, within, earliest);
  const runFast = (): Steps<Value> => speculation.emitGuarded(fast.statements);
  return { ...found, run: () => lowerInterior(row.fast, counter, [found.first, found.last], runFast) };
}

function frameAt(row: Row, { context, lanes }: Version, thread: Value, speculation?: Speculation): Frame {
  const globalId = row.place.map((value) => affine(linearOf(value)));
  globalId[row.tiling.axes[0]] = affine(linearOf(thread), lanes > 1 ? 1 : 0);
  return new Frame(context, lanes, { globalId, slot: int(0), isAdrift: true }, speculation);
}

/** Runs the vectors that start from `first` to `last`. Gives the next pass's `start` and `earliest`. */
function* lowerInterior(
  { context: { emitter, memory }, lanes }: Version,
  counter: Variable,
  [first, last]: readonly [Value, Value],
  runFast: () => Steps<Value>,
): Steps<Value[]> {
  const body = yield* emitter.block(function* () {
    const ran = yield* runFast();
    const next = emitter.op('add', counter, int(lanes));
    if (!isConstant(ran, 1))
      emitter.emit({ kind: 'break', condition: emitter.op('not', ran), values: [counter, next] });
    // Where threads may run twice, the last vector overlaps the one before, and needs no mask.
    const overlaps = memory.isRepeatable && lanes > 1;
    const condition = overlaps ? emitter.op('le', last, counter) : emitter.op('lt', last, next);
    emitter.emit({ kind: 'break', condition, values: [next, next] });
    return [overlaps ? emitter.op('min', next, last) : next];
  }, emitter.newScope('loop'));
  const results = [emitter.variable('i32'), emitter.variable('i32')];
  emitter.emit({ kind: 'loop', params: [counter], inits: [first], body, results });
  return results;
}

/** Takes masked vectors, or else one thread at a time where so few are left that this costs less. */
function* lowerEdge(row: Row, [begin, end]: Stretch): Steps {
  const { general, region } = row;
  const { context, body } = general;
  const { emitter } = context;
  yield* emitter.loop([begin], function* ({ params, exit }) {
    const thread = params[0]!;
    // So that the interior gets the registers.
    exit(emitter.likely(emitter.op('le', end, thread)));
    emitter.narrow(thread, range(0, INT_MAX - 1));
    const left = emitter.op('sub', end, thread);
    const version = (lanes: number): Steps<VectorBlock> =>
      emitter.block(function* () {
        const exists = lanes === 1 ? TRUE : emitter.op('lt', emitter.ramp(1, lanes), left);
        yield* lowerVector(frameAt(row, { ...general, lanes }, thread), region, exists, body);
        return [emitter.op('add', thread, lanes === 1 ? int(1) : emitter.op('min', left, int(lanes)))];
      });
    const masked = yield* version(general.lanes);
    const mayGoAlone = general.lanes > 1 && sizeOf({ statements: body }) <= MAX_SIZE_FOR_SCALAR_EDGES;
    const alone = mayGoAlone ? yield* version(1) : masked;
    const cyclesOf = ({ statements }: VectorBlock): Steps<number> =>
      estimateCycles(statements, { width: context.width, passes: emitter.passes });
    const fewest = Math.floor((yield* cyclesOf(masked)) / (yield* cyclesOf(alone)));
    if (!(fewest >= 2)) {
      for (const statement of masked.statements) emitter.emit(statement);
      return masked.yields;
    }
    const results = [emitter.variable('i32')];
    const condition = emitter.op('le', left, int(Math.min(fewest, general.lanes - 1)));
    emitter.emit({ kind: 'if', condition, whenTrue: alone, whenFalse: masked, results });
    return results;
  });
}
