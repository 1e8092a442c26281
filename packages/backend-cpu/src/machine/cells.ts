import {
  ELEMENTS,
  int,
  linearOf,
  type ElementType,
  type Linear,
  type Term,
  type Value,
} from '@lanewise/core/compiler';
import { CACHE_LINE, FIRST_ADDRESS } from '../limits.js';
import type { NarrowBits } from '../lowering/narrow-ways.js';
import { lanesOf } from '../lowering/program.js';
import { cellForm, formOf, long, type Atomic, type Load, type Place, type Store } from './program.js';
import type { Sums } from './sums.js';
import type { MachineWriter } from './writer.js';

/** Where an array starts: `bytes` past `base`. Only a `flat` target has bytes other than 0. */
export interface Start {
  readonly base: Value;
  readonly bytes: number;
}

/** What the accesses of one function share. */
export interface Site {
  readonly writer: MachineWriter;
  readonly sums: Sums;
  /** Room to reach the lanes of registers by a number that is not constant. */
  readonly spill: Start;
}

/** For the 32 doubles of a subgroup, or an update's four registers: indices, two operands and the result. */
export const SPILL_BYTES: number = 4 * CACHE_LINE;

export function spillOf(site: Site, { type }: Value): Cells {
  return new Cells(site, site.spill, type === 'bool' ? 'i32' : type);
}

/** An i64 whose low word is the lane. Lanes leave a vector two at a time, which halves the transfers. */
function fromPair(w: MachineWriter, vector: Value, lane: number): Value {
  const pair = w.extract(vector, lane >> 1, 'i64');
  return lane % 2 ? w.exactly('shrU', 'i64', pair, long(32)) : pair;
}

type Operands = [Value, Value, ...Value[]];

/** One array: where its cells are, and the instructions that touch them. */
export class Cells {
  readonly site: Site;
  readonly writer: MachineWriter;
  readonly start: Start;
  readonly element: ElementType;
  readonly type: Value['type'];
  readonly bytes: number;

  constructor(site: Site, start: Start, element: ElementType) {
    this.site = site;
    this.writer = site.writer;
    this.start = start;
    this.element = element;
    this.type = ELEMENTS[element].loadsAs;
    this.bytes = ELEMENTS[element].bytes;
  }

  /** Cell `index`, summed without wrapping. `unwrapped` is as `Sums` takes it. */
  at({ terms, offset }: Linear, unwrapped?: readonly Value[]): Place {
    const { writer, site, start, bytes } = this;
    if (writer.target.addressing === 'indexed') return { ...this.#indexedBy(terms, unwrapped), offset };
    // The instruction's own offset is free but cannot be negative, so the base lies a little low.
    // That is by less than `FIRST_ADDRESS`, so the base of a real cell never wraps below 0.
    const [distance, window] = [start.bytes + offset * bytes, FIRST_ADDRESS / 2];
    const isNear = terms.length === 0 && distance >= 0 && distance < window;
    const bias = isNear ? 0 : (Math.round(distance / window) - 1) * window;
    const base = bias === 0 ? start.base : writer.exactly('add', 'i32', start.base, int(bias));
    const scaled = terms.map(([variable, coefficient]): Term => [variable, coefficient * bytes]);
    return { base: site.sums.add('i32', base, scaled, unwrapped), offset: (distance - bias) / bytes };
  }

  fixed(offset: number): Place {
    return this.at({ terms: [], offset });
  }

  /** The cell that one lane of `indices` names, read as unsigned. */
  indexed(indices: Value, lane = 0): Place {
    const { writer: w, start, bytes } = this;
    const isScalar = lanesOf(indices) === 1;
    if (w.target.addressing === 'flat') {
      if (isScalar) return this.at(linearOf(indices));
      const addresses = w.exactly('add', 'i32', w.op('shl', indices, int(Math.log2(bytes))), start.base);
      return { base: w.exactly('wrap', 'i32', fromPair(w, addresses, lane)), offset: start.bytes / bytes };
    }
    if (isScalar) return { base: start.base, index: w.exactly('extendU', 'i64', indices), offset: 0 };
    const low = fromPair(w, indices, lane);
    const index = lane % 2 ? low : w.exactly('and', 'i64', low, long(2 ** 32 - 1));
    return { base: start.base, index, offset: 0 };
  }

  load(how: Load['how'], places: readonly Place[], words = 0, ...masks: Value[]): Value {
    const result = this.writer.register(cellForm(this.element), words);
    const operands = masks.map((mask) => this.writer.fit(mask, words));
    this.writer.emit({ kind: 'load', how, ...this.#access(places, operands), result });
    return result;
  }

  /** A scalar stands for its every `lane`. */
  store(how: Store['how'], place: Place, operands: readonly Value[], lane?: number): void {
    if (lanesOf(operands[0]!) === 1) lane = undefined;
    this.writer.emit({ kind: 'store', how, ...this.#access([place], operands), lane });
  }

  /** A whole register of narrow lanes. */
  loadPacked(place: Place, bits: NarrowBits): Value {
    const result = this.writer.register('i32', this.writer.target.width);
    this.writer.emit({ kind: 'load', how: 'whole', ...this.#access([place], []), bits, result });
    return result;
  }

  storePacked(place: Place, bits: NarrowBits, register: Value): void {
    this.writer.emit({ kind: 'store', how: 'whole', ...this.#access([place], [register]), bits });
  }

  atomic(op: Atomic['op'], place: Place, operands: readonly Value[]): Value {
    const result = this.writer.register(cellForm(this.element));
    this.writer.emit({ kind: 'atomic', op, ...this.#access([place], operands), result });
    return result;
  }

  /** Asks for the cache lines of some cells, where the target can. */
  prefetch({ terms, offset }: Linear, count = 1): void {
    for (let cell = 0; cell < count && this.writer.target.hasPrefetch; cell += CACHE_LINE / this.bytes)
      this.writer.emit({
        kind: 'prefetch',
        ...this.#access([this.at({ terms, offset: offset + cell })], []),
      });
  }

  /** The same cells as whole numbers, which compare by their bits. */
  asBits(): Cells {
    return new Cells(this.site, this.start, this.bytes === 8 ? 'i64' : 'i32');
  }

  /** The bits of a scalar, as one of these cells holds them. */
  reinterpret(value: Value): Value {
    const form = cellForm(this.element);
    return formOf(value) === form ? value : this.writer.exactly('bitcast', form, value);
  }

  /** As the writer's `call`. `write` gets this array as the routine sees it. */
  call(
    name: string,
    isRare: boolean,
    operands: readonly Value[],
    write: (cells: Cells, params: Operands) => Value | void,
  ): Value | void {
    const { site, start, element } = this;
    const all = [start.base, site.spill.base, ...operands];
    return this.writer.call(`${name}_${element}`, isRare, all, ([base, spill, ...params]) => {
      const inner = { ...site, spill: { ...site.spill, base: spill! } };
      return write(new Cells(inner, { ...start, base: base! }, element), params as Operands);
    });
  }

  /** What the loop does not change goes into the pointer, so that its rows and arrays can share one index. */
  #indexedBy(terms: readonly Term[], unwrapped?: readonly Value[]): Omit<Place, 'offset'> {
    const { writer: w, site, start, bytes } = this;
    const depth = w.loopDepth;
    const isFixed = ([variable]: Term): boolean =>
      Math.max(w.depthOf(variable), w.depthOf(start.base)) < depth;
    const sum = (some: readonly Term[]): Value => site.sums.add('i64', long(0), some, unwrapped);
    const fixed = terms.filter(isFixed);
    if (fixed.length === 0) return { base: start.base, index: sum(terms) };
    const distance = bytes === 1 ? sum(fixed) : w.exactly('mul', 'i64', sum(fixed), long(bytes));
    return {
      base: w.exactly('add', 'pointer', start.base, distance),
      index: sum(terms.filter((term) => !isFixed(term))),
    };
  }

  #access(places: readonly Place[], operands: readonly Value[]): Pick<Load, 'element' | 'places' | 'args'> {
    const args = [...operands];
    for (const { base, index } of places) {
      args.push(base);
      if (index) args.push(index);
    }
    return { element: this.element, places, args };
  }
}
