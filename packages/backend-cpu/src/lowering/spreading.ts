/** Where threads run one at a time, the lanes hold the passes of a loop: whole vectors of them, and then what is left. */
import { int, linearOf, plus, TRUE, type Block, type Loop, type Value } from '@lanewise/core/compiler';
import { toSteps, type Steps } from '@lanewise/core/stepwise';
import { foldLanes } from './combined-lanes.js';
import { ASSUMED_PASSES } from './cost.js';
import type { Emitter } from './emitter.js';
import { Frame } from './frame.js';
import { lanesOf } from './program.js';
import { affine, asAffine, type Shape } from './shapes.js';
import type { Spread } from './spreadable-loops.js';

const LEAST_LANES = 8;

type BlockLowering = (frame: Frame, block: Block) => Steps<Shape[]>;

export function* lowerSpreadLoop(frame: Frame, loop: Loop, spread: Spread, lowerBlock: BlockLowering): Steps {
  const { emitter: e, context } = frame;
  const { test, exit, counter, limit, folds, apart } = spread;
  const lanes = Math.max(context.width, LEAST_LANES);
  const valueOf = (value: Value): Value => frame.valueOf(frame.shapeOf(value));
  const inits = loop.inits.map(valueOf);
  const first = inits[counter]!;
  // A loop that ends has a counter that does not wrap.
  const end = e.op(
    limit.isUnsigned ? 'maxU' : 'max',
    e.op('add', valueOf(limit.end), int(1 - limit.gap)),
    first,
  );
  const left = e.op('and', e.op('sub', end, first), int(lanes - 1));
  const middle = e.op('sub', end, left);

  /** Takes and gives a value for each parameter. That of the counter is its first lane's. */
  const passes = function* (params: readonly Value[], count: Value): Steps<Value[]> {
    const wide = new Frame(frame, lanes, frame.position);
    const mask = count === left ? e.op('lt', e.ramp(1, lanes), left) : TRUE;
    [wide.mask, wide.isRare] = [mask, false];
    wide.define(loop.params, (params as Shape[]).with(counter, affine(linearOf(params[counter]!), 1)));
    yield* lowerBlock(wide, { statements: apart, yields: [] });
    const inTurn = yield* lowerInTurn(wide, loop, spread, { params, count }, lowerBlock);
    return params.map((param, place) => {
      if (!folds[place]) return place === counter ? e.op('add', param, int(lanes)) : inTurn.shift()!;
      const next = wide.valueOf(wide.shapeOf(loop.body.yields[place]!));
      return e.broadcast(e.op('select', mask, next, param), lanes);
    });
  };

  /** The others give the same when a value is joined twice. */
  const startsEmpty = (place: number): boolean => folds[place] === 'add' || folds[place] === 'xor';
  const starts = inits.map((init, place) =>
    folds[place] ? e.broadcast(startsEmpty(place) ? int(0) : init, lanes) : init,
  );
  const reached = yield* e.loop(starts, ({ params, exit: leave }) => {
    e.expectPasses(params[0]!, ASSUMED_PASSES / lanes);
    leave(e.op('eq', middle, params[counter]!), params);
    return passes(params, int(lanes));
  });
  const totals = yield* toSteps(
    e.branch(
      e.op('ne', left, int(0)),
      () => passes(reached, left),
      () => reached,
    ),
  );
  frame.define(
    loop.params,
    totals.with(counter, end).map((total, place) => {
      const folded = folds[place] ? foldLanes(e, folds[place], total) : total;
      return startsEmpty(place) ? e.op(folds[place]!, inits[place]!, folded) : folded;
    }),
  );
  frame.define(loop.results, yield* lowerBlock(frame, { statements: [test], yields: exit.values }));
}

/** Runs what must keep its order, for the first `count` lanes. Gives the parameters that have no fold. */
function* lowerInTurn(
  wide: Frame,
  loop: Loop,
  { counter, folds, inTurn }: Spread,
  { params, count }: { params: readonly Value[]; count: Value },
  lowerBlock: BlockLowering,
): Steps<Value[]> {
  const { emitter: e } = wide;
  const own = <T>(all: readonly T[]): T[] => all.filter((_, place) => place !== counter && !folds[place]);
  const yields = own(loop.body.yields);
  if (yields.length === 0) return [];
  const results = yield* e.loop([int(0), ...own(params)], function* ({ params: [lane, ...carried], exit }) {
    e.expectPasses(lane!, wide.lanes);
    exit(e.op('le', count, lane!), carried);
    const single = new Frame(wide, 1, wide.position);
    for (const value of new Set([...inTurn.flatMap(({ args }) => args), ...yields])) {
      const shape = wide.findShape(value);
      if (!shape || value.kind === 'constant') continue;
      const form = asAffine(shape);
      const isCount = form?.stride === 1;
      single.define(
        [value],
        [isCount ? affine(plus(form.base, linearOf(lane!))) : laneOf(e, wide.valueOf(shape), lane!)],
      );
    }
    single.define(own(loop.params), carried);
    const next = yield* lowerBlock(single, { statements: inTurn, yields });
    return [e.op('add', lane!, int(1)), ...next.map((shape) => single.valueOf(shape))];
  });
  return [...results];
}

function laneOf(e: Emitter, vector: Value, lane: Value): Value {
  if (lanesOf(vector) === 1) return vector;
  if (vector.type === 'bool')
    return e.op('ne', laneOf(e, e.op('select', vector, int(-1), int(0)), lane), int(0));
  const result = e.variable(vector.type);
  e.emit({ kind: 'lookup', args: [vector, lane], result });
  return result;
}
