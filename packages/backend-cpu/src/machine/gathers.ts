/** Accesses with an index for each lane. */
import { constant, int, isConstant, linearOf, shift, TRUE, type Value } from '@lanewise/core/compiler';
import { lanesOf, type Gather, type IndexPattern, type Lookup, type Scatter } from '../lowering/program.js';
import { forActiveLanes, type LaneRun } from './active-lanes.js';
import { Cells, type Site } from './cells.js';
import { wordsOf, wordsPerLane, type Place } from './program.js';
import type { Registers } from './registers.js';
import { storeMasked } from './strided.js';
import { upTo } from './writer.js';

/** Runs are mostly the rows of a tile, which are too many for the processor's own prefetcher. */
const CELLS_AHEAD = 48;

/** Indices that are likely to follow a pattern are tried with masked moves first. */
function suitsPatterns({ writer, bytes }: Cells, indices: Value): boolean {
  return writer.target.hasMaskedMoves && bytes === 4 && lanesOf(indices) > 1;
}

export function gather(
  registers: Registers,
  cells: Cells,
  { args, rare, pattern, result }: Pick<Gather, 'args' | 'rare' | 'pattern' | 'result'>,
): readonly Value[] {
  const w = cells.writer;
  const [index, masks] = args as [Value, Value];
  if (lanesOf(result) === 1) {
    const load = (): Value[] => [cells.load('one', [cells.indexed(registers.part(index))])];
    return w.branch(w.likely(registers.part(masks)), load, () => [constant(cells.type, 0)]);
  }
  return registers.splitOf(result).parts.map((part) => {
    const run = registers.runOf(cells.type, lanesOf(result), masks, part);
    const indices = registers.indicesFor(cells.type, index, part);
    if (!pattern || !suitsPatterns(cells, indices)) return gatherByLane(registers, cells, run, indices, rare);
    return cells.call(
      { name: `${pattern}_${rare}`, isRare: false, writes: false },
      [indices, run.mask],
      (own, i, mask) =>
        PATTERNS[pattern](own, i, mask, () => [
          gatherByLane(registers, own, { ...run, mask }, i, rare || pattern !== 'runs'),
        ]),
    )!;
  });
}

/** By plain loads, which beat the gather instruction on AMD, and on Intel with recent microcode. */
function gatherByLane(
  registers: Registers,
  cells: Cells,
  { mask: given, first, count }: LaneRun,
  indices: Value,
  isRare: boolean,
): Value {
  const w = cells.writer;
  const words = count * wordsPerLane(cells.type);
  return cells.call(
    { name: `gather${first}x${count}`, isRare, writes: false },
    [indices, given],
    (own, i, mask) => {
      const load = (from: Value): Value =>
        own.load(
          'lanes',
          upTo(count).map((lane) => own.indexed(from, first + lane)),
          words,
        );
      if (isConstant(mask, 1)) return load(i);
      // Lanes outside the mask read element 0, which even an empty array has.
      const loaded = load(w.exactly('and', 'i32', w.fit(i, words), mask));
      return w.exactly(
        'and',
        own.type,
        loaded,
        count < words ? registers.widenMask(mask, first / count) : mask,
      );
    },
  )!;
}

function startingAt(cells: Cells, index: Value, beyond = 0): Place {
  return cells.at(shift(linearOf(index), beyond));
}

function rampLike({ writer }: Cells, indices: Value): Value {
  return writer.constant('i32', upTo(lanesOf(indices)));
}

/** Flipped indices fill one aligned block, in an order that is its own inverse. */
function ifFlipped(
  cells: Cells,
  i: Value,
  whole: (block: Place) => Value[] | void,
  otherwise: () => Value[] | void,
): Value {
  const w = cells.writer;
  const isFlipped = w.across('all', w.op('eq', i, w.op('xor', rampLike(cells, i), w.extract(i, 0))));
  const block = (): Place => startingAt(cells, w.op('and', w.extract(i, 0), int(-lanesOf(i))));
  return w.branch(w.likely(isFlipped), () => whole(block()), otherwise)[0]!;
}

function permuted({ writer }: Cells, value: Value, i: Value): Value {
  return lanesOf(value) === 1 ? value : writer.exactly('permute', value.type, value, i);
}

const PATTERNS: Readonly<
  Record<IndexPattern, (cells: Cells, i: Value, mask: Value, byLane: () => Value[]) => Value>
> = {
  consecutive: (cells, i, mask) =>
    cells.load('masked', [startingAt(cells, cells.writer.extract(i, 0))], wordsOf(i), mask),
  runs(cells, i, mask, byLane) {
    const w = cells.writer;
    const starts = w.op('sub', i, rampLike(cells, i));
    const ends = [0, lanesOf(i) - 1].map((lane) => w.extract(starts, lane));
    const [head, tail] = ends.map((start) => w.op('and', mask, w.op('eq', starts, start))) as [Value, Value];
    if (w.target.hasPrefetch) cells.prefetch(startingAt(cells, ends[1]!, CELLS_AHEAD));
    const strays = w.across('any', w.exactly('andNot', 'bool', mask, w.op('or', head, tail)));
    const load = (run: Value, end: number): Value =>
      cells.load('masked', [startingAt(cells, ends[end]!)], wordsOf(i), run);
    return w.branch(
      w.likely(w.op('not', strays)),
      () => [w.exactly('or', cells.type, load(head, 0), load(tail, 1))],
      byLane,
    )[0]!;
  },
  flipped: (cells, i, mask, byLane) =>
    ifFlipped(
      cells,
      i,
      (block) => [permuted(cells, cells.load('masked', [block], wordsOf(i), permuted(cells, mask, i)), i)],
      byLane,
    ),
};

export function scatter(registers: Registers, cells: Cells, { args, rare, pattern, lanes }: Scatter): void {
  const [index, masks, value] = args as [Value, Value, Value];
  for (const part of registers.split(cells.type, lanes).parts) {
    const run = registers.runOf(cells.type, lanes, masks, part);
    const operands = [registers.indicesFor(cells.type, index, part), run.mask, registers.part(value, part)];
    const byLane = (target: Cells, given: readonly Value[], isRare: boolean): void =>
      void target.call(
        { name: `scatter${run.first}x${run.count}`, isRare, writes: true },
        given,
        (own, i, mask, register) => {
          forActiveLanes(
            own,
            { ...run, mask },
            { isShort: isRare, one: (lane) => lane.store(lane.place(i), register) },
          );
        },
      );
    if (pattern !== 'flipped' || !suitsPatterns(cells, operands[0]!)) byLane(cells, operands, rare);
    else
      cells.call(
        { name: 'flipped_scatter', isRare: false, writes: true },
        operands,
        (own, i, mask, register) => {
          const whole = (block: Place): void =>
            storeMasked(
              own,
              block,
              own.writer.fit(permuted(own, register, i), wordsOf(i)),
              permuted(own, mask, i),
            );
          ifFlipped(own, i, whole, () => byLane(own, [i, mask, register], true));
        },
      );
  }
}

export function lookUp(registers: Registers, site: Site, { args, result }: Lookup): readonly Value[] {
  const [vector, lane] = args as [Value, Value];
  const cells = new Cells(site, site.spill, vector.type === 'bool' ? 'i32' : vector.type);
  for (const [part, register] of registers.whole(vector).entries())
    cells.store('whole', cells.fixed(part * lanesOf(register)), [register]);
  return gather(registers, cells, { args: [lane, TRUE], rare: false, result });
}
