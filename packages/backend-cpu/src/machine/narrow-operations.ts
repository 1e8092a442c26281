/** The ways of `lowering/narrow-ways.ts`, in the operations that a machine has. */
import { int, INT_MAX, isConstant, type Value, type Variable } from '@lanewise/core/compiler';
import {
  fits,
  limitsOf,
  type Comparison,
  type LaneBits,
  type NarrowBits,
  type NarrowOp,
  type Way,
} from '../lowering/narrow-ways.js';
import { lanesOf } from '../lowering/program.js';
import { unsignedQuotient } from './division.js';
import { fitPacked, truncate } from './packed.js';
import type { PackedOp } from './program.js';
import type { Registers } from './registers.js';
import { upTo, type MachineWriter } from './writer.js';

/** The names that gain a `U` for lanes with no sign. */
type Signed<Op = PackedOp> = Op extends `${infer Name}U` ? Name & PackedOp : never;

/** Writes operations on lanes of one size and sign. A scalar stands for a register of it. */
class Lanes {
  readonly writer: MachineWriter;
  readonly bits: NarrowBits;
  readonly isSigned: boolean;

  constructor(writer: MachineWriter, bits: NarrowBits, isSigned = false) {
    this.writer = writer;
    this.bits = bits;
    this.isSigned = isSigned;
  }

  op(op: PackedOp, ...operands: Value[]): Value {
    return this.writer.packed(op, this.bits, ...this.#fit(operands));
  }

  bySign(op: Signed, ...operands: Value[]): Value {
    return this.op(this.isSigned ? op : `${op}U`, ...operands);
  }

  bitwise(op: 'and' | 'andNot' | 'or' | 'xor' | 'not', ...operands: Value[]): Value {
    return this.writer.exactly(op, operands[0]!.type, ...this.#fit(operands));
  }

  /** Bytes shift in pairs, and then lose the bits that came from their neighbours. */
  shift(op: 'shl' | 'shr' | 'shrU', a: Value, count: Value): Value {
    const w = this.writer;
    const [register] = this.#fit([a]);
    const moved = isConstant(count, 0) ? register! : w.packed(op, 16, register!, count);
    return this.bits === 16 ? moved : this.bitwise('and', moved, w.op(op, int(0xff), count));
  }

  #fit(operands: readonly Value[]): Value[] {
    return operands.map((operand) => fitPacked(this.writer, operand, this.bits));
  }
}

type Rule = (l: Lanes, a: Value, b: Value, c: Value) => Value;

function quotient(l: Lanes, a: Value, divisor: Value, most: number): Value {
  return unsignedQuotient(a, divisor.kind === 'constant' ? divisor.value : 1, most, {
    bits: 16,
    op: (op, x, y) => (op === 'shrU' ? l.shift(op, x, y) : l.op(op, x, y)),
  });
}

function product(l: Lanes, a: Value, b: Value): Value {
  const exponent = b.kind === 'constant' ? Math.log2(b.value) : NaN;
  return Number.isInteger(exponent) && exponent < 16 ? l.shift('shl', a, int(exponent)) : l.op('mul', a, b);
}

function select(l: Lanes, mask: Value, whenTrue: Value, whenFalse: Value): Value {
  const [first, second] = [l.bitwise('and', whenTrue, mask), l.bitwise('andNot', whenFalse, mask)];
  if (isConstant(whenFalse, 0)) return first;
  return isConstant(whenTrue, 0) ? second : l.bitwise('or', first, second);
}

function offsetSaturated(l: Lanes, a: Value, offset: Value): Value {
  const w = l.writer;
  const { high } = limitsOf(l.bits, false);
  const part = (value: Value): Value => w.op('min', w.op('max', value, int(0)), int(high));
  const [up, down] = [part(offset), part(w.op('neg', w.op('max', offset, int(-high))))];
  const raised = isConstant(up, 0) ? a : l.op('addSaturatedU', a, up);
  const sum = isConstant(down, 0) ? raised : l.op('subSaturatedU', raised, down);
  // A sum that wraps at 32 bits is below 0.
  const room = part(w.op('sub', int(INT_MAX), w.op('max', offset, int(0))));
  return isConstant(room, high) ? sum : l.bitwise('and', sum, RULES.le(l, a, room, room));
}

const RULES: Readonly<Record<Exclude<NarrowOp, 'saturate' | 'div' | 'rem'>, Rule>> = {
  add: (l, a, b) => l.op('add', a, b),
  sub: (l, a, b) => l.op('sub', a, b),
  mul: product,
  neg: (l, a) => l.op('sub', int(0), a),
  abs: (l, a) => l.op('abs', a),
  and: (l, a, b) => l.bitwise('and', a, b),
  or: (l, a, b) => l.bitwise('or', a, b),
  xor: (l, a, b) => l.bitwise('xor', a, b),
  not: (l, a) => l.bitwise('not', a),
  select,
  shl: (l, a, b) => l.shift('shl', a, b),
  shr: (l, a, b) => l.shift(l.isSigned ? 'shr' : 'shrU', a, b),
  min: (l, a, b) => l.bySign('min', a, b),
  max: (l, a, b) => l.bySign('max', a, b),
  eq: (l, a, b) => l.op('eq', a, b),
  ne: (l, a, b) => l.bitwise('not', l.op('eq', a, b)),
  lt: (l, a, b) => (l.isSigned ? l.op('lt', a, b) : l.bitwise('not', RULES.le(l, b, a, a))),
  le: (l, a, b) => l.op('eq', l.bySign('min', a, b), a),
  addSaturated: (l, a, b) => l.bySign('addSaturated', a, b),
  subSaturated: (l, a, b) => l.bySign('subSaturated', a, b),
  offsetSaturated,
  average: (l, a, b) => l.op('averageU', a, b),
  distance: (l, a, b) => l.op('sub', l.bySign('max', a, b), l.bySign('min', a, b)),
  highProduct: (l, a, b, c) => RULES.shr(l, l.bySign('mulHigh', a, b), c, c),
};

/** A scalar that no lane can hold compares with every lane as it does with the nearest that can be held. */
function compareWithAny(l: Lanes, op: Comparison, operands: readonly Value[], at: number): Value {
  const w = l.writer;
  const [scalar, { low, high }] = [operands[at]!, limitsOf(l.bits, l.isSigned)];
  const nearest = w.op('min', w.op('max', scalar, int(low)), int(high));
  const [a, b] = operands.with(at, nearest) as [Value, Value];
  const outside = w.op(op, ...[nearest, nearest].with(at, scalar));
  return select(l, w.op('eq', nearest, scalar), RULES[op](l, a, b, b), outside);
}

/** Gives each register of the result. */
export function narrowOperation(registers: Registers, way: Way, result: Variable): Value[] {
  const { writer: w, widths } = registers;
  const { args, reads, isSigned = false } = way;
  const [op, bits] = [way.op!, way.bits as NarrowBits];
  const ranges = args.map(widths.rangeOf);

  const compute = (part: number): Value => {
    const l = new Lanes(w, reads as NarrowBits, isSigned);
    const operands = args.map((arg) => registers.held(arg, reads, part));
    const [a, b = a, c = a] = operands as [Value, Value?, Value?];
    if (op === 'saturate') return fitPacked(w, a, reads);
    if (op === 'div' || op === 'rem') {
      const times = quotient(l, a, b, ranges[0]!.high);
      return op === 'div' ? times : l.op('sub', a, l.op('mul', times, b));
    }
    if (way.hasWideScalar)
      return compareWithAny(l, op as Comparison, operands, lanesOf(args[0]!) > 1 ? 1 : 0);
    return RULES[op](l, a, b, c);
  };
  const inLanesOf = (size: LaneBits, part: number): Value => {
    if (size === reads) return compute(part);
    const pair = [2 * part, 2 * part + 1].map((half) => inLanesOf((2 * size) as LaneBits, half));
    if (op === 'saturate')
      return w.packed(isSigned || size > bits ? 'pack' : 'packU', size as NarrowBits, ...pair);
    // Only a shift is left, which has brought in zeros.
    const high = (fits(ranges[0]!, 16, false) ? ranges[0]!.high : 0xffff) >> ranges[1]!.low;
    return truncate(w, pair, 8, { low: 0, high });
  };
  return upTo(registers.countOf(result)).map((part) => inLanesOf(bits, part));
}
