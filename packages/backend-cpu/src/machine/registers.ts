import {
  linearOf,
  offsetOnly,
  plus,
  scale,
  type Linear,
  type ScalarType,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { lanesOf } from '../lowering/program.js';
import type { LaneRun } from './active-lanes.js';
import { wordsOf, wordsPerLane } from './program.js';
import { upTo, type MachineWriter } from './writer.js';

/** How a vector of the lowering lies in registers. Doubles take two for each one of 32-bit lanes. */
export interface Split {
  /** The size of each register. It is 0 for a scalar. */
  readonly words: number;
  readonly lanesEach: number;
  readonly parts: readonly number[];
}

/** Holds each value of the vector program in the machine's registers, so that their instructions interleave. */
export class Registers {
  readonly writer: MachineWriter;
  /** A scalar among them stands for a vector. */
  readonly #parts = new Map<Value, readonly Value[]>();
  readonly #halves = new Map<Value, readonly Value[]>();

  constructor(writer: MachineWriter) {
    this.writer = writer;
  }

  split(type: ScalarType, lanes: number): Split {
    if (lanes === 1) return { words: 0, lanesEach: 1, parts: [0] };
    const words = Math.min(lanes, this.writer.target.width);
    const lanesEach = words / wordsPerLane(type);
    return { words, lanesEach, parts: upTo(lanes / lanesEach) };
  }

  splitOf(value: Value): Split {
    return this.split(value.type, lanesOf(value));
  }

  /** `values` has the registers of all the variables, end to end. */
  define(variables: readonly Variable[], values: readonly Value[]): void {
    let next = 0;
    for (const variable of variables)
      this.#parts.set(variable, values.slice(next, (next += this.splitOf(variable).parts.length)));
  }

  /** One register of a value. A scalar gives itself for any. */
  part(value: Value, part = 0): Value {
    return value.kind === 'constant' ? value : this.#parts.get(value)![lanesOf(value) === 1 ? 0 : part]!;
  }

  /** Every register of the value, each in the very shape that it has in `like`. */
  whole(value: Value, like: Value = value): Value[] {
    const { words, parts } = this.splitOf(like);
    return parts.map((part) => this.writer.fit(this.part(value, part), words));
  }

  /** The same sum, of the machine's values. */
  form({ terms, offset }: Linear): Linear {
    return terms.reduce(
      (sum, [variable, factor]) => plus(sum, scale(linearOf(this.part(variable)), factor)),
      offsetOnly(offset),
    );
  }

  /** The lanes of one register of `type`, with the register of `mask` that holds them. */
  runOf(type: ScalarType, lanes: number, mask: Value, part: number): LaneRun {
    const { lanesEach: count } = this.split(type, lanes);
    return { mask: this.indicesFor(type, mask, part), first: type === 'f64' ? (part % 2) * count : 0, count };
  }

  /** The register of 32-bit lanes that holds those of one register of `type`. */
  indicesFor(type: ScalarType, indices: Value, part: number): Value {
    return this.part(indices, type === 'f64' ? part >> 1 : part);
  }

  /** The part of a mask that serves one register of `type`. */
  maskFor(type: ScalarType, mask: Value, part: number): Value {
    return type === 'f64' ? this.widenMask(this.part(mask, part >> 1), part % 2) : this.part(mask, part);
  }

  /** One half of a register of masks, for a register of doubles. */
  widenMask(mask: Value, half: number): Value {
    const words = wordsOf(mask);
    if (words === 0) return mask;
    const sources = upTo(words).map((word) => (half * words + word) >> 1);
    return this.#halves.get(mask)?.[half] ?? this.writer.shuffle('bool', mask, mask, sources);
  }

  /** One register of masks, from those of two registers of doubles. */
  narrowMask(halves: readonly Value[], words: number): Value {
    const mask = this.writer.shuffle(
      'bool',
      halves[0]!,
      halves[1]!,
      upTo(words).map((lane) => 2 * lane),
    );
    this.#halves.set(mask, halves);
    return mask;
  }
}
