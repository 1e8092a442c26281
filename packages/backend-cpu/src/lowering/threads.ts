/** Runs a region for the threads of one item, a vector of them at a time. */
import {
  int,
  linearOf,
  minus,
  offsetOnly,
  shift,
  variablesOf,
  plus,
  scale,
  TRUE,
  type Linear,
  type Statement,
  type Value,
} from '@lanewise/core/compiler';
import { toSteps, type Steps } from '@lanewise/core/stepwise';
import type { Stretch } from './active-range.js';
import { apply } from './arithmetic.js';
import { lowerBlock, lowerMasked } from './control.js';
import { Frame, type Position } from './frame.js';
import { lowerInstruction, threadCount } from './instructions.js';
import { arraysWrittenIn, gainsInStep, ROWS_IN_STEP } from './region-rows.js';
import type { Region } from './regions.js';
import { affine, type Shape } from './shapes.js';
import { Speculation } from './speculation.js';
import { lanesFor, paddedRow, type Tiling } from './tiling.js';
import { trim } from './trimming.js';

/** In a row of this many threads, few vectors are at an edge. */
const LONG_ROW = 96;

interface Job {
  readonly group: Frame;
  readonly tiling: Tiling;
  readonly item: readonly Value[];
  readonly region: Region;
}

/** `item` is the item's place along x, y and z. */
export function* lowerRegion(group: Frame, tiling: Tiling, item: readonly Value[], region: Region): Steps {
  if (region.body.length === 0) return;
  const { emitter } = group;
  const job = { group, tiling, item, region };
  const [along, across, depth] = tiling.axes;
  const place = (x: Linear, y: Linear, z: Value): Linear[] => {
    const local: Linear[] = [];
    [local[along], local[across], local[depth]] = [x, y, linearOf(z)];
    return local;
  };
  const stretchOf = (order: 0 | 1 | 2, y: Value = int(0), z: Value = int(0)): Stretch => {
    const size = tiling.span[tiling.axes[order]];
    if (!tiling.isGroup || size === 1) return [int(0), int(size)];
    const origin = new Frame(group, 1, positionOf(job, place(offsetOnly(0), linearOf(y), z), 1).position);
    const walked = tiling.axes.slice(0, order + 1).toReversed();
    return trim(origin, walked, region.body, [int(0), int(size)]);
  };

  /** With several `rows`, they run in step from `y` on. */
  function lowerRows([begin, end]: Stretch, y: Linear, z: Value, rows: number): Steps {
    const reach = emitter.range(end).high;
    const lanes =
      lanesFor(reach - emitter.range(begin).low, tiling.lanes) === 1 ? 1 : lanesFor(reach, tiling.lanes);
    const vectorOf = (thread: Value): Value => emitter.op('divU', thread, int(lanes));
    const last = emitter.op('select', emitter.op('lt', begin, end), end, int(0));
    return countVectors(
      job,
      [vectorOf(begin), vectorOf(emitter.op('add', last, int(lanes - 1)))],
      (vector) => {
        if (reach >= LONG_ROW) for (const term of variablesOf(vector)) group.context.coordinates.add(term);
        return lowerVersions(job, place(scale(vector, lanes), y, z), lanes, rows);
      },
    );
  }

  const width = tiling.span[along];
  const height = tiling.span[across];
  const isEven =
    tiling.isWhole && tiling.lanes > 1 && width % tiling.lanes === 0 && height % ROWS_IN_STEP === 0;
  const isInStep =
    isEven &&
    !group.context.memory.zeroedPerVector.has(region) &&
    gainsInStep(group.context, region.body, tiling.axes);
  yield* emitter.count(...stretchOf(2), (z) =>
    isInStep
      ? emitter.count(int(0), int(height / ROWS_IN_STEP), (band) =>
          lowerRows([int(0), int(width)], scale(linearOf(band), ROWS_IN_STEP), z, ROWS_IN_STEP),
        )
      : emitter.count(...stretchOf(1, int(0), z), (y) => lowerRows(stretchOf(0, y, z), linearOf(y), z, 1)),
  );
}

/** In the region's own direction. */
function countVectors(
  { group: { emitter }, region }: Job,
  [begin, end]: Stretch,
  visit: (vector: Linear) => Steps,
): Steps {
  const mirror = shift(plus(linearOf(begin), linearOf(end)), -1);
  return emitter.count(begin, end, (index) => {
    if (region.direction !== 'falling') return visit(linearOf(index));
    const vector = emitter.evaluate(minus(mirror, linearOf(index)));
    emitter.narrow(vector, emitter.range(index));
    return visit(linearOf(vector));
  });
}

/** Writes the region twice: once assuming the best, and once assuming nothing. */
function* lowerVersions(job: Job, local: readonly Linear[], lanes: number, rows: number): Steps {
  const { emitter } = job.group;
  const [along, across] = job.tiling.axes;
  const moved = (from: readonly Linear[], axis: number, by: Linear): Linear[] =>
    from.with(axis, plus(from[axis]!, by));
  const speculation = new Speculation(emitter);
  const { statements } = yield* emitter.block(() =>
    rows === 1
      ? lowerInItem(job, local, lanes, speculation)
      : lowerInStep(
          job,
          Array.from({ length: rows }, (_, row) => moved(local, across, offsetOnly(row))),
          lanes,
          speculation,
        ),
  );
  const generalLanes = Math.min(lanes, job.tiling.generalLanes);
  const lowerGeneral = (row: Value): Steps =>
    countVectors(job, [int(0), int(lanes / generalLanes)], (part) =>
      lowerInItem(
        job,
        moved(moved(local, across, linearOf(row)), along, scale(part, generalLanes)),
        generalLanes,
      ),
    );
  const general = (): Steps => emitter.count(int(0), int(rows), lowerGeneral);
  const ran = yield* speculation.emitGuarded(statements, general);
  yield* toSteps(emitter.branch(emitter.likely(ran), () => {}, general));
}

/** Each statement is written for all the rows, so that what they load alike is used at once. */
function* lowerInStep(
  job: Job,
  rows: readonly (readonly Linear[])[],
  lanes: number,
  speculation: Speculation,
): Steps {
  const { body } = job.region;
  const frames = rows.map(
    (local) => new Frame(job.group, lanes, positionOf(job, local, lanes).position, speculation),
  );
  const written = arraysWrittenIn(body);
  for (const frame of frames) frame.keepsShared = (array) => !written.has(array);
  for (const statement of body)
    for (const frame of frames)
      yield* lowerBlock(frame, { statements: [statement], yields: [] }, lowerInstruction);
}

function lowerInItem(job: Job, local: readonly Linear[], lanes: number, speculation?: Speculation): Steps {
  const { group, tiling, region } = job;
  const { position, localId } = positionOf(job, local, lanes);
  const frame = new Frame(group, lanes, position, speculation);

  const isBelow = (id: Shape, end: Shape): Value =>
    frame.valueOf(apply(frame, 'ltU', 'bool', [id, end], { answer: true, branches: true }));
  const along = tiling.axes[0];
  let exists = tiling.span[along] % lanes === 0 ? TRUE : isBelow(localId[along]!, int(tiling.span[along]));
  for (const axis of tiling.axes) {
    if (tiling.isWhole || tiling.span[axis] === 1) continue;
    exists = group.emitter.op(
      'and',
      exists,
      isBelow(position.globalId[axis]!, threadCount(frame.context, axis)),
    );
  }
  return lowerVector(frame, region, exists);
}

/** Runs a region in those of the frame's lanes that have a thread. */
export function* lowerVector(
  frame: Frame,
  region: Region,
  exists: Value,
  body: readonly Statement[] = region.body,
): Steps {
  const { emitter, memory } = frame.context;
  for (const array of memory.zeroedPerVector.get(region) ?? [])
    emitter.emit({ kind: 'zero', array, length: memory.locals.get(array)!.length * frame.lanes, args: [] });
  const block = { statements: body, yields: [] };
  if (exists.kind === 'constant' && exists.value) yield* lowerBlock(frame, block, lowerInstruction);
  else yield* lowerMasked(frame, exists, block, lowerInstruction);
}

function positionOf(
  { tiling, item }: Job,
  local: readonly Linear[],
  lanes: number,
): { position: Position; localId: Shape[] } {
  const [along, across, depth] = tiling.axes;
  const strideOf = (axis: number): number => (axis === along && lanes > 1 ? 1 : 0);
  const localId = local.map((base, axis) => affine(base, strideOf(axis)));
  const globalId = local.map((base, axis) =>
    affine(plus(scale(linearOf(item[axis]!), tiling.span[axis]!), base), strideOf(axis)),
  );
  const rows = plus(local[across]!, scale(local[depth]!, tiling.span[across]));
  const slot = affine(plus(local[along]!, scale(rows, paddedRow(tiling))), strideOf(along));
  return {
    localId,
    position: { globalId, slot, ...(tiling.isGroup && { group: { localId, groupId: item } }) },
  };
}
