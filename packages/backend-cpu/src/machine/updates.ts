/** Atomics, and the plain updates that stand in for them where only one core can see the memory. */
import { constant, FALSE, type AtomicOp, type Value } from '@lanewise/core/compiler';
import { combinerOf } from '../lowering/combiners.js';
import type { Update } from '../lowering/program.js';
import { forActiveLanes } from './active-lanes.js';
import type { Cells } from './cells.js';
import type { Atomic, Place } from './program.js';
import type { Registers } from './registers.js';

type UpdateKind = Pick<Update, 'op' | 'contended'>;

/** These nearly always change the element, so a look at it first would only cost a second cache miss. */
const ALWAYS_WRITTEN: ReadonlySet<AtomicOp> = new Set(['add', 'sub', 'xor']);

function newValue({ writer: w, element }: Cells, op: AtomicOp, old: Value, [a, b]: readonly Value[]): Value {
  if (op === 'exchange') return a!;
  if (op === 'compareExchange') return w.op('select', w.op('eq', old, a!), b!, old);
  return w.op(combinerOf(op, element)!, old, a!);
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
  // Beside a locked instruction a call costs nothing, and so does a test for each lane.
  const isShort = contended || rare;
  return registers.pieces(result).map((piece) => {
    const write = (own: Cells, [i, mask, ...values]: readonly Value[]): Value | undefined =>
      forActiveLanes(own, { ...piece, mask: mask!, isShort, gives }, (lane) =>
        updateCell(own, update, lane.place(i!), values.map(lane.read)),
      );
    const name = `${contended ? 'atomic' : 'update'}_${op}${gives ? '' : '_blind'}${piece.first}x${piece.count}`;
    const operands = registers.operands(args, piece);
    const old = piece.words === 0 ? write(cells, operands) : cells.call(name, isShort, operands, write);
    return old ?? constant(result.type, 0);
  });
}
