/** Work that a machine can only do for one lane after another. */
import { constant, int, linearOf, shift, type Value } from '@lanewise/core/compiler';
import { CACHE_LINE } from '../limits.js';
import { lanesOf } from '../lowering/program.js';
import { Cells } from './cells.js';
import { wordsPerLane, type Place } from './program.js';
import { upTo } from './writer.js';

/** The room in `Site.spill`: the 32 doubles of a subgroup, or the registers of one update. */
export const SPILL_BYTES: number = 4 * CACHE_LINE;

/** Up to this many lanes each have a branch of their own. More go round a loop. */
const MAX_BRANCHED_LANES = 4;

/** The lanes of one register of values. They are those from `first` on in the registers of masks and indices. */
export interface LaneRun {
  readonly mask: Value;
  readonly first: number;
  readonly count: number;
}

export interface Lane {
  readonly number: Value;
  /** What a register of values holds in this lane. */
  read(register: Value): Value;
  /** The cell that a register of indices names. */
  place(indices: Value): Place;
  store(place: Place, register: Value): void;
}

export interface LaneWork {
  /** Leaves out the path for a full mask, to keep the code short. */
  readonly isShort: boolean;
  /** Whether `one` gives values. An idle lane gives 0. */
  readonly gives?: boolean;
  readonly one: (lane: Lane) => Value | void;
  /** Does the work of all the lanes, where that can be done at once. */
  readonly whole?: () => void;
}

/** Works on each active lane in turn, and gives a register of what each gave. */
export function forActiveLanes(cells: Cells, run: LaneRun, work: LaneWork): Value | undefined {
  const w = cells.writer;
  const { mask, first, count } = run;
  const zero = constant(cells.type, 0);
  const one = (number: number): Value[] => {
    const given = work.one(knownLane(cells, first, number));
    return work.gives ? [given!] : [];
  };
  const joined = (values: readonly Value[]): Value[] => (values.length > 1 ? [w.join(values)] : [...values]);
  const whole = work.whole ?? ((): Value[] => joined(upTo(count).flatMap(one)));
  const nothing = (lanes: number): Value[] =>
    work.gives ? [w.fit(zero, lanes === 1 ? 0 : lanes * wordsPerLane(zero.type))] : [];
  if (lanesOf(mask) === 1) return w.branch(mask, whole, () => nothing(count))[0];

  const all = int(2 ** count - 1);
  const bits = w.across('laneBits', mask);
  const active = count === lanesOf(mask) ? bits : w.op('and', w.op('shrU', bits, int(first)), all);
  const some = (): Value[] => {
    if (count > MAX_BRANCHED_LANES) return loopOverLanes(cells, run, active, work);
    const isActive = (lane: number): Value => w.op('ne', w.op('and', active, int(1 << lane)), int(0));
    return joined(
      upTo(count).flatMap((lane) =>
        w.branch(
          isActive(lane),
          () => one(lane),
          () => nothing(1),
        ),
      ),
    );
  };
  return (work.isShort ? some() : w.branch(w.likely(w.op('eq', active, all)), whole, some))[0];
}

function knownLane(cells: Cells, first: number, lane: number): Lane {
  return {
    number: int(lane),
    read: (register) => cells.writer.extract(register, lane),
    place: (indices) => cells.indexed(indices, first + lane),
    store: (place, register) => cells.store('one', place, [register], lane),
  };
}

function loopOverLanes(cells: Cells, { first, count }: LaneRun, active: Value, work: LaneWork): Value[] {
  const { writer: w, site } = cells;
  const [outside, words] = [w.scope, count * wordsPerLane(cells.type)];
  let slots = 0;
  /** Puts a register in memory, in front of the loop. */
  const spill = (register: Value): { slot: Cells; start: number } => {
    const slot = new Cells(site, site.spill, register.type === 'bool' ? 'i32' : register.type);
    const start = (slots++ * CACHE_LINE) / slot.bytes;
    w.within(outside, () => slot.store('whole', slot.fixed(start), [register]));
    return { slot, start };
  };
  const results = work.gives ? spill(w.fit(constant(cells.type, 0), words)) : undefined;
  w.loop([active], ({ params: [left], exit }) => {
    exit(w.op('eq', left!, int(0)));
    const number = w.exactly('ctz', 'i32', left!);
    const read = (register: Value, from = 0): Value => {
      if (lanesOf(register) === 1) return register;
      const { slot, start } = spill(register);
      return slot.load('one', [slot.at(shift(linearOf(number), start + from))]);
    };
    const given = work.one({
      number,
      read,
      place: (indices) => cells.indexed(read(indices, first)),
      store: (place, register) => cells.store('one', place, [read(register)]),
    });
    results?.slot.store('one', results.slot.at(shift(linearOf(number), results.start)), [given!]);
    return [w.op('and', left!, w.op('sub', left!, int(1)))];
  });
  return results ? [results.slot.load('whole', [results.slot.fixed(results.start)], words)] : [];
}
