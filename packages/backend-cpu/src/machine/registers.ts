import { linearOf, plus, scale, type Linear, type Value, type Variable } from '@lanewise/core/compiler';
import { lanesOf } from '../lowering/program.js';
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
  /** A scalar among them stands for a vector. */
  readonly #parts = new Map<Value, readonly Value[]>();
  readonly #pieces = new Map<string, readonly Piece[]>();

  constructor(writer: MachineWriter) {
    this.writer = writer;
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

  pieces(value: Value): readonly Piece[] {
    return this.piecesOf(value, lanesOf(value));
  }

  /** `values` has the registers of all the variables, end to end. */
  define(variables: readonly Variable[], values: readonly Value[]): void {
    let next = 0;
    for (const variable of variables)
      this.#parts.set(variable, values.slice(next, (next += this.pieces(variable).length)));
  }

  /** One register of a value. A scalar gives itself for any. */
  part(value: Value, part = 0): Value {
    return value.kind === 'constant' ? value : this.#parts.get(value)![lanesOf(value) === 1 ? 0 : part]!;
  }

  /** The register of each value that goes with a piece. */
  operands(values: readonly Value[], { part, wordPart }: Piece): [Value, Value, ...Value[]] {
    return values.map((value) => this.part(value, value.type === 'f64' ? part : wordPart)) as [Value, Value];
  }

  /** Every register of the value, each in the very shape that it has in `like`. */
  whole(value: Value, like: Value = value): Value[] {
    return this.pieces(like).map(({ part, words }) => this.writer.fit(this.part(value, part), words));
  }

  /** The same sum, of the machine's values. */
  form({ terms, offset }: Linear): Linear {
    const parts = terms.map(([variable, factor]) => scale(linearOf(this.part(variable)), factor));
    return parts.reduce(plus, { terms: [], offset });
  }
}
