/** Atomics, and the plain updates that stand in for them where only one core can see the memory. */
import { constant, type AtomicOp, type ElementType, type Value } from '@lanewise/core/compiler';
import { combinerOf } from '../lowering/combiners.js';
import { lanesOf, type Update } from '../lowering/program.js';
import { forActiveLanes } from './active-lanes.js';
import type { Cells } from './cells.js';
import { formOf, type Place } from './program.js';
import type { Registers } from './registers.js';
import type { MachineWriter } from './writer.js';

export interface UpdateKind {
  readonly op: AtomicOp;
  readonly element: ElementType;
  readonly contended: boolean;
}

function newValue(
  w: MachineWriter,
  { op, element }: UpdateKind,
  old: Value,
  [a, b]: readonly Value[],
): Value {
  if (op === 'exchange') return a!;
  if (op === 'compareExchange') return w.op('select', w.op('eq', old, a!), b!, old);
  return w.op(combinerOf(op, element)!, old, a!);
}

/** The cells of an array as whole numbers, which compare by their bits. */
export function bitsOf(cells: Cells): Cells {
  return cells.as(cells.bytes === 8 ? 'i64' : 'i32');
}

export function reinterpret(w: MachineWriter, value: Value, like: Cells): Value {
  const form = like.cell === 'i64' ? 'i64' : like.type;
  return formOf(value) === form ? value : w.exactly('bitcast', form, value);
}

/** Gives the old element. */
export function updateCell(cells: Cells, kind: UpdateKind, place: Place, operands: readonly Value[]): Value {
  const w = cells.writer;
  const { op, contended } = kind;
  if (!contended) {
    const old = cells.load('one', [place]);
    cells.store('one', place, [newValue(w, kind, old, operands)]);
    return old;
  }
  const isExtreme = op === 'min' || op === 'max';
  if (cells.type === 'i32' && !isExtreme) return cells.atomic(op, place, operands);
  const bits = bitsOf(cells);
  return w.loop([bits.load('one', [place])], ({ params: [seen], exit }) => {
    const old = reinterpret(w, seen!, cells);
    const next = reinterpret(w, newValue(w, kind, old, operands), bits);
    // An update that changes nothing leaves the cache line shared.
    if (isExtreme) exit(w.exactly('eq', 'bool', next, seen!), [old]);
    const found = bits.atomic('compareExchange', place, [seen!, next]);
    exit(w.exactly('eq', 'bool', found, seen!), [old]);
    return [found];
  })[0]!;
}

/** Without `isUsed`, what it gives for the result means nothing. */
export function updateLanes(
  registers: Registers,
  cells: Cells,
  update: Update,
  element: ElementType,
  isUsed: boolean,
): Value[] {
  const { op, contended, rare, result } = update;
  const [index, masks, ...values] = update.args as [Value, Value, ...Value[]];
  const lanes = lanesOf(result);
  return registers.splitOf(result).parts.map((part) => {
    const run = registers.runOf(cells.type, lanes, masks, part);
    const operands = [
      registers.indicesFor(cells.type, index, part),
      run.mask,
      ...values.map((value) => registers.part(value, part)),
    ];
    // Beside a locked instruction a call costs nothing, and so does a test for each lane.
    const isRare = contended || rare;
    const write = (own: Cells, i: Value, mask: Value, ...given: Value[]): Value | undefined =>
      forActiveLanes(
        own,
        { ...run, mask },
        {
          isShort: isRare,
          gives: isUsed,
          one: (lane) =>
            updateCell(
              own,
              { op, element, contended },
              lane.place(i),
              given.map((one) => lane.read(one)),
            ),
        },
      );
    const name = `${contended ? 'atomic' : 'update'}_${op}_${element}_${run.first}x${run.count}${isUsed ? '' : '_blind'}`;
    const old =
      lanes === 1
        ? write(cells, ...(operands as [Value, Value]))
        : cells.call({ name, isRare, writes: true }, operands, write);
    return old ?? constant(result.type, 0);
  });
}
