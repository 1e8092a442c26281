/** Where threads run one at a time, the lanes hold the passes of a loop: whole vectors of them, and then what is left. */
import { int, linearOf, TRUE, type Block, type Loop, type Value } from '@lanewise/core/compiler';
import { toSteps, type Steps } from '@lanewise/core/stepwise';
import { foldLanes } from './combined-lanes.js';
import { ASSUMED_PASSES } from './cost.js';
import { Frame } from './frame.js';
import { affine, type Shape } from './shapes.js';
import type { Spread } from './spreadable-loops.js';

const LEAST_LANES = 8;

export function* lowerSpreadLoop(
  frame: Frame,
  loop: Loop,
  { test, exit, rest, counter, limit, folds }: Spread,
  lowerBlock: (frame: Frame, block: Block) => Steps<Shape[]>,
): Steps {
  const { emitter: e, context } = frame;
  const lanes = Math.max(context.width, LEAST_LANES);
  const valueOf = (value: Value): Value => frame.valueOf(frame.shapeOf(value));
  const inits = loop.inits.map(valueOf);
  // No counter gets past the greatest i32, so this does not wrap.
  const first = inits[counter]!;
  const end = e.op('max', e.op('add', valueOf(limit.end), int(1 - limit.gap)), first);
  const left = e.op('and', e.op('sub', end, first), int(lanes - 1));
  const middle = e.op('sub', end, left);

  /** Takes and gives a value for each parameter. That of the counter is its first lane's. */
  const passes = function* (params: readonly Value[], mask: Value): Steps<Value[]> {
    const wide = new Frame(frame, lanes, frame.position);
    [wide.mask, wide.isRare] = [mask, false];
    wide.define(loop.params, (params as Shape[]).with(counter, affine(linearOf(params[counter]!), 1)));
    const next = yield* lowerBlock(wide, { statements: [test, ...rest], yields: loop.body.yields });
    return params.map((param, place) =>
      folds[place]
        ? e.broadcast(e.op('select', mask, wide.valueOf(next[place]!), param), lanes)
        : e.op('add', param, int(lanes)),
    );
  };

  /** The others give the same when a value is joined twice. */
  const startsEmpty = (place: number): boolean => folds[place] === 'add' || folds[place] === 'xor';
  const starts = inits.map((init, place) =>
    folds[place] ? e.broadcast(startsEmpty(place) ? int(0) : init, lanes) : init,
  );
  const reached = yield* e.loop(starts, ({ params, exit: leave }) => {
    e.expectPasses(params[0]!, ASSUMED_PASSES / lanes);
    leave(e.op('le', middle, params[counter]!), params);
    return passes(params, TRUE);
  });
  const totals = yield* toSteps(
    e.branch(
      e.op('ne', left, int(0)),
      () => passes(reached, e.op('lt', e.ramp(1, lanes), left)),
      () => reached,
    ),
  );
  frame.define(
    loop.params,
    folds.map((fold, place) => {
      const total = fold ? foldLanes(e, fold, totals[place]!) : end;
      return startsEmpty(place) ? e.op(fold!, inits[place]!, total) : total;
    }),
  );
  frame.define(loop.results, yield* lowerBlock(frame, { statements: [test], yields: exit.values }));
}
