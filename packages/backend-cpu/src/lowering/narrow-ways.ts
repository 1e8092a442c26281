/** The ways to make each vector of integers or bools in lanes of 8 or 16 bits. */
import {
  ELEMENTS,
  int,
  isConstant,
  type ArrayInfo,
  type Operation,
  type OpName,
  type Range,
  type Value,
} from '@lanewise/core/compiler';
import type { LaneRanges } from './lane-ranges.js';
import { lanesOf, type Strided } from './program.js';
import { operandsFor, type Flow, type Source } from './value-flow.js';

export type NarrowBits = 8 | 16;
export type LaneBits = NarrowBits | 32;

/** The low bits of their results depend only on the low bits of their operands. */
const MODULAR = ['add', 'sub', 'neg', 'and', 'or', 'xor', 'not', 'select'] as const;

export type Comparison = 'eq' | 'ne' | 'lt' | 'le';

export type NarrowOp =
  | (typeof MODULAR)[number]
  | Comparison
  | 'mul'
  | 'shl'
  | 'shr'
  | 'min'
  | 'max'
  | 'abs'
  /** By a constant above 1, with no sign. */
  | 'div'
  | 'rem'
  /** `a`, `a + b` and `a - b`, clamped to what a lane holds. In the last, `b` is any scalar, and the sum wraps at 32 bits. */
  | 'saturate'
  | 'addSaturated'
  | 'subSaturated'
  | 'offsetSaturated'
  /** `(a + b + 1) >> 1`, `abs(a - b)` and `(a * b) >> (16 + c)`. */
  | 'average'
  | 'distance'
  | 'highProduct';

/** It gives the low `bits` of the result in each lane, from the low `reads` of each vector in `args`. */
export interface Way {
  /** Without one, it is the instruction or merge as it stands. */
  readonly op?: NarrowOp;
  readonly args: readonly Value[];
  readonly bits: LaneBits;
  readonly reads: LaneBits;
  /** How it takes the lanes, where that matters. */
  readonly isSigned?: boolean;
  /** For a comparison with a scalar that a lane may not hold. */
  readonly hasWideScalar?: boolean;
}

export interface Knowledge {
  readonly flow: Flow;
  readonly ranges: LaneRanges;
  readonly arrays: readonly ArrayInfo[];
}

export function limitsOf(bits: LaneBits, isSigned: boolean): Pick<Range, 'low' | 'high'> {
  const half = (1 << (bits - 1)) >>> 0;
  return isSigned ? { low: -half, high: half - 1 } : { low: 0, high: 2 * half - 1 };
}

export function fits({ low, high }: Pick<Range, 'low' | 'high'>, bits: LaneBits, isSigned: boolean): boolean {
  const limits = limitsOf(bits, isSigned);
  return low >= limits.low && high <= limits.high;
}

/** The access's own lane size, if it moves narrow elements that lie side by side. */
export function packedBits({ array, stride }: Strided, arrays: readonly ArrayInfo[]): LaneBits {
  const { bytes, integer } = ELEMENTS[arrays[array]!.element];
  return stride === 1 && integer && bytes < 4 ? ((8 * bytes) as NarrowBits) : 32;
}

export function narrowWay(source: Source, bits: NarrowBits, known: Knowledge): Way | undefined {
  const { instruction, args, result } = source;
  const own = { args, bits, reads: bits };
  if (instruction?.kind === 'store')
    return packedBits(instruction, known.arrays) <= bits && isConstant(args[1]!, 1) ? own : undefined;
  if (result?.type !== 'i32' && result?.type !== 'bool') return undefined;
  switch (instruction?.kind) {
    case undefined:
      return own;
    case 'load':
      return packedBits(instruction, known.arrays) <= bits ? own : undefined;
    case 'permute':
      return { ...own, reads: fits(known.ranges.of(result), 8, false) && result.type === 'i32' ? 8 : bits };
    case 'op':
      return args.some((arg) => lanesOf(arg) > 1) &&
        args.every(({ type }) => type === 'i32' || type === 'bool')
        ? new Matcher(known, bits).wayFor(instruction)
        : undefined;
    default:
      return undefined;
  }
}

/** Finds a way in lanes of one size. */
class Matcher {
  readonly #known: Knowledge;
  readonly #bits: NarrowBits;

  constructor(known: Knowledge, bits: NarrowBits) {
    this.#known = known;
    this.#bits = bits;
  }

  wayFor({ op, args, result }: Operation): Way | undefined {
    if ((MODULAR as readonly OpName[]).includes(op)) return this.#way(op as NarrowOp, args);
    const [a, b] = args as [Value, Value];
    switch (op) {
      case 'mul':
        return this.#bits === 16 ? this.#way(op, args) : undefined;
      case 'shl':
        return this.#isCount(b) ? this.#way(op, args) : undefined;
      case 'shr':
      case 'shrU':
        return this.#average(a, b) ?? this.#highProduct(op, a, b) ?? this.#shift(op, a, b);
      case 'min':
      case 'max':
        return this.#saturation(result, false) ?? this.#exact(op, args) ?? this.#saturation(result, true);
      case 'minU':
      case 'maxU':
      case 'ltU':
      case 'leU': {
        // Lanes that were extended alike keep their unsigned order.
        const way = this.#exact(op.slice(0, -1) as NarrowOp, args);
        return way && { ...way, isSigned: false };
      }
      case 'eq':
      case 'ne':
      case 'lt':
      case 'le': {
        const loose = this.#exact(
          op,
          args,
          args.filter((arg) => lanesOf(arg) > 1),
        );
        return this.#exact(op, args) ?? (loose && { ...loose, hasWideScalar: true });
      }
      case 'abs': {
        const difference = this.#match(a, 'sub');
        return (difference && this.#exact('distance', difference)) ?? this.#reading(true, op, args);
      }
      case 'div':
      case 'divU':
      case 'rem':
      case 'remU':
        return this.#bits === 16 && b.kind === 'constant' && b.value > 1
          ? this.#reading(false, op.slice(0, 3) as NarrowOp, args)
          : undefined;
      default:
        return undefined;
    }
  }

  #way(op: NarrowOp, args: readonly Value[], isSigned = false): Way {
    return { op, args, bits: this.#bits, reads: this.#bits, isSigned };
  }

  /** If a lane with that sign holds each of `held`. */
  #reading(isSigned: boolean, op: NarrowOp, args: readonly Value[], held = args): Way | undefined {
    const isHeld = held.every((arg) => fits(this.#known.ranges.of(arg), this.#bits, isSigned));
    return isHeld ? this.#way(op, args, isSigned) : undefined;
  }

  #exact(op: NarrowOp, args: readonly Value[], held = args): Way | undefined {
    return this.#reading(true, op, args, held) ?? this.#reading(false, op, args, held);
  }

  #match(value: Value, op: OpName): readonly [Value, Value] | undefined {
    return lanesOf(value) > 1 ? operandsFor(this.#known.flow, value, op) : undefined;
  }

  /** Bytes shift only by a constant. */
  #isCount(count: Value): boolean {
    const { low, high } = this.#known.ranges.of(count);
    return (
      (this.#bits === 16 ? lanesOf(count) === 1 : count.kind === 'constant') && low >= 0 && high < this.#bits
    );
  }

  #shift(op: 'shr' | 'shrU', a: Value, count: Value): Way | undefined {
    if (this.#isCount(count)) {
      const signed = op === 'shr' && this.#bits === 16 ? this.#reading(true, 'shr', [a, count]) : undefined;
      const way = this.#reading(false, 'shr', [a, count]) ?? signed;
      if (way) return way;
    }
    // A byte of the result needs only two of the operand.
    const isNear = this.#bits === 8 && count.kind === 'constant' && count.value >= 0 && count.value <= 8;
    return isNear ? { ...this.#way('shr', [a, count]), reads: 16 } : undefined;
  }

  #average(a: Value, count: Value): Way | undefined {
    const [sum, one] = (isConstant(count, 1) && this.#match(a, 'add')) || [];
    const terms = sum && isConstant(one!, 1) ? this.#match(sum, 'add') : undefined;
    return terms && this.#reading(false, 'average', terms);
  }

  #highProduct(op: 'shr' | 'shrU', a: Value, count: Value): Way | undefined {
    const [x, y] = this.#match(a, 'mul') ?? [];
    if (this.#bits !== 16 || !x || !y || count.kind !== 'constant' || count.value < 1 || count.value > 31)
      return undefined;
    const { ranges } = this.#known;
    const isExact = ranges.of(a).low >= 0;
    if (fits(ranges.of(a), 16, !isExact)) return undefined;
    // A constant factor can take over the rest of the shift.
    const spare = Math.max(0, 16 - count.value);
    if (spare > 0 && !(y.kind === 'constant' && Math.abs(y.value) < 2 ** 16)) return undefined;
    const factors = [x, y.kind === 'constant' ? int(y.value * 2 ** spare) : y];
    const args = [...factors, int(count.value + spare - 16)];
    return (
      (op === 'shrU' || isExact ? this.#reading(false, 'highProduct', args, factors) : undefined) ??
      (op === 'shr' ? this.#reading(true, 'highProduct', args, factors) : undefined)
    );
  }

  /** A clamp to just what a lane holds: of a sum of such lanes or, if it `packs`, of any wider value. */
  #saturation(clamped: Value, packs: boolean): Way | undefined {
    const { ranges } = this.#known;
    const bounds: { min?: number; max?: number } = {};
    let value = clamped;
    for (const op of ['min', 'max', 'min'] as const) {
      const [inner, bound] = this.#match(value, op) ?? [];
      if (bound?.kind === 'constant' && bounds[op] === undefined) [value, bounds[op]] = [inner!, bound.value];
    }
    const { low, high } = ranges.of(value);
    const isSigned = [false, true].find((sign) => {
      const limits = limitsOf(this.#bits, sign);
      return (
        (bounds.max ?? Math.min(low, limits.low)) === limits.low &&
        (bounds.min ?? Math.max(high, limits.high)) === limits.high
      );
    });
    if (value === clamped || isSigned === undefined) return undefined;
    if (packs) {
      const reads = this.#bits === 8 && fits({ low, high }, 16, true) ? 16 : 32;
      return { ...this.#way('saturate', [value], isSigned), reads };
    }
    const sum = this.#match(value, 'add');
    const difference = this.#match(value, 'sub');
    const offset = sum?.toSorted((x, y) => lanesOf(y) - lanesOf(x));
    return (
      (sum && this.#reading(isSigned, 'addSaturated', sum)) ??
      (difference && this.#reading(isSigned, 'subSaturated', difference)) ??
      (offset && !isSigned && lanesOf(offset[1]!) === 1
        ? this.#reading(false, 'offsetSaturated', offset, [offset[0]!])
        : undefined)
    );
  }
}
