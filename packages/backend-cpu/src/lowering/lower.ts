/** Turns a kernel for one thread into a program for one core, with threads in the lanes of its vectors. */
import {
  ELEMENTS,
  int,
  INT_MAX,
  NON_NEGATIVE,
  range,
  someStatement,
  usesBarriers,
  type Axis,
  type KernelIR,
  type Linear,
  type Triple,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { type Steps, type Work } from '@lanewise/core/stepwise';
import type { Stretch } from './active-range.js';
import { lowerBand } from './bands.js';
import { lowerBlock } from './control.js';
import { Emitter } from './emitter.js';
import { moveRowsInBlocks } from './row-blocks.js';
import { Frame, type KernelContext } from './frame.js';
import { directionThrough } from './in-order.js';
import { loopsInStep } from './in-step.js';
import { lowerInstruction, threadCount } from './instructions.js';
import { delayScalarLoads } from './late-loads.js';
import { planMemory } from './memory-plan.js';
import { leadTiles } from './prefetching.js';
import type { VectorProgram } from './program.js';
import { shuffleRecords } from './records.js';
import { newRegion, splitAtBarriers, type Region, type SplitKernel } from './regions.js';
import { withoutUnused } from './rewriting.js';
import { unrollRowWalks } from './row-walks.js';
import { lowerRow, type Version } from './rows.js';
import { spreadableLoops } from './spreadable-loops.js';
import { survey, type Survey } from './survey.js';
import { lowerRegion } from './threads.js';
import { chooseTiling, paddedRow, type Tiling } from './tiling.js';

export interface LoweringOptions {
  readonly checked: boolean;
  /** The 32-bit lanes of one machine vector. */
  readonly width: number;
  /** The groups that launches count in, where the kernel has been regrouped. */
  readonly launched?: Triple;
}

export function sharesMemory({ arrays, body }: KernelIR): boolean {
  return someStatement(body.statements, (one) => 'array' in one && arrays[one.array]!.space === 'shared');
}

/** `ir` has been through `optimize`. */
export function* lowerKernel(
  ir: KernelIR,
  { checked, width, launched = ir.workgroup }: LoweringOptions,
): Steps<VectorProgram> {
  const known = yield* survey(ir);
  const { definitions, uniformity, used } = known;
  const isWhole = usesBarriers(ir);
  const isGroup = isWhole || sharesMemory(ir);
  const split: SplitKernel = isWhole
    ? yield* splitAtBarriers(ir, uniformity, {
        goesInStep: loopsInStep(ir, uniformity),
        directionThrough: (before, after) => directionThrough(ir, definitions, before, after),
      })
    : { arrays: ir.arrays, body: [newRegion(ir.at, [...ir.body.statements])] };

  const unrolled = isGroup ? ir : yield* unrollRowWalks(ir);
  return yield* chooseTiling(
    unrolled,
    { width, isGroup, isWhole, definitions, launched },
    function* (tiling) {
      const slots = paddedRow(tiling) * tiling.span[tiling.axes[1]] * tiling.span[tiling.axes[2]];
      const memory = yield* planMemory(ir, split, used, { lanes: tiling.lanes, slots });
      const emitter = new Emitter(ir.at);
      const state = { emitter, memory, coordinates: new Set<Variable>(), leads: new Map<Variable, Linear>() };
      const context: KernelContext = {
        ...known,
        ...state,
        checked,
        width,
        launched,
        workgroup: ir.workgroup,
        spreads: spreadsFor(tiling, ir, known),
      };
      readInputs(emitter, ir);
      const fastForm = tiling.swept ?? (unrolled === ir ? undefined : unrolled);
      const counter = yield* lowerItems(context, tiling, split, fastForm);
      const { statements } = emitter.scope;
      const launchedSpan = (axis: Axis): number => (tiling.span[axis] * launched[axis]) / ir.workgroup[axis];
      const body = yield* withoutUnused(
        tiling.lanes === 1
          ? yield* delayScalarLoads(statements)
          : yield* shuffleRecords(context, yield* moveRowsInBlocks(context, statements)),
      );
      return {
        kernel: ir,
        arrays: memory.arrays,
        combinable: memory.combinable,
        span: [launchedSpan(0), launchedSpan(1), launchedSpan(2)],
        axes: tiling.axes,
        body,
        brief: emitter.brief,
        passes: emitter.passes,
        item: {
          counter,
          passes: tiling.isAdrift ? tiling.span[tiling.axes[0]] / (tiling.jam ?? tiling).lanes : 1,
        },
      };
    },
  );
}

/** The odd threads at an edge do not repay the longer code. */
function spreadsFor(
  { isGroup, generalLanes }: Tiling,
  ir: KernelIR,
  known: Survey,
): KernelContext['spreads'] {
  return generalLanes === 1 && !isGroup
    ? spreadableLoops(ir, known.definitions, known.uniformity)
    : new Map();
}

/** First, so that they count as older than anything that a region computes, and so as easier to test early. */
function readInputs(emitter: Emitter, { arrays, scalars }: KernelIR): void {
  for (const [index, { space }] of arrays.entries()) {
    if (space === 'buffer') emitter.input('length', index, 'i32', NON_NEGATIVE);
  }
  for (const [index, { element }] of scalars.entries())
    emitter.input('scalar', index, ELEMENTS[element].loadsAs);
}

/** Gives the counter of the loop over items, or over vectors. */
function* lowerItems(
  context: KernelContext,
  tiling: Tiling,
  { body }: SplitKernel,
  fastForm: KernelIR | undefined,
): Steps<Value> {
  const { emitter, memory, coordinates } = context;
  const { axes, span } = tiling;
  const run = (index: number, axis: Axis, isEnd = false): Variable =>
    emitter.input('run', index, 'i32', range(0, itemCount(span[axis], tiling.isWhole) - (isEnd ? 0 : 1)));
  const item: Value[] = [int(0), int(0), int(0)];
  [item[axes[1]], item[axes[2]]] = [run(2, axes[1]), run(3, axes[2])];

  const begin = run(0, axes[0]);
  const end = run(1, axes[0], true);
  if (tiling.isAdrift)
    return yield* lowerRun(context, tiling, body[0] as Region, item, [begin, end], fastForm);

  yield* emitter.count(begin, end, function* (index) {
    item[axes[0]] = index;
    leadTiles(context, tiling, index);
    for (const coordinate of item) coordinates.add(coordinate as Variable);
    for (const array of memory.zeroedPerGroup) emitter.emit({ kind: 'zero', array, args: [] });
    // Only the group's own values are computed here. An id among them is on an axis that has one thread.
    const zeros = item.map(() => int(0));
    const group = new Frame(context, 1, {
      globalId: item,
      group: { localId: zeros, groupId: item },
      slot: int(0),
    });
    yield* lowerBlock(group, { statements: body, yields: [] }, (frame, leaf): Work<void> =>
      leaf.kind === 'region' ? lowerRegion(frame, tiling, item, leaf) : lowerInstruction(frame, leaf),
    );
  });
  return item[axes[0]]!;
}

function* lowerRun(
  context: KernelContext,
  tiling: Tiling,
  region: Region,
  item: readonly Value[],
  items: Stretch,
  fastForm: KernelIR | undefined,
): Steps<Value> {
  const { emitter, coordinates } = context;
  const { axes, span, jam } = tiling;
  const place = [...item];
  for (const axis of axes.slice(1))
    coordinates.add((place[axis] = emitter.op('mul', item[axis]!, int(span[axis]))) as Variable);
  const [begin, end] = items.map((index) => emitter.op('mul', index, int(span[axes[0]]))) as [Value, Value];
  const threads = [begin, emitter.op('minU', end, threadCount(context, axes[0]))] as const;
  emitter.narrow(threads[1], NON_NEGATIVE);
  const version = function* (ir: KernelIR, lanes: number): Steps<Version> {
    const known = yield* survey(ir);
    return {
      context: { ...context, ...known, spreads: spreadsFor(tiling, ir, known) },
      body: ir.body.statements,
      lanes,
    };
  };
  const general = { context, body: region.body, lanes: tiling.generalLanes };
  const fast = fastForm ? yield* version(fastForm, tiling.lanes) : { ...general, lanes: tiling.lanes };
  const row = { tiling, region, general, fast, place };
  return yield* jam ? lowerBand(yield* version(jam.ir, jam.lanes), row, threads) : lowerRow(row, threads);
}

/** The most items that an axis can have. */
function itemCount(span: number, isWhole: boolean): number {
  return isWhole ? Math.floor(INT_MAX / span) : Math.ceil(INT_MAX / span);
}
