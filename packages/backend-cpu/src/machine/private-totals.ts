import {
  constant,
  ELEMENTS,
  int,
  linearOf,
  type AtomicOp,
  type ElementType,
  type Value,
} from '@lanewise/core/compiler';
import { CACHE_LINE } from '../limits.js';
import { combinerOf } from '../lowering/combiners.js';
import { Cells } from './cells.js';
import { legalOperation } from './operations.js';
import { DUTIES, ORDERS } from './orders.js';
import { wordsPerLane } from './program.js';
import { fillLines } from './strided.js';

/** The element that an update leaves any other as it is. */
function identityOf(op: AtomicOp, element: ElementType): Value {
  const { loadsAs, integer: { least, limit } = { least: -Infinity, limit: Infinity } } = ELEMENTS[element];
  return constant(loadsAs, op === 'min' ? limit - 1 : op === 'max' ? least : op === 'and' ? -1 : -0);
}

interface Copy {
  readonly real: Cells;
  readonly own: Cells;
  readonly length: Value;
  readonly op: AtomicOp;
  readonly isUsed: Value;
}

/** What stands in for a buffer. */
export interface StandIn {
  /** The buffer or its copy. */
  readonly cells: Cells;
  /** Whether only this worker updates `cells`. */
  readonly isPrivate: Value;
}

/** A worker gathers its atomic updates in copies of those buffers that its orders have room for, and merges them once. */
export class PrivateTotals {
  readonly #orders: Cells;
  readonly #copies: Copy[] = [];
  #linesTaken: Value = int(0);

  constructor(orders: Cells) {
    this.#orders = orders;
  }

  get isEmpty(): boolean {
    return this.#copies.length === 0;
  }

  hasDuty(duty: keyof typeof DUTIES): Value {
    return this.#orders.writer.op('eq', this.#order('duty'), int(DUTIES[duty]));
  }

  add(real: Cells, length: Value, op: AtomicOp): StandIn {
    const { writer: w, site, element, bytes } = real;
    const [perLine, taken] = [CACHE_LINE / bytes, this.#linesTaken];
    const lines = w.op('divU', w.op('add', length, int(perLine - 1)), int(perLine));
    const linesLeft = w.op('sub', w.op('divU', this.#order('room'), int(CACHE_LINE)), taken);
    const isUsed = w.op('le', lines, linesLeft);
    this.#linesTaken = w.op('select', isUsed, w.op('add', taken, lines), taken);

    const own = new Cells(site, { base: this.#addressOf(taken), bytes: 0 }, element);
    w.branch(w.op('and', isUsed, this.hasDuty('first')), () =>
      fillLines(own, lines, identityOf(op, element)),
    );
    this.#copies.push({ real, own, length, op, isUsed });
    const base = w.exactly('select', w.pointerForm, isUsed, own.start.base, real.start.base);
    return {
      cells: new Cells(site, { base, bytes: 0 }, element),
      isPrivate: w.op('or', isUsed, this.hasDuty('alone')),
    };
  }

  merge(): void {
    for (const copy of this.#copies) this.#orders.writer.branch(copy.isUsed, () => this.#mergePart(copy));
  }

  #mergePart({ real, own, length, op }: Copy): void {
    const { writer: w, type, element, bytes } = real;
    const perLine = CACHE_LINE / bytes;
    const lines = w.op('add', w.op('divU', w.op('divU', length, int(perLine)), this.#order('parts')), int(1));
    const size = w.op('mul', lines, int(perLine));
    const begin = w.op('min', w.op('mul', this.#order('part'), size), length);
    const end = w.op('min', w.op('add', begin, size), length);
    /** Gives where it stopped. */
    const combine = (from: Value, words: number): Value => {
      const [how, step] =
        words === 0 ? (['one', 1] as const) : (['whole', words / wordsPerLane(type)] as const);
      return w.loop([from], ({ params: [index], exit }) => {
        const next = w.op('add', index!, int(step));
        exit(w.op('lt', end, next), [index!]);
        const [old, total] = [real, own].map((cells) => cells.load(how, [cells.at(linearOf(index!))], words));
        const combined = legalOperation(w, combinerOf(op, element)!, type, [old!, total!]);
        real.store(how, real.at(linearOf(index!)), [combined]);
        return [next];
      })[0]!;
    };
    // On vectors of floats, a machine's `min` and `max` are not those of `Math`.
    combine(type === 'i32' || op === 'add' ? combine(begin, w.target.width) : begin, 0);
  }

  #addressOf(line: Value): Value {
    const { writer: w, site, start } = this.#orders;
    const bytes = w.op('mul', line, int(CACHE_LINE));
    if (w.target.addressing === 'flat')
      return w.exactly('add', 'i32', start.base, w.op('add', this.#order('totals'), bytes));
    const longs = new Cells(site, start, 'i64');
    const room = longs.load('one', [longs.fixed(ORDERS.totals / 2)]);
    const distance = w.exactly('add', 'i64', room, w.exactly('extend', 'i64', bytes));
    return w.exactly('add', 'pointer', start.base, distance);
  }

  #order(name: keyof typeof ORDERS): Value {
    return this.#orders.load('one', [this.#orders.fixed(ORDERS[name])]);
  }
}
