/** Work that a machine can only do for one lane after another. */
import { constant, int, linearOf, shift, type Value } from '@lanewise/core/compiler';
import { CACHE_LINE } from '../limits.js';
import { lanesOf } from '../lowering/program.js';
import { spillOf, type Cells } from './cells.js';
import type { Place } from './program.js';
import type { Piece } from './registers.js';
import { upTo } from './writer.js';

/** Up to this many lanes each have a branch of their own. More go round a loop. */
const MAX_BRANCHED_LANES = 4;

export interface Lane {
  readonly number: Value;
  /** What a register of values holds in this lane. */
  readonly read: (register: Value) => Value;
  /** The cell that a register of indices names. */
  readonly place: (indices: Value) => Place;
  readonly store: (place: Place, register: Value) => void;
}

export interface LaneWork extends Piece {
  readonly mask: Value;
  /** Leaves out the path for a full mask, to keep the code short. */
  readonly isShort?: boolean;
  /** Whether each lane gives a value. An idle one gives 0. */
  readonly gives?: boolean;
  /** Whether a lane does nothing but `store`. */
  readonly onlyStores?: boolean;
  /** Does the work of all the lanes, where that can be done at once. */
  readonly whole?: (() => void) | undefined;
}

type Visit = (lane: Lane) => Value | void;

/** Visits each active lane in turn, and gives a register of what each gave. */
export function forActiveLanes(cells: Cells, work: LaneWork, visit: Visit): Value | undefined {
  const w = cells.writer;
  const { mask, first, count, words, gives } = work;
  const one = (lane: number, aim = (place: Place): Place => place): Value[] => {
    const given = visit({
      number: int(lane),
      read: (register) => w.extract(register, lane),
      place: (indices) => cells.indexed(indices, first + lane),
      store: (place, register) => cells.store('one', aim(place), [register], lane),
    });
    return gives ? [given!] : [];
  };
  const joined = (values: Value[]): Value[] => (values.length > 1 ? [w.join(values)] : values);
  const whole = work.whole ?? ((): Value[] => joined(upTo(count).flatMap((lane) => one(lane))));
  const nothing = (size: number) => (): Value[] => (gives ? [w.fit(constant(cells.type, 0), size)] : []);
  if (lanesOf(mask) === 1) return w.branch(mask, whole, nothing(words))[0];

  const [bits, all] = [w.across('laneBits', mask), int(2 ** count - 1)];
  const active = count === words ? bits : w.op('and', w.op('shrU', bits, int(first)), all);
  const isActive = (lane: number): Value => w.op('ne', w.op('and', active, int(1 << lane)), int(0));
  const some = (): Value[] => {
    if (count > MAX_BRANCHED_LANES) return loopOverLanes(cells, work, active, visit);
    if (work.onlyStores && w.target.addressing === 'flat')
      return upTo(count).flatMap((lane) => one(lane, (place) => orNowhere(cells, isActive(lane), place)));
    return joined(upTo(count).flatMap((lane) => w.branch(isActive(lane), () => one(lane), nothing(0))));
  };
  return (work.isShort ? some() : w.branch(w.likely(w.op('eq', active, all)), whole, some))[0];
}

/** An idle lane stores to the spill area, which is cheaper than a branch that the data decides. */
function orNowhere({ writer: w, site, bytes }: Cells, isActive: Value, { base, offset }: Place): Place {
  const address = w.exactly('add', 'i32', base, int(offset * bytes));
  const nowhere = w.exactly('add', 'i32', site.spill.base, int(site.spill.bytes));
  return { base: w.exactly('select', 'i32', isActive, address, nowhere), offset: 0 };
}

function loopOverLanes(
  cells: Cells,
  { first, words, gives }: LaneWork,
  active: Value,
  visit: Visit,
): Value[] {
  const w = cells.writer;
  const outside = w.scope;
  let slots = 0;
  /** Puts a register in memory, in front of the loop, and tells where each lane is. */
  const spill = (register: Value): [Cells, (lane: Value) => Place] => {
    const slot = spillOf(cells.site, register);
    const start = (slots++ * CACHE_LINE) / slot.bytes;
    w.within(outside, () => slot.store('whole', slot.fixed(start), [register]));
    return [slot, (lane) => slot.at(shift(linearOf(lane), start))];
  };
  const [results, resultAt] = gives ? spill(w.fit(constant(cells.type, 0), words)) : [];
  w.loop([active], ({ params: [left], exit }) => {
    exit(w.op('eq', left!, int(0)));
    const number = w.op('ctz', left!);
    const read = (register: Value, lane = number): Value => {
      if (lanesOf(register) === 1) return register;
      const [slot, placeOf] = spill(register);
      return slot.load('one', [placeOf(lane)]);
    };
    const given = visit({
      number,
      read: (register) => read(register),
      place: (indices) => cells.indexed(read(indices, w.op('add', number, int(first)))),
      store: (place, register) => cells.store('one', place, [read(register)]),
    });
    results?.store('one', resultAt!(number), [given!]);
    return [w.op('and', left!, w.op('sub', left!, int(1)))];
  });
  return results ? [results.load('whole', [resultAt!(int(0))], words)] : [];
}
