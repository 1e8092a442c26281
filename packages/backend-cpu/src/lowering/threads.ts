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
import { apply } from './arithmetic.js';
import { lowerBlock, lowerMasked } from './control.js';
import { Frame, type Position } from './frame.js';
import { lowerInstruction, threadCount } from './instructions.js';
import type { Region } from './regions.js';
import { affine, type Shape } from './shapes.js';
import { Speculation } from './speculation.js';
import { lanesFor, paddedRow, type Tiling } from './tiling.js';

/** `item` is the item's place along x, y and z. */
export function* lowerRegion(group: Frame, tiling: Tiling, item: readonly Value[], region: Region): Steps {
  if (region.body.length === 0) return;
  const { emitter } = group;
  const [along, across, depth] = tiling.axes;
  const row = tiling.span[along];
  const limit = emitter.op(
    'max',
    emitter.op('min', activeLimit(group, tiling, region.body) ?? int(row), int(row)),
    int(0),
  );
  const lanes = lanesFor(emitter.range(limit).high, tiling.lanes);
  const vectors = emitter.op('divU', emitter.op('add', limit, int(lanes - 1)), int(lanes));

  yield* emitter.count(int(0), int(tiling.span[depth]), (z) =>
    emitter.count(int(0), int(tiling.span[across]), (y) =>
      emitter.count(int(0), vectors, (vector) => {
        const local: Linear[] = [];
        [local[along], local[across], local[depth]] = [
          scale(linearOf(vector), lanes),
          linearOf(y),
          linearOf(z),
        ];
        return lowerVersions({ group, tiling, item, region }, local, lanes);
      }),
    ),
  );
}

interface Job {
  readonly group: Frame;
  readonly tiling: Tiling;
  readonly item: readonly Value[];
  readonly region: Region;
}

/** Writes the region twice: once assuming the best, and once assuming nothing. */
function* lowerVersions(job: Job, local: readonly Linear[], lanes: number): Steps {
  const { emitter } = job.group;
  const speculation = new Speculation(emitter);
  const { statements } = yield* emitter.block(() => lowerVector(job, local, lanes, speculation));
  const ran = yield* speculation.emitGuarded(statements);
  const generalLanes = Math.min(lanes, job.tiling.generalLanes);
  yield* toSteps(
    emitter.branch(
      emitter.likely(ran),
      () => {},
      () =>
        emitter.count(int(0), int(lanes / generalLanes), (part) => {
          const along = job.tiling.axes[0];
          return lowerVector(
            job,
            local.with(along, plus(local[along]!, scale(linearOf(part), generalLanes))),
            generalLanes,
          );
        }),
    ),
  );
}

function* lowerVector(job: Job, local: readonly Linear[], lanes: number, speculation?: Speculation): Steps {
  const { group, tiling, region } = job;
  const { emitter, memory } = group.context;
  const { position, localId } = positionOf(job, local, lanes);
  const frame = new Frame(group, lanes, position, speculation);

  const isBelow = (id: Shape, end: Shape): Value =>
    frame.valueOf(apply(frame, 'ltU', 'bool', [id, end], true));
  const along = tiling.axes[0];
  let exists = tiling.span[along] % lanes === 0 ? TRUE : isBelow(localId[along]!, int(tiling.span[along]));
  for (const axis of tiling.axes) {
    if (tiling.isWhole || tiling.span[axis] === 1) continue;
    exists = emitter.op('and', exists, isBelow(position.globalId[axis]!, threadCount(frame, axis)));
  }

  for (const array of memory.zeroedPerVector.get(region) ?? [])
    emitter.emit({ kind: 'zero', array, args: [] });
  const block = { statements: region.body, yields: [] };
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

/**
 * Where all that a region does is under `if (localId.x < n)` or `if (localId.x === 0)`, as in the steps of a
 * reduction, the threads past that number need not be visited.
 */
function activeLimit(group: Frame, tiling: Tiling, body: readonly Statement[]): Value | undefined {
  const { emitter, context } = group;
  const ids = new Set<Value>();
  const own = new Set<Value>();
  const isOutside = (value: Value): boolean => !own.has(value);
  const outside = (value: Value): Value => group.valueOf(group.shapeOf(value));

  function limitOf(condition: Value): Value | undefined {
    const { op, args = [] } = (own.has(condition) && context.definitions.operationOf(condition)) || {};
    const [a, b] = args as [Value, Value];
    if (op === 'and') return limitOf(a) ?? limitOf(b);
    if (op === 'eq' && ids.has(b) && isOutside(a))
      return emitter.op('add', emitter.op('min', outside(a), int(tiling.span[tiling.axes[0]])), int(1));
    if ((op !== 'lt' && op !== 'le' && op !== 'eq') || !ids.has(a) || !isOutside(b)) return undefined;
    const bound = emitter.op('min', outside(b), int(tiling.span[tiling.axes[0]]));
    return op === 'lt' ? bound : emitter.op('add', bound, int(1));
  }

  if (!tiling.isGroup) return undefined;
  let limit: Value = int(0);
  for (const statement of body) {
    if (statement.kind === 'builtin' && statement.name === 'localId' && statement.axis === tiling.axes[0])
      ids.add(statement.result);
    if (statement.kind !== 'if') {
      if (statement.kind !== 'op' && statement.kind !== 'builtin' && statement.kind !== 'load')
        return undefined;
      own.add(statement.result);
      continue;
    }
    const reach =
      statement.whenFalse.statements.length + statement.results.length === 0 && limitOf(statement.condition);
    if (!reach) return undefined;
    limit = emitter.op('max', limit, reach);
  }
  return limit;
}
