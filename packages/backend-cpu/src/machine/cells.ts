import {
  ELEMENTS,
  int,
  linearOf,
  offsetOnly,
  type ElementType,
  type Linear,
  type Term,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { FIRST_ADDRESS } from '../limits.js';
import { lanesOf } from '../lowering/program.js';
import {
  CELLS,
  long,
  wordsOf,
  type AtomicStep,
  type Cell,
  type Load,
  type Place,
  type Store,
} from './program.js';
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
  /** Room for a few registers, to reach their lanes by a number that is not constant. */
  readonly spill: Start;
}

export function cellOf(element: ElementType): Cell {
  const { bytes, loadsAs, integer } = ELEMENTS[element];
  return bytes >= 4 ? loadsAs : (`${integer?.isSigned ? 'i' : 'u'}${8 * bytes}` as Cell);
}

function valuesIn(places: readonly Place[]): Value[] {
  return places.flatMap(({ base, index }) => (index ? [base, index] : [base]));
}

/** One array: where its cells are, and the instructions that touch them. */
export class Cells {
  readonly site: Site;
  readonly writer: MachineWriter;
  readonly start: Start;
  readonly cell: Cell;
  readonly bytes: number;

  constructor(site: Site, start: Start, cell: Cell) {
    this.site = site;
    this.writer = site.writer;
    this.start = start;
    this.cell = cell;
    this.bytes = CELLS[cell].bytes;
  }

  get type(): Value['type'] {
    const { form } = CELLS[this.cell];
    return form === 'f32' || form === 'f64' ? form : 'i32';
  }

  /** Cell `index`, summed without wrapping. `unwrapped` is as `Sums` takes it. */
  at({ terms, offset }: Linear, unwrapped?: ReadonlySet<Value>): Place {
    const { writer, start, bytes } = this;
    const { sums } = this.site;
    if (writer.target.addressing === 'indexed')
      return {
        base: start.base,
        index: terms.length > 0 ? sums.add('i64', long(0), terms, unwrapped) : undefined,
        offset,
      };
    // The instruction's own offset is free but cannot be negative, so the base lies a little low.
    const [distance, window] = [start.bytes + offset * bytes, FIRST_ADDRESS / 2];
    const bias =
      terms.length === 0 && distance >= 0 && distance < window
        ? 0
        : (Math.round(distance / window) - 1) * window;
    const base = bias === 0 ? start.base : writer.exactly('add', 'i32', start.base, int(bias));
    const scaled = terms.map(([variable, coefficient]): Term => [variable, coefficient * bytes]);
    return { base: sums.add('i32', base, scaled, unwrapped), offset: (distance - bias) / bytes };
  }

  fixed(index: number): Place {
    return this.at(offsetOnly(index));
  }

  /** The cell that one lane of `indices` names, read as unsigned. */
  indexed(indices: Value, lane = 0): Place {
    const { writer: w, start, bytes } = this;
    const isScalar = lanesOf(indices) === 1;
    if (w.target.addressing === 'flat') {
      if (isScalar) return this.at(linearOf(indices));
      const addresses = w.exactly('add', 'i32', w.op('shl', indices, int(Math.log2(bytes))), start.base);
      return { base: w.extract(addresses, lane), offset: start.bytes / bytes };
    }
    // Indices leave a vector two at a time, which halves the transfers.
    const pair = w.extract(indices, lane >> 1, 'i64');
    const index =
      isScalar || lane % 2 === 0
        ? w.exactly('extendU', 'i64', isScalar ? indices : w.exactly('wrap', 'i32', pair))
        : w.exactly('shrU', 'i64', pair, long(32));
    return { base: start.base, index, offset: 0 };
  }

  load(how: Load['how'], places: readonly Place[], words = 0, ...operands: Value[]): Variable {
    const result = this.writer.register(CELLS[this.cell].form, words);
    const args = [...operands.map((operand) => this.writer.fit(operand, words)), ...valuesIn(places)];
    this.writer.emit({ kind: 'load', how, cell: this.cell, places, args, result });
    return result;
  }

  store(how: Store['how'], place: Place, operands: readonly Value[], lane?: number): void {
    const args = [...operands, ...valuesIn([place])];
    this.writer.emit({
      kind: 'store',
      how,
      cell: this.cell,
      places: [place],
      args,
      lane: wordsOf(args[0]!) > 0 ? lane : undefined,
    });
  }

  atomic(op: AtomicStep, place: Place, operands: readonly Value[]): Value {
    const result = this.writer.register(CELLS[this.cell].form);
    this.writer.emit({
      kind: 'atomic',
      op,
      cell: this.cell,
      places: [place],
      args: [...operands, ...valuesIn([place])],
      result,
    });
    return result;
  }

  prefetch(place: Place): void {
    this.writer.emit({ kind: 'prefetch', cell: this.cell, places: [place], args: valuesIn([place]) });
  }

  /** The same memory, read as other cells. */
  as(cell: Cell): Cells {
    return new Cells(this.site, this.start, cell);
  }

  /** As the writer's `call`. `write` gets this array as the routine sees it. */
  call(
    routine: Parameters<MachineWriter['call']>[0],
    operands: readonly Value[],
    write: (cells: Cells, ...params: Value[]) => Value | void,
  ): Value | void {
    const { site, start, cell } = this;
    return this.writer.call(
      { ...routine, name: `${routine.name}_${cell}` },
      [start.base, site.spill.base, ...operands],
      ([base, spill, ...params]) =>
        write(
          new Cells({ ...site, spill: { ...site.spill, base: spill! } }, { ...start, base: base! }, cell),
          ...params,
        ),
    );
  }
}
