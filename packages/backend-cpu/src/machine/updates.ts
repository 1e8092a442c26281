/** Atomics, and the plain updates that stand in for them where only one core can see the memory. */
import { constant, FALSE, int, type AtomicOp, type Value } from '@lanewise/core/compiler';
import { combinerOf } from '../lowering/combiners.js';
import { lanesOf, type Update } from '../lowering/program.js';
import { forActiveLanes } from './active-lanes.js';
import type { Cells } from './cells.js';
import { legalOperation } from './operations.js';
import type { Atomic, Place } from './program.js';
import type { Piece, Registers } from './registers.js';
import { upTo } from './writer.js';

type UpdateKind = Pick<Update, 'op' | 'contended'>;

/** These nearly always change the element, so a look at it first would only cost a second cache miss. */
const ALWAYS_WRITTEN: ReadonlySet<AtomicOp> = new Set(['add', 'sub', 'xor']);

function newValue({ writer: w, element }: Cells, op: AtomicOp, old: Value, [a, b]: readonly Value[]): Value {
  if (op === 'exchange') return a!;
  if (op === 'compareExchange') return w.op('select', w.op('eq', old, a!), b!, old);
  return legalOperation(w, combinerOf(op, element)!, old.type, [old, a!]);
}

/** Gives the old element. */
function updateCell(
  cells: Cells,
  { op, contended }: UpdateKind,
  place: Place,
  operands: readonly Value[],
): Value {
  const w = cells.writer;
  if (!contended) {
    const old = cells.load('one', [place]);
    cells.store('one', place, [newValue(cells, op, old, operands)]);
    return old;
  }
  if (cells.type === 'i32' && ALWAYS_WRITTEN.has(op))
    return cells.atomic(op as Atomic['op'], place, operands);
  // An update that changes nothing is only a load, which leaves the cache line shared among the cores.
  const bits = cells.asBits();
  const first = bits.atomic('load', place, []);
  if (cells.type === 'i32' && op !== 'min' && op !== 'max') {
    const stays = w.op('eq', newValue(cells, op, first, operands), first);
    return w.branch(
      stays,
      () => [first],
      () => [cells.atomic(op, place, operands)],
    )[0]!;
  }
  return w.loop([first], ({ params: [seen], exit }) => {
    const old = cells.reinterpret(seen!);
    const next = bits.reinterpret(newValue(cells, op, old, operands));
    exit(w.exactly('eq', 'bool', next, seen!), [old]);
    const found = bits.atomic('compareExchange', place, [seen!, next]);
    exit(w.exactly('eq', 'bool', found, seen!), [old]);
    return [found];
  })[0]!;
}

/** `ownsBuffer` gives a condition under which a contended update may be a plain one. */
export function updateLanes(
  registers: Registers,
  cells: Cells,
  update: Update,
  ownsBuffer: () => Value,
): readonly Value[] {
  const plainly = (): Value[] => writeUpdate(registers, cells, { ...update, contended: false });
  if (!update.contended) return plainly();
  const isOwn = ownsBuffer();
  return cells.writer.branch(update.rare ? FALSE : isOwn, plainly, () =>
    writeUpdate(registers, cells, update),
  );
}

function writeUpdate(registers: Registers, cells: Cells, update: Update): Value[] {
  const { op, contended, isUsed: gives, rare, args, result } = update;
  const w = cells.writer;
  // Beside a locked instruction a call costs nothing, and so does a test for each lane.
  const isShort = contended || rare;
  const mayBeIdle = !rare && cells.type === 'i32' && !ALWAYS_WRITTEN.has(op) && op !== 'exchange';
  return registers.pieces(result).map((piece) => {
    const write = (own: Cells, [i, mask, ...values]: readonly Value[]): Value | undefined => {
      const byLane = (active: Value, isSparse: boolean): Value | undefined =>
        forActiveLanes(own, { ...piece, mask: active, isShort: isSparse, gives }, (lane) =>
          updateCell(own, update, lane.place(i!), values.map(lane.read)),
        );
      if (!mayBeIdle || piece.words === 0 || !(contended || lanesOf(i!) === 1)) return byLane(mask!, isShort);
      // The lanes that change nothing take their turns first, all at once.
      const seen = loadLanes(own, piece, i!, mask!);
      const changes = w.op('and', w.op('ne', newValue(own, op, seen, values), seen), mask!);
      const found = w.branch(
        w.across('any', w.fit(changes, piece.words)),
        () => [byLane(changes, true) ?? []].flat(),
        () => (gives ? [seen] : []),
      )[0];
      return found && w.op('select', changes, found, w.op('select', mask!, seen, int(0)));
    };
    const name = `${contended ? 'atomic' : 'update'}_${op}${gives ? '' : '_blind'}${piece.first}x${piece.count}`;
    const operands = registers.operands(args, piece);
    const old =
      piece.words === 0 ? write(cells, operands) : cells.call(name, isShort && !mayBeIdle, operands, write);
    return old ?? constant(result.type, 0);
  });
}

/** What each lane's element holds now. An idle lane reads element 0. */
function loadLanes(cells: Cells, { count, words }: Piece, indices: Value, mask: Value): Value {
  const w = cells.writer;
  const isShared = lanesOf(indices) === 1;
  const safe = w.op('select', isShared && lanesOf(mask) > 1 ? w.across('any', mask) : mask, indices, int(0));
  const load = (lane: number): Value => cells.atomic('load', cells.indexed(safe, lane), []);
  return isShared ? w.fit(load(0), words) : w.join(upTo(count).map(load));
}
