/** Decides how many lanes a kernel gets, and along which axis. */
import {
  ELEMENTS,
  type Definitions,
  someStatement,
  type Axis,
  type KernelIR,
  type Triple,
} from '@lanewise/core/compiler';
import type { Steps } from '@lanewise/core/stepwise';
import { SUBGROUP_SIZE } from '../subgroup-size.js';
import { hasShortPeriod, indexesByGroup } from './alignment.js';
import { cyclesPerThread, workOf } from './cost.js';
import { kernelWithoutFailures } from './failure-tests.js';
import { lanesForNarrowWork } from './lane-widths.js';
import { sizeOf } from './expectations.js';
import { vectorsInFlight } from './in-flight.js';
import { jamRows, type Jam } from './jamming.js';
import { lanesOf, type VectorProgram } from './program.js';
import { hasShuffles } from './shuffles.js';
import { sweepLoops } from './sweeps.js';

/** How the grid is cut into items, and an item into vectors. */
export interface Tiling {
  /** Whether an item is a group. Otherwise the threads do not cooperate, and lanes run across groups. */
  readonly isGroup: boolean;
  /** Whether every item has all of its threads. */
  readonly isWhole: boolean;
  /** Whether a vector may start at any thread of a row. */
  readonly isAdrift: boolean;
  readonly span: Triple;
  /** Lanes lie along the first. */
  readonly axes: readonly [Axis, Axis, Axis];
  readonly lanes: number;
  /** The lanes of the version that runs when the fast one's assumptions fail. */
  readonly generalLanes: number;
  /** Present where an item is a band of rows. */
  readonly jam?: Jam & { readonly lanes: number };
  /** The fast version's kernel, where its loops sweep. */
  readonly swept?: KernelIR;
  /** A draft leaves out the edges of its rows. It cannot run, but its estimates are those of the whole. */
  readonly isDraft?: boolean;
}

const MIN_VECTOR = 4;

/** The fewest lanes, of at most `most`, that cover `threads` in one vector. */
export function lanesFor(threads: number, most: number): number {
  return threads <= 2 ? 1 : Math.min(most, Math.max(MIN_VECTOR, 2 ** Math.ceil(Math.log2(threads))));
}

export function paddedRow({ span, axes, lanes }: Tiling): number {
  return Math.ceil(span[axes[0]] / lanes) * lanes;
}

interface Constraints extends Pick<Tiling, 'isGroup' | 'isWhole'> {
  readonly width: number;
  readonly definitions: Definitions;
  /** As `KernelContext` has it. */
  readonly launched: Triple;
}

interface Candidate {
  readonly axis: Axis;
  readonly most: number;
  readonly program: VectorProgram;
  readonly isDraft: boolean;
}

const MIN_PACK = 8;
const ELEMENTS_PER_LINE = 16;
/** In statements. A longer kernel's general version takes one vector at a time, which halves its time to compile. */
const MAX_WIDE_GENERAL_SIZE = 64;
/** The estimates are rough, so another tiling must win clearly. */
const CLEAR_WIN = 0.75;

/** Lowers with lanes along the first axis of the group and, if that gathers, tries the alternatives. */
export function* chooseTiling(
  ir: KernelIR,
  constraints: Constraints,
  lower: (tiling: Tiling) => Steps<VectorProgram>,
): Steps<VectorProgram> {
  const wide = ([0, 1, 2] as const).filter((axis) => ir.workgroup[axis] > 1);
  const [first = 0, ...others] = wide;
  const { width } = constraints;
  const candidate = function* (axis: Axis, most: number, mayLose: boolean): Steps<Candidate> {
    const tiling = tilingFor(ir, constraints, axis, most);
    const isDraft = mayLose && tiling.isAdrift;
    return { axis, most, isDraft, program: yield* lower({ ...tiling, isDraft }) };
  };

  if (hasShuffles(ir)) {
    const tiling = tilingFor(ir, { ...constraints, width: SUBGROUP_SIZE }, 0, SUBGROUP_SIZE);
    return yield* lower(tiling);
  }
  // Each lane of a vector of groups has memory and cache lines of its own, so one vector is enough.
  const isPacked = wide.length === 0 && constraints.launched.some((size) => size > 1);
  const lanes = isPacked
    ? Math.max(width, MIN_PACK)
    : width * (yield* vectorsInFlight(yield* kernelWithoutFailures(ir), width));
  const usual = tilingFor(ir, constraints, first, lanes);
  let form = yield* betterForm(ir, constraints, usual);
  const isReplaced = form !== undefined;
  const hasNarrowArrays = ir.arrays.some(({ element }) => ELEMENTS[element].bytes < 4);
  let best = yield* candidate(first, lanes, isReplaced || hasNarrowArrays);
  const filling = yield* lanesForNarrowWork(best.program, width);
  if (filling > lanes) best = yield* candidate(first, filling, isReplaced);
  const isPlain = !worksByLane(best.program);
  const hasLoops = someStatement(ir.body.statements, ({ kind }) => kind === 'loop');
  const alternatives: [Axis, number][] = others.map((axis) => [axis, lanes]);
  // Threads that each walk their own stretch of memory are better off one after another.
  if (hasLoops) alternatives.push([first, 1]);
  for (const [axis, most] of isPlain ? [] : alternatives) {
    const other = yield* candidate(axis, most, true);
    const cycles = yield* cyclesPerThread(best.program, width);
    if ((yield* cyclesPerThread(other.program, width)) < cycles * CLEAR_WIN) best = other;
  }

  const tiling = tilingFor(ir, constraints, best.axis, best.most);
  if (best.axis !== first || !isRowOfVectors(tiling) || !isRowOfVectors(usual))
    form = yield* betterForm(ir, constraints, tiling);
  if (form?.swept) {
    // The more lanes there are, the more their ranges differ.
    const narrower = tilingFor(ir, constraints, best.axis, Math.min(best.most, 2 * width));
    return yield* lower({ ...narrower, swept: form.swept });
  }
  if (form?.jam) {
    const span = tiling.span.with(tiling.axes[1], form.jam.rows) as number[] as [number, number, number];
    const jamLanes = best.most === filling ? filling : Math.min(tiling.lanes, hasLoops ? 2 * width : width);
    return yield* lower({ ...tiling, span, jam: { ...form.jam, lanes: jamLanes } });
  }
  const program = best.isDraft ? yield* lower(tiling) : best.program;
  const crossesRows = !hasLoops && someStatement(program.body, ({ kind }) => kind === 'spaced');
  if (constraints.isGroup || others.length === 0 || !crossesRows) return program;
  // As in a transpose, each lane has a cache line of its own, and the next rows want the rest of it.
  return yield* lower(tilingFor(ir, constraints, best.axis, Math.min(best.most, width), ELEMENTS_PER_LINE));
}

function isRowOfVectors({ isAdrift, lanes }: Tiling): boolean {
  return isAdrift && lanes > 1;
}

/** The kernel with its loops swept or its rows jammed, if the tiling allows either and it gains. */
function* betterForm(
  ir: KernelIR,
  { launched }: Constraints,
  tiling: Tiling,
): Steps<{ swept?: KernelIR; jam?: Jam } | undefined> {
  if (!isRowOfVectors(tiling)) return undefined;
  const [along, across] = tiling.axes;
  const swept = yield* sweepLoops(ir, along);
  if (swept) return { swept };
  const jam = ir.workgroup[across] === launched[across] ? yield* jamRows(ir, along, across) : undefined;
  return jam && { jam };
}

function tilingFor(
  ir: KernelIR,
  { width, isGroup, isWhole, definitions, launched }: Constraints,
  axis: Axis,
  most: number,
  rows = 1,
): Tiling {
  const { workgroup, body } = ir;
  const axes = [axis, ...([0, 1, 2] as const).filter((other) => other !== axis)] as [Axis, Axis, Axis];
  const row = workgroup[axis];
  const needsGroups = hasShuffles(ir) || indexesByGroup(definitions, axis);
  // A vector that lies within one row of one group has affine ids and no idle lanes.
  const dividing = Math.min(most, row & -row);
  let lanes = isGroup ? lanesFor(row, Math.min(most, width)) : most;
  if ((isGroup || needsGroups) && dividing >= width) lanes = dividing;

  const hasLoops = someStatement(body.statements, ({ kind }) => kind === 'loop');
  // A group of one thread is often the only thread, and so is a group that has been given to one.
  const isSerial = workgroup.every((size) => size === 1);
  const generalLanes = isSerial
    ? 1
    : hasLoops && sizeOf(body) <= MAX_WIDE_GENERAL_SIZE
      ? lanes
      : Math.min(lanes, width);
  // The launch counts items in its own groups, so an item must be a whole number of them.
  const spanOf = (other: Axis): number => {
    const least = other === axis ? lanes : other === axes[1] ? rows : 1;
    const unit = workgroup[other];
    return unit === launched[other] ? least : Math.ceil(least / unit) * unit;
  };
  const span: Triple = isGroup ? workgroup : [spanOf(0), spanOf(1), spanOf(2)];
  const isRow = !isGroup && span[axes[1]] * span[axes[2]] === 1;
  const isAdrift = isRow && !needsGroups && !hasShortPeriod(definitions, axis, lanes);
  return { isGroup, isWhole, isAdrift, span, axes, lanes, generalLanes };
}

export function worksByLane(program: VectorProgram): boolean {
  return someStatement(workOf(program), (statement) => {
    if (statement.kind === 'gather') return !statement.rare && lanesOf(statement.result) > 1;
    if (statement.kind === 'scatter' || statement.kind === 'update') return !statement.rare;
    if (statement.kind === 'spaced' || statement.kind === 'blocks') return true;
    return (statement.kind === 'load' || statement.kind === 'store') && Math.abs(statement.stride) > 1;
  });
}
