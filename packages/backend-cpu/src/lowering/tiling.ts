/** Decides how many lanes a kernel gets, and along which axis. */
import {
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
  readonly cycles: number;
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
  const candidate = function* (axis: Axis, most: number): Steps<Candidate> {
    const program = yield* lower(tilingFor(ir, constraints, axis, most));
    return {
      axis,
      most,
      program,
      cycles: yield* cyclesPerThread(program, constraints.width),
    };
  };

  if (hasShuffles(ir)) {
    const tiling = tilingFor(ir, { ...constraints, width: SUBGROUP_SIZE }, 0, SUBGROUP_SIZE);
    return yield* lower(tiling);
  }
  // Each lane of a vector of groups has memory and cache lines of its own, so one vector is enough.
  const isPacked = wide.length === 0 && constraints.launched.some((size) => size > 1);
  const lanes = isPacked
    ? Math.max(constraints.width, MIN_PACK)
    : constraints.width * (yield* vectorsInFlight(yield* kernelWithoutFailures(ir), constraints.width));
  let best = yield* candidate(first, lanes);
  const filling = yield* lanesForNarrowWork(best.program, constraints.width);
  if (filling > lanes) best = yield* candidate(first, filling);
  const isPlain = !worksByLane(best.program);
  const hasLoops = someStatement(ir.body.statements, ({ kind }) => kind === 'loop');
  const alternatives: [Axis, number][] = others.map((axis) => [axis, lanes]);
  // Threads that each walk their own stretch of memory are better off one after another.
  if (hasLoops) alternatives.push([first, 1]);
  for (const [axis, most] of isPlain ? [] : alternatives) {
    const other = yield* candidate(axis, most);
    if (other.cycles < best.cycles * CLEAR_WIN) best = other;
  }

  const { width } = constraints;
  const tiling = tilingFor(ir, constraints, best.axis, best.most);
  const [along, across] = tiling.axes;
  const isRowOfVectors = tiling.isAdrift && tiling.lanes > 1;
  const swept = isRowOfVectors ? yield* sweepLoops(ir, along) : undefined;
  // The more lanes there are, the more their ranges differ.
  if (swept)
    return yield* lower({ ...tilingFor(ir, constraints, best.axis, Math.min(best.most, 2 * width)), swept });
  const jam = isRowOfVectors ? yield* jamRows(ir, along, across) : undefined;
  if (jam && ir.workgroup[across] === constraints.launched[across]) {
    const span = tiling.span.with(across, jam.rows) as number[] as [number, number, number];
    const jamLanes = best.most === filling ? filling : Math.min(tiling.lanes, hasLoops ? 2 * width : width);
    return yield* lower({ ...tiling, span, jam: { ...jam, lanes: jamLanes } });
  }
  const crossesRows = !hasLoops && someStatement(best.program.body, ({ kind }) => kind === 'spaced');
  if (constraints.isGroup || others.length === 0 || !crossesRows) return best.program;
  // As in a transpose, each lane has a cache line of its own, and the next rows want the rest of it.
  return yield* lower(tilingFor(ir, constraints, best.axis, Math.min(best.most, width), ELEMENTS_PER_LINE));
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
    const [least, unit] = [other === axis ? lanes : other === axes[1] ? rows : 1, workgroup[other]];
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
