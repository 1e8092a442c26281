/** Accesses whose lanes are evenly spaced. */
import {
  constant,
  int,
  isConstant,
  linearOf,
  plus,
  scale,
  shift,
  type Linear,
  type Value,
} from '@lanewise/core/compiler';
import { CACHE_LINE } from '../limits.js';
import {
  lanesOf,
  type Prefetch,
  type SpacedAccess,
  type Strided,
  type StridedLoad,
  type StridedStore,
} from '../lowering/program.js';
import { forActiveLanes } from './active-lanes.js';
import type { Cells } from './cells.js';
import { wordsOf, type Place } from './program.js';
import type { Registers, Split } from './registers.js';
import { upTo } from './writer.js';

/** Where the cell of a lane is, by the lane's number. */
type Places = (lane: Linear) => Place;

/** A longer stretch is filled by a loop. */
const MAX_UNROLLED_STORES = 64;

const nth = (lane: number): Linear => linearOf(int(lane));

function placesOf(
  registers: Registers,
  cells: Cells,
  { address, stride, products }: Omit<Strided, 'array'>,
): Places {
  const first = registers.form(address);
  const stepping = new Set([...(products?.keys() ?? [])].map((variable) => registers.part(variable)));
  return (lane) => cells.at(plus(first, scale(lane, stride)), stepping);
}

function loadParts(
  cells: Cells,
  { words, lanesEach, parts }: Split,
  places: Places,
  stride?: number,
): Value[] {
  return parts.map((part) => {
    const lanes = upTo(lanesEach).map((lane) => part * lanesEach + lane);
    if (stride === 1) return cells.load('whole', [places(nth(lanes[0]!))], words);
    if (stride !== -1)
      return cells.load(
        'lanes',
        lanes.map((lane) => places(nth(lane))),
        words,
      );
    const backwards = cells.load('whole', [places(nth(lanes.at(-1)!))], words);
    return cells.writer.shuffle(cells.type, backwards, backwards, upTo(lanesEach).toReversed());
  });
}

export function loadStrided(registers: Registers, cells: Cells, load: StridedLoad): Value[] {
  const places = placesOf(registers, cells, load);
  if (lanesOf(load.result) > 1) return loadParts(cells, registers.splitOf(load.result), places, load.stride);
  const scalar = cells.load('one', [places(nth(0))]);
  if (cells.bytes >= 4)
    cells.writer.offerSplat(scalar, cells.load('splat', [places(nth(0))], cells.writer.target.width));
  return [scalar];
}

function storeParts(
  registers: Registers,
  cells: Cells,
  places: Places,
  { args, lanes, stride }: Pick<StridedStore, 'args' | 'lanes'> & { stride?: number },
): void {
  const w = cells.writer;
  const [value, masks] = args as [Value, Value];
  const { words, lanesEach: count, parts } = registers.split(cells.type, lanes);
  for (const part of parts) {
    const register = registers.part(value, part);
    const placeOf = (lane: Value): Place => places(shift(linearOf(lane), part * count));
    const whole = (): void => cells.store('whole', placeOf(int(0)), [w.fit(register, words)]);
    const run = registers.runOf(cells.type, lanes, masks, part);
    if (wordsOf(run.mask) > 0 && cells.bytes >= 4 && w.target.hasMaskedMoves) {
      storeMasked(cells, placeOf(int(0)), w.fit(register, words), registers.maskFor(cells.type, masks, part));
      continue;
    }
    forActiveLanes(cells, run, {
      isShort: false,
      one: (lane) => lane.store(placeOf(lane.number), register),
      ...(stride === 1 && count > 1 && { whole }),
    });
  }
}

export function storeMasked(cells: Cells, place: Place, register: Value, mask: Value): void {
  const w = cells.writer;
  const bits = w.across('laneBits', w.fit(mask, wordsOf(register)));
  w.branch(
    w.op('eq', bits, int(2 ** wordsOf(register) - 1)),
    () => cells.store('whole', place, [register]),
    () => cells.store('masked', place, [register, w.fit(mask, wordsOf(register))]),
  );
}

export function storeStrided(registers: Registers, cells: Cells, store: StridedStore): void {
  storeParts(registers, cells, placesOf(registers, cells, store), store);
}

export function accessSpaced(
  registers: Registers,
  cells: Cells,
  { args, lanes }: SpacedAccess,
): readonly Value[] {
  const w = cells.writer;
  const [first, stride, value] = args as [Value, Value, Value?];
  const [start, step] = [linearOf(registers.part(first)), registers.part(stride)];
  const access = (by: Value) => (): Value[] | void => {
    const places: Places = (lane) => cells.at(plus(start, scale(linearOf(by), lane.offset)));
    const known = isConstant(by, 1) ? 1 : undefined;
    if (!value) return loadParts(cells, registers.split(cells.type, lanes), places, known);
    return storeParts(registers, cells, places, {
      args: [value, constant('bool', 1)],
      lanes,
      ...(known && { stride: known }),
    });
  };
  return w.branch(w.op('eq', step, int(1)), access(int(1)), access(step));
}

export function prefetchLines(registers: Registers, cells: Cells, { address, lanes }: Prefetch): void {
  if (!cells.writer.target.hasPrefetch) return;
  for (let lane = 0; lane < lanes; lane += CACHE_LINE / cells.bytes)
    cells.prefetch(cells.at(shift(registers.form(address), lane)));
}

/** Sets whole cache lines, as scratch arrays have. A call would spill every register. */
export function fillLines(cells: Cells, lines: Value, value: Value): void {
  const w = cells.writer;
  const { width } = w.target;
  const [perLine, register] = [CACHE_LINE / cells.bytes, w.fit(value, width)];
  const fill = (line: Value): void => {
    for (let cell = 0; cell < perLine; cell += lanesOf(register))
      cells.store('whole', cells.at(shift(scale(linearOf(line), perLine), cell)), [register]);
  };
  const isShort =
    lines.kind === 'constant' && (lines.value * CACHE_LINE) / (4 * width) <= MAX_UNROLLED_STORES;
  if (isShort) for (const line of upTo(lines.value)) fill(int(line));
  else w.count(int(0), lines, fill);
}
