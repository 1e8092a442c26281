import { linearOf, plus, scale, type Linear, type Value, type Variable } from '@lanewise/core/compiler';
import type { LaneWidths } from '../lowering/lane-widths.js';
import type { LaneBits, NarrowBits } from '../lowering/narrow-ways.js';
import { lanesOf } from '../lowering/program.js';
import { fitPacked, truncate } from './packed.js';
import { wordsPerLane } from './program.js';
import { upTo, type MachineWriter } from './writer.js';

/** One register of a vector. Doubles take two for each one of 32-bit lanes, such as their masks and indices. */
export interface Piece {
  /** Its place among the vector's registers, and that of the 32-bit register which goes with it. */
  readonly part: number;
  readonly wordPart: number;
  /** Its lanes are `count` from `first` on in that register. */
  readonly first: number;
  readonly count: number;
  /** Its size, which for a scalar is 0. */
  readonly words: number;
}

const SCALAR: readonly Piece[] = [{ part: 0, wordPart: 0, first: 0, count: 1, words: 0 }];

/** Holds each value of the vector program in the machine's registers, so that their instructions interleave. */
export class Registers {
  readonly writer: MachineWriter;
  readonly widths: LaneWidths;
  /** A scalar among them stands for a vector. */
  readonly #parts = new Map<Value, readonly Value[]>();
  readonly #pieces = new Map<string, readonly Piece[]>();

  constructor(writer: MachineWriter, widths: LaneWidths) {
    this.writer = writer;
    this.widths = widths;
  }

  piecesOf({ type }: Pick<Value, 'type'>, lanes: number): readonly Piece[] {
    if (lanes === 1) return SCALAR;
    const known = this.#pieces.get(type + lanes);
    if (known) return known;
    const [words, size] = [Math.min(lanes, this.writer.target.width), wordsPerLane(type)];
    const count = words / size;
    const pieceAt = (part: number): Piece => ({
      part,
      wordPart: Math.floor(part / size),
      first: (part % size) * count,
      count,
      words,
    });
    return this.#pieces.set(type + lanes, upTo(lanes / count).map(pieceAt)).get(type + lanes)!;
  }

  /** As they are with lanes of 32 bits or more. */
  pieces(value: Value): readonly Piece[] {
    return this.piecesOf(value, lanesOf(value));
  }

  bitsOf(value: Value): LaneBits {
    return this.widths.ways.get(value)?.bits ?? 32;
  }

  /** How many registers hold the value, in lanes of that size. */
  countOf(value: Value, bits: LaneBits = this.bitsOf(value)): number {
    return (this.pieces(value).length * bits) / 32;
  }

  /** `values` has the registers of all the variables, end to end. */
  define(variables: readonly Variable[], values: readonly Value[]): void {
    let next = 0;
    for (const variable of variables)
      this.#parts.set(variable, values.slice(next, (next += this.countOf(variable))));
  }

  /** One register of a value, in lanes of 32 bits or more. A scalar gives itself for any. */
  part(value: Value, part = 0): Value {
    return this.held(value, 32, part);
  }

  /** The same in lanes of any size. Where those are not its own, the conversion is written here. */
  held(value: Value, bits: LaneBits, part: number): Value {
    if (value.kind === 'constant') return value;
    const parts = this.#parts.get(value)!;
    if (lanesOf(value) === 1) return parts[0]!;
    const own = this.bitsOf(value);
    if (bits === own) return parts[part]!;
    const w = this.writer;
    const range = value.type === 'bool' ? { low: -1, high: 0 } : this.widths.rangeOf(value);
    if (bits > own) {
      const half = (bits / 2) as NarrowBits;
      const op = `widen${part % 2 ? 'High' : 'Low'}${range.low < 0 ? '' : 'U'}` as const;
      return w.packed(op, half, this.held(value, half, part >> 1));
    }
    const double = (2 * bits) as LaneBits;
    const pair = [2 * part, 2 * part + 1].map((half) => this.held(value, double, half));
    if (pair[0] === pair[1] && lanesOf(pair[0]!) === 1) return pair[0]!;
    const halves = pair.map((half) => fitPacked(w, half, double));
    return truncate(w, halves, bits as NarrowBits, range);
  }

  /** The register of each value that goes with a piece. */
  operands(values: readonly Value[], { part, wordPart }: Piece): [Value, Value, ...Value[]] {
    return values.map((value) => this.part(value, value.type === 'f64' ? part : wordPart)) as [Value, Value];
  }

  /** Every register of the value, each in the very shape that it has in `like`. */
  whole(value: Value, like: Value = value, bits: LaneBits = 32): Value[] {
    if (bits < 32)
      return upTo(this.countOf(like, bits)).map((part) =>
        fitPacked(this.writer, this.held(value, bits, part), bits),
      );
    return this.pieces(like).map(({ part, words }) => this.writer.fit(this.part(value, part), words));
  }

  /** Every register of each value, as it goes along an edge to its target. */
  carried(values: readonly Value[], targets: readonly Variable[]): Value[] {
    return values.flatMap((value, at) => this.whole(value, targets[at], this.bitsOf(targets[at]!)));
  }

  /** The same sum, of the machine's values. */
  form({ terms, offset }: Linear): Linear {
    const parts = terms.map(([variable, factor]) => scale(linearOf(this.part(variable)), factor));
    return parts.reduce(plus, { terms: [], offset });
  }
}
