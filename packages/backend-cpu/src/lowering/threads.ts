/** Runs a region for the threads of one item, a vector of them at a time. */
import {
  int,
  linearOf,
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
  const place = (x: Linear, y: Value, z: Value): Linear[] => {
    const local: Linear[] = [];
    [local[along], local[across], local[depth]] = [x, linearOf(y), linearOf(z)];
    return local;
  };
  const stretchOf = (order: 0 | 1 | 2, y: Value = int(0), z: Value = int(0)): Stretch => {
    const size = tiling.span[tiling.axes[order]];
    if (!tiling.isGroup || size === 1) return [int(0), int(size)];
    const origin = new Frame(group, 1, positionOf(job, place(linearOf(int(0)), y, z), 1).position);
    const walked = tiling.axes.slice(0, order + 1).toReversed();
    return trim(origin, walked, region.body, [int(0), int(size)]);
  };

  function lowerRow(y: Value, z: Value): Steps {
    const [begin, end] = stretchOf(0, y, z);
    const reach = emitter.range(end).high;
    const lanes =
      lanesFor(reach - emitter.range(begin).low, tiling.lanes) === 1 ? 1 : lanesFor(reach, tiling.lanes);
    const vectorOf = (thread: Value): Value => emitter.op('divU', thread, int(lanes));
    const last = emitter.op('select', emitter.op('lt', begin, end), end, int(0));
    return emitter.count(vectorOf(begin), vectorOf(emitter.op('add', last, int(lanes - 1))), (vector) => {
      if (reach >= LONG_ROW && vector.kind === 'variable') group.context.coordinates.add(vector);
      return lowerVersions(job, place(scale(linearOf(vector), lanes), y, z), lanes);
    });
  }

  yield* emitter.count(...stretchOf(2), (z) =>
    emitter.count(...stretchOf(1, int(0), z), (y) => lowerRow(y, z)),
  );
}

/** Writes the region twice: once assuming the best, and once assuming nothing. */
function* lowerVersions(job: Job, local: readonly Linear[], lanes: number): Steps {
  const { emitter } = job.group;
  const speculation = new Speculation(emitter);
  const { statements } = yield* emitter.block(() => lowerInItem(job, local, lanes, speculation));
  const ran = yield* speculation.emitGuarded(statements);
  const generalLanes = Math.min(lanes, job.tiling.generalLanes);
  yield* toSteps(
    emitter.branch(
      emitter.likely(ran),
      () => {},
      () =>
        emitter.count(int(0), int(lanes / generalLanes), (part) => {
          const along = job.tiling.axes[0];
          return lowerInItem(
            job,
            local.with(along, plus(local[along]!, scale(linearOf(part), generalLanes))),
            generalLanes,
          );
        }),
    ),
  );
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
