/** The lowering's instructions on whole vectors, one register at a time. Each gives the registers of its result. */
import { int, type Operation, type Value } from '@lanewise/core/compiler';
import { lanesOf, type Across } from '../lowering/program.js';
import { floatExtreme, legalOperation } from './operations.js';
import type { Piece, Registers } from './registers.js';
import type { MachineWriter } from './writer.js';

export function splitOperation(registers: Registers, operation: Operation, signShows: boolean): Value[] {
  const { op, args, result } = operation;
  const w = registers.writer;
  const fromDouble = args[0]!.type === 'f64';
  const toDouble = result.type === 'f64';
  return registers.pieces(result).map((piece) => {
    if (piece.words > 0 && op !== 'select' && fromDouble !== toDouble)
      return (toDouble ? widen : narrow)(registers, operation, piece);
    const operands = registers.operands(args, piece);
    if (op === 'select') operands[0] = maskFor(w, operands[0], piece);
    if ((op === 'min' || op === 'max') && result.type !== 'i32')
      return floatExtreme(w, op, operands[0], operands[1], signShows);
    return legalOperation(w, op, result.type, operands);
  });
}

/** For doubles, half of the mask's lanes fill a register. */
export function maskFor(w: MachineWriter, mask: Value, { first, count, words }: Piece): Value {
  if (count === words || lanesOf(mask) === 1) return mask;
  return (
    w.halves.get(mask)?.[first / count] ??
    w.shuffle('bool', words, [mask, mask], (word) => first + (word >> 1))
  );
}

/** Makes doubles from one half of a register. */
function widen(registers: Registers, { op, args }: Operation, piece: Piece): Value {
  const [w, { first, words }] = [registers.writer, piece];
  const [a, b] = registers.operands(args, piece);
  if (op !== 'fromWords') {
    const low = w.shuffle(a.type, words, [a, a], (lane) => lane | first);
    return w.exactly('widen', 'f64', low);
  }
  return w.exactly(
    'bitcast',
    'f64',
    w.shuffle('i32', words, [b, a], (word) => (word % 2) * words + first + (word >> 1)),
  );
}

/** Makes one register from two of doubles. */
function narrow(registers: Registers, { op, args, result }: Operation, { part, words }: Piece): Value {
  const w = registers.writer;
  const halves = [2 * part, 2 * part + 1].map((half) => {
    const operands = args.map((arg) => w.fit(registers.part(arg, half), words));
    return result.type === 'bool' ? w.op(op, ...operands) : operands[0]!;
  });
  if (op === 'toInt' || op === 'toFloat') return w.exactly('narrow', result.type, ...halves);
  const packed = w.shuffle(result.type, words, halves, (lane) => 2 * lane + Number(op === 'highWord'));
  if (result.type === 'bool') w.halves.set(packed, halves);
  return packed;
}

export function acrossLanes(registers: Registers, { op, args }: Across): Value[] {
  const w = registers.writer;
  const bits = op === 'any' || op === 'all' ? registers.bitsOf(args[0]!) : 32;
  const parts = registers.whole(args[0]!, args[0], bits);
  const lanes = lanesOf(parts[0]!);
  const combined = (by: 'or' | 'and' | 'add'): Value => parts.reduce((all, part) => w.op(by, all, part));
  switch (op) {
    case 'any':
    case 'all': {
      const mask = w.fit(combined(op === 'any' ? 'or' : 'and'), lanes);
      if (bits === 32) return [w.across(op, mask)];
      // Narrow lanes are tested a word at a time.
      const all = w.across('all', w.exactly('eq', 'bool', mask, int(op === 'any' ? 0 : -1)));
      return [op === 'any' ? w.op('not', all) : all];
    }
    case 'first':
      return [w.extract(parts[0]!, 0)];
    case 'sum': {
      let sums = combined('add');
      for (let gap = lanes / 2; gap >= 1; gap /= 2) {
        const swapped = w.shuffle(sums.type, lanes, [sums, sums], (lane) => lane ^ gap);
        sums = w.op('add', sums, swapped);
      }
      return [w.extract(sums, 0)];
    }
    case 'prefix':
      return prefixSums(w, parts, lanes);
  }
}

/** Of integers. */
function prefixSums(w: MachineWriter, parts: readonly Value[], lanes: number): Value[] {
  let before: Value = int(0);
  return parts.map((part) => {
    let sums = part;
    for (let gap = 1; gap < lanes; gap *= 2) {
      const moved = w.shuffle('i32', lanes, [int(0), sums], (lane) => lanes + lane - gap);
      sums = w.op('add', sums, moved);
    }
    sums = w.op('add', sums, before);
    before = w.shuffle('i32', lanes, [sums, sums], () => lanes - 1);
    return w.op('sub', sums, part);
  });
}
