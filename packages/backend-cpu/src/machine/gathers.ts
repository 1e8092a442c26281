/** Accesses with an index for each lane. Here `i` is a register of indices. */
import { constant, int, isConstant, linearOf, shift, TRUE, type Value } from '@lanewise/core/compiler';
import { lanesOf, type Gather, type IndexPattern, type Lookup, type Scatter } from '../lowering/program.js';
import { forActiveLanes } from './active-lanes.js';
import { spillOf, type Cells, type Site } from './cells.js';
import { legalOperation } from './operations.js';
import type { Place } from './program.js';
import type { Piece, Registers } from './registers.js';
import { storeMasked } from './strided.js';
import { maskFor } from './vectors.js';
import { upTo } from './writer.js';

/** Runs are mostly the rows of a tile, which are too many for the processor's own prefetcher. */
const CELLS_AHEAD = 48;

type Operands = readonly [i: Value, mask: Value, ...Value[]];

/** Indices that are likely to follow a pattern are tried with masked moves first. */
function suitsPatterns({ writer, bytes }: Cells, [i]: Operands): boolean {
  return writer.target.hasMaskedMoves && bytes === 4 && lanesOf(i) > 1;
}

export function gather(registers: Registers, cells: Cells, access: Omit<Gather, 'kind' | 'array'>): Value[] {
  const w = cells.writer;
  const { args, rare, pattern, result } = access;
  return registers.pieces(result).map((piece) => {
    const operands = registers.operands(args, piece);
    if (piece.words === 0) {
      const load = (): Value[] => [cells.load('one', [cells.indexed(operands[0])])];
      return w.branch(w.likely(operands[1]), load, () => [constant(cells.type, 0)])[0]!;
    }
    const isNear = pattern === 'near';
    if (isNear && !rare && w.target.hasMaskedMoves && cells.bytes <= 4 && lanesOf(operands[0]) > 1)
      return gatherNear(cells, piece, operands);
    if (!pattern || isNear || !suitsPatterns(cells, operands))
      return gatherByLane(cells, piece, operands, rare);
    return PATTERNS[pattern](cells, operands, () => [
      gatherByLane(cells, piece, operands, rare || pattern !== 'runs'),
    ]);
  });
}

/** By plain loads, which beat the gather instruction on AMD, and on Intel with recent microcode. */
function gatherByLane(cells: Cells, piece: Piece, [index, active]: Operands, isRare: boolean): Value {
  const [w, { first, count, words }] = [cells.writer, piece];
  return cells.call(`gather${first}x${count}`, isRare, [index, active], (own, [i, mask]) => {
    // Lanes outside the mask read element 0, which even an empty array has.
    const safe = isConstant(mask, 1) ? i : w.exactly('and', 'i32', w.fit(i, words), mask);
    const placeOf = (lane: number): Place => own.indexed(safe, first + lane);
    const loaded = own.load('lanes', upTo(count).map(placeOf), words);
    return safe === i ? loaded : w.exactly('and', own.type, loaded, maskFor(w, mask, piece));
  })!;
}

/** Picks the lanes out of two whole vectors, if they are all there. */
function gatherNear(cells: Cells, piece: Piece, operands: Operands): Value {
  const [w, [i, mask, length], { words }] = [cells.writer, operands, piece];
  const first = w.extract(i, 0);
  const places = w.op('sub', i, first);
  const strays = w.across(
    'any',
    legalOperation(w, 'and', 'bool', [mask, w.op('leU', int(2 * words), places)]),
  );
  const fits = w.op('ltU', first, w.op('max', w.op('sub', length!, int(2 * words - 1)), int(0)));
  const picked = (): Value[] => {
    const [low, high] = [0, words].map((offset) =>
      w.exactly(
        'permute',
        cells.type,
        cells.load('whole', [cells.at(shift(linearOf(first), offset))], words),
        places,
      ),
    ) as [Value, Value];
    const both = w.exactly('select', cells.type, w.op('lt', places, int(words)), low, high);
    return [isConstant(mask, 1) ? both : w.exactly('and', cells.type, both, mask)];
  };
  return w.branch(w.op('and', fits, w.op('not', strays)), picked, () => [
    gatherByLane(cells, piece, operands, false),
  ])[0]!;
}

function rampLike({ writer }: Cells, i: Value): Value {
  return writer.constant('i32', upTo(lanesOf(i)));
}

function loadSome(cells: Cells, start: Value, i: Value, mask: Value): Value {
  return cells.load('masked', [cells.at(linearOf(start))], lanesOf(i), mask);
}

/** Flipped indices fill one aligned block, in an order that is its own inverse. */
function flipping(cells: Cells, i: Value): { isFlipped: Value; start: Value; flip: (value: Value) => Value } {
  const w = cells.writer;
  return {
    isFlipped: w.likely(w.across('all', w.op('eq', i, w.op('xor', rampLike(cells, i), w.extract(i, 0))))),
    start: w.op('and', w.extract(i, 0), int(-lanesOf(i))),
    flip: (value) => w.exactly('permute', value.type, value, i),
  };
}

type Pattern = (cells: Cells, operands: Operands, byLane: () => Value[]) => Value;

const PATTERNS: Readonly<Record<Exclude<IndexPattern, 'near'>, Pattern>> = {
  consecutive: (cells, [i, mask]) => loadSome(cells, cells.writer.extract(i, 0), i, mask),
  runs(cells, [i, mask], byLane) {
    const w = cells.writer;
    const starts = w.op('sub', i, rampLike(cells, i));
    const [head, tail] = [w.extract(starts, 0), w.extract(starts, lanesOf(i) - 1)];
    const within = (start: Value): Value => w.op('and', mask, w.op('eq', starts, start));
    cells.prefetch(shift(linearOf(tail), CELLS_AHEAD));
    const strays = w.across('any', w.exactly('andNot', 'bool', mask, w.op('or', within(head), within(tail))));
    const load = (start: Value): Value => loadSome(cells, start, i, within(start));
    return w.branch(
      w.likely(w.op('not', strays)),
      () => [w.exactly('or', cells.type, load(head), load(tail))],
      byLane,
    )[0]!;
  },
  flipped(cells, [i, mask], byLane) {
    const { isFlipped, start, flip } = flipping(cells, i);
    return cells.writer.branch(isFlipped, () => [flip(loadSome(cells, start, i, flip(mask)))], byLane)[0]!;
  },
};

export function scatter(registers: Registers, cells: Cells, { args, rare, pattern, lanes }: Scatter): void {
  for (const piece of registers.piecesOf(cells, lanes)) {
    const operands = registers.operands(args, piece);
    if (pattern !== 'flipped' || !suitsPatterns(cells, operands)) scatterByLane(cells, piece, operands, rare);
    else scatterFlipped(cells, piece, operands);
  }
}

function scatterByLane(cells: Cells, piece: Piece, operands: Operands, isShort: boolean): void {
  cells.call(`scatter${piece.first}x${piece.count}`, isShort, operands, (own, [i, mask, register]) =>
    forActiveLanes(own, { ...piece, mask, isShort, onlyStores: true }, (lane) =>
      lane.store(lane.place(i), register!),
    ),
  );
}

function scatterFlipped(cells: Cells, piece: Piece, operands: Operands): void {
  const [i, mask, register] = operands;
  const { isFlipped, start, flip } = flipping(cells, i);
  const whole = (): void => storeMasked(cells, cells.at(linearOf(start)), flip(register!), flip(mask));
  cells.writer.branch(isFlipped, whole, () => scatterByLane(cells, piece, operands, true));
}

export function lookUp(
  registers: Registers,
  site: Site,
  { args: [vector, lane], result, at }: Lookup,
): Value[] {
  const cells = spillOf(site, vector!);
  for (const [part, register] of registers.whole(vector!).entries())
    cells.store('whole', cells.fixed(part * lanesOf(register)), [register]);
  return gather(registers, cells, { args: [lane!, TRUE], rare: false, result, at });
}
