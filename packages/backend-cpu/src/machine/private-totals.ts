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
import { Cells } from './cells.js';
import { long } from './program.js';
import { fillLines } from './strided.js';
import { updateCell } from './updates.js';

/** A private copy of this many totals still fits the second-level cache. */
export const MAX_PRIVATE_ELEMENTS = 65_536;

/** Clearing and merging one private element costs about this much less than one contended atomic. */
const PRIVATE_ELEMENTS_PER_THREAD = 8;

/** The element that an update leaves any other as it is. */
function identityOf(op: AtomicOp, element: ElementType): Value {
  const { loadsAs, integer: { least, limit } = { least: -Infinity, limit: Infinity } } = ELEMENTS[element];
  return constant(loadsAs, op === 'min' ? limit - 1 : op === 'max' ? least : op === 'and' ? -1 : -0);
}

export interface Combinable {
  readonly real: Cells;
  /** Room for `MAX_PRIVATE_ELEMENTS`. */
  readonly copy: Cells;
  readonly length: Value;
  readonly op: AtomicOp;
}

/** A call that is long enough gathers its atomic updates of a small buffer in a private copy, and merges that once. */
export class PrivateTotals {
  readonly isPrivate: Value;
  /** Whichever is to be updated. */
  readonly cells: Cells;
  readonly #array: Combinable;
  readonly #identity: Value;

  /** `items`, an i64, is how many the call runs. */
  constructor(array: Combinable, items: Value, threadsEach: number) {
    const { real, copy, length, op } = array;
    const w = real.writer;
    const worth = w.exactly('mul', 'i64', items, long(threadsEach * PRIVATE_ELEMENTS_PER_THREAD));
    const isWorthwhile = w.exactly('le', 'bool', w.exactly('extend', 'i64', length), worth);
    this.isPrivate = w.op('and', w.op('le', length, int(MAX_PRIVATE_ELEMENTS)), isWorthwhile);
    this.#array = array;
    this.#identity = identityOf(op, real.element);

    const perLine = CACHE_LINE / real.bytes;
    const lines = w.op('divU', w.op('add', length, int(perLine - 1)), int(perLine));
    w.branch(this.isPrivate, () => fillLines(copy, lines, this.#identity));
    const own =
      copy.start.bytes === 0 ? copy.start.base : w.op('add', copy.start.base, int(copy.start.bytes));
    const base = w.exactly('select', w.pointerForm, this.isPrivate, own, real.start.base);
    this.cells = new Cells(real.site, { base, bytes: 0 }, real.element);
  }

  merge(): void {
    const { real, copy, length, op } = this.#array;
    const [w, bits] = [real.writer, copy.asBits()];
    w.branch(this.isPrivate, () =>
      w.count(int(0), length, (index) => {
        const total = bits.load('one', [bits.at(linearOf(index))]);
        w.branch(w.exactly('ne', 'bool', total, bits.reinterpret(this.#identity)), () => {
          updateCell(real, { op, contended: true }, real.at(linearOf(index)), [real.reinterpret(total)]);
        });
      }),
    );
  }
}
