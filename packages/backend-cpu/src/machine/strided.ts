/** Accesses whose lanes are evenly spaced. */
import { int, linearOf, plus, scale, shift, TRUE, type Linear, type Value } from '@lanewise/core/compiler';
import { CACHE_LINE } from '../limits.js';
import type { NarrowBits } from '../lowering/narrow-ways.js';
import { lanesOf, type SpacedAccess, type StridedLoad, type StridedStore } from '../lowering/program.js';
import { forActiveLanes } from './active-lanes.js';
import type { Cells } from './cells.js';
import { fitPacked } from './packed.js';
import { wordsOf, type Place } from './program.js';
import type { Piece, Registers } from './registers.js';
import { maskFor } from './vectors.js';
import { upTo } from './writer.js';

/** A longer stretch is filled by a loop. */
const MAX_UNROLLED_STORES = 64;

/** Lane `n` is at cell `start + n * stride`. Only a stride of 1 can have a mask. */
class Lanes {
  readonly #cells: Cells;
  readonly #start: Linear;
  readonly #stride: Linear;
  readonly #unwrapped: readonly Value[];

  constructor(cells: Cells, start: Linear, stride: Value, unwrapped: readonly Value[] = []) {
    this.#cells = cells;
    this.#start = start;
    this.#stride = linearOf(stride);
    this.#unwrapped = unwrapped;
  }

  load(piece: Piece): Value {
    const [cells, { count, words }] = [this.#cells, piece];
    const w = cells.writer;
    const placeOf = (lane: number): Place => this.#place(piece, int(lane));
    if (words === 0) return loadCell(cells, placeOf(0));
    if (this.#steps(1)) return cells.load('whole', [placeOf(0)], words);
    if (!this.#steps(-1)) return cells.load('lanes', upTo(count).map(placeOf), words);
    const backwards = cells.load('whole', [placeOf(count - 1)], words);
    return w.shuffle(cells.type, count, [backwards, backwards], (lane) => count - 1 - lane);
  }

  store(piece: Piece, [register, mask]: readonly [Value, Value, ...Value[]]): void {
    const cells = this.#cells;
    const w = cells.writer;
    if (lanesOf(mask) > 1 && cells.bytes >= 4 && w.target.hasMaskedMoves)
      return storeMasked(
        cells,
        this.#place(piece, int(0)),
        w.fit(register, piece.words),
        maskFor(w, mask, piece),
      );
    const whole = (): void =>
      cells.store('whole', this.#place(piece, int(0)), [w.fit(register, piece.words)]);
    const work = {
      ...piece,
      mask,
      onlyStores: true,
      whole: this.#steps(1) && piece.words > 0 ? whole : undefined,
    };
    forActiveLanes(cells, work, (lane) => lane.store(this.#place(piece, lane.number), register));
  }

  #steps(by: number): boolean {
    return this.#stride.terms.length === 0 && this.#stride.offset === by;
  }

  #place({ part, count }: Piece, lane: Value): Place {
    const number = shift(linearOf(lane), part * count);
    const distance =
      lane.kind === 'constant' ? scale(this.#stride, number.offset) : scale(number, this.#stride.offset);
    return this.#cells.at(plus(this.#start, distance), this.#unwrapped);
  }
}

function loadCell(cells: Cells, place: Place): Value {
  const [w, scalar] = [cells.writer, cells.load('one', [place])];
  if (cells.bytes >= 4) w.offerSplat(scalar, cells.load('splat', [place], w.target.width));
  return scalar;
}

function accessCell(
  registers: Registers,
  cells: Cells,
  place: Place,
  { kind, args }: StridedLoad | StridedStore,
): Value[] | void {
  if (kind === 'load') return [loadCell(cells, place)];
  cells.writer.branch(registers.part(args[1]!), () => cells.store('one', place, [registers.part(args[0]!)]));
}

export function storeMasked(cells: Cells, place: Place, register: Value, given: Value): void {
  const w = cells.writer;
  const mask = w.fit(given, wordsOf(register));
  const bits = w.across('laneBits', mask);
  // On AMD, even an empty one takes dozens of cycles.
  w.branch(
    w.op('eq', bits, int(2 ** wordsOf(register) - 1)),
    () => cells.store('whole', place, [register]),
    () => w.branch(w.op('ne', bits, int(0)), () => cells.store('masked', place, [register, mask])),
  );
}

/** `elsewhere` is another address for it, in the machine's values. */
export function accessStrided(
  registers: Registers,
  cells: Cells,
  access: StridedLoad | StridedStore,
  elsewhere?: Linear,
): Value[] | void {
  const unwrapped = elsewhere ? [] : access.unwrapped?.map((variable) => registers.part(variable));
  const start = elsewhere ?? registers.form(access.address);
  const bits = registers.widths.ways.get(access.result ?? access)?.bits as NarrowBits | undefined;
  if (bits) {
    const count = (32 * cells.writer.target.width) / bits;
    const placeOf = (part: number): Place => cells.at(shift(start, part * count), unwrapped);
    if (access.kind === 'load')
      return upTo(registers.countOf(access.result)).map((part) => cells.loadPacked(placeOf(part), bits));
    for (const part of upTo(access.lanes / count))
      cells.storePacked(
        placeOf(part),
        bits,
        fitPacked(cells.writer, registers.held(access.args[0]!, bits, part), bits),
      );
    return;
  }
  // An index that is in bounds by itself has no sign to extend.
  const [[term, factor] = [undefined, 0]] = start.terms;
  const isOneCell = (access.kind === 'load' ? lanesOf(access.result) : access.lanes) === 1;
  if (isOneCell && start.terms.length === 1 && factor === 1 && start.offset === 0 && !unwrapped?.length)
    return accessCell(registers, cells, cells.indexed(term!), access);
  const lanes = new Lanes(cells, start, int(access.stride), unwrapped);
  if (access.kind === 'load') return registers.pieces(access.result).map((piece) => lanes.load(piece));
  for (const piece of registers.piecesOf(cells, access.lanes))
    lanes.store(piece, registers.operands(access.args, piece));
}

export function accessSpaced(registers: Registers, cells: Cells, access: SpacedAccess): readonly Value[] {
  const w = cells.writer;
  const [stride, value] = access.args as [Value, Value];
  const [pieces, step] = [registers.piecesOf(cells, access.lanes), registers.part(stride)];
  const by = (cellsApart: Value) => (): Value[] | void => {
    const lanes = new Lanes(cells, registers.form(access.address), cellsApart);
    if (access.result) return pieces.map((piece) => lanes.load(piece));
    for (const piece of pieces) lanes.store(piece, registers.operands([value, TRUE], piece));
  };
  return w.branch(w.op('eq', step, int(1)), by(int(1)), by(step));
}

/** Sets whole cache lines, as scratch arrays have. A call would spill every register. */
export function fillLines(cells: Cells, lines: Value, value: Value): void {
  const w = cells.writer;
  const [perLine, register] = [CACHE_LINE / cells.bytes, w.fit(value, w.target.width)];
  const fill = (line: Value): void => {
    for (let cell = 0; cell < perLine; cell += lanesOf(register))
      cells.store('whole', cells.at(shift(scale(linearOf(line), perLine), cell)), [register]);
  };
  if (lines.kind === 'variable' || lines.value * perLine > MAX_UNROLLED_STORES * lanesOf(register))
    w.count(int(0), lines, fill);
  else for (const line of upTo(lines.value)) fill(int(line));
}
