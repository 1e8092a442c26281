/** Runs several rows at once where the jammed kernel's assumptions hold, and what is left of each row on its own. */
import { int, INT_MAX, range, type Value, type Variable } from '@lanewise/core/compiler';
import { toSteps, type Steps } from '@lanewise/core/stepwise';
import type { Stretch } from './active-range.js';
import { threadCount } from './instructions.js';
import { findInterior, lowerRow, newCounter, type Row, type Version } from './rows.js';

/** `plain` is the band's first row. Gives the counter of the loop over the band's interior. */
export function* lowerBand(jammed: Version, plain: Row, [begin, end]: Stretch): Steps<Variable> {
  const {
    general: { context },
    tiling,
    place,
  } = plain;
  const { emitter } = context;
  const across = tiling.axes[1];
  const height = int(tiling.span[across]);
  const rows = emitter.op('min', emitter.op('sub', threadCount(context, across), place[across]!), height);

  const counter = newCounter(jammed);
  const { exists, first, run } = yield* findInterior(
    { ...plain, fast: jammed },
    counter,
    begin,
    [begin, end],
    begin,
  );
  const [from, to] = yield* toSteps(
    emitter.branch(
      emitter.op('and', exists, emitter.op('eq', rows, height)),
      function* () {
        return [first, (yield* run())[0]!];
      },
      () => [end, end],
    ),
  );

  yield* emitter.count(int(0), emitter.op('add', rows, rows), function* (side) {
    const isRight = emitter.op('ne', emitter.op('and', side, int(1)), int(0));
    const stretch = [
      emitter.op('select', isRight, to!, begin),
      emitter.op('select', isRight, end, from!),
    ] as const;
    const row: Value = emitter.op('add', place[across]!, emitter.op('shrU', side, int(1)));
    for (const value of stretch) emitter.narrow(value, range(0, INT_MAX));
    emitter.narrow(row, range(0, INT_MAX - 1));
    context.coordinates.add(row as Variable);
    yield* toSteps(
      emitter.branch(emitter.op('lt', ...stretch), function* () {
        yield* lowerRow({ ...plain, place: place.with(across, row) }, stretch);
      }),
    );
  });
  return counter;
}
