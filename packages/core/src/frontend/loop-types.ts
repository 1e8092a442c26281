/**
 * Finds what loops hand from one pass to the next, by walking them until their guesses hold.
 *
 * All the loops of a nest are settled together, so the number of walks grows with its depth and not
 * exponentially. A walk with a wrong guess can suggest a type that is too wide: while a counter is still
 * taken for the literal 1, `i / 2` is a float. So lessons are ranked, and one of a higher rank makes the
 * nest forget those below it:
 *
 * 1. which cells change, and what they hold apart from the type of a number;
 * 2. the types of numbers;
 * 3. that a float of no other type has the default one;
 * 4. which floats may hold a rounded integer.
 */
import type { LanewiseError } from '../errors.js';
import type { Emitter } from './emitter.js';
import { blendedKey, plainSlot, type Layout, type Slot } from './layouts.js';
import { I32, isUnsigned, joinTypes, NATURAL, U32, type NumberType } from './number-types.js';
import { isNumeric, optionsOf, type Cell, type Numeric, type Range, type Term } from './terms.js';

const LEAST: NumberType = { kind: 'integer', min: 0, max: 0 };

/** What has been seen in a cell at the end of a pass. */
interface Arrivals {
  readonly others: Map<unknown, Slot>;
  number: NumberType | undefined;
}

export type LoopHeader = Map<Cell, Arrivals>;

function widenRange(range: Range): Range {
  return range.min < 0 ? I32 : isUnsigned(range) ? U32 : NATURAL;
}

/** Has only a few ranges, so that the search ends soon. */
function widestOf(e: Emitter, numbers: readonly (NumberType | Numeric)[]): NumberType {
  const type = joinTypes(numbers, e.defaultFloat === 'f32' ? 'f32' : 'open');
  if (type.kind === 'integer') return { kind: 'integer', ...widenRange(type) };
  return type.kind === 'float'
    ? type
    : { ...type, dividend: widenRange(type.dividend), divisor: widenRange(type.divisor) };
}

function exactOf(type: NumberType): NumberType {
  return type.kind === 'float' ? { ...type, roundsInteger: false } : type;
}

function isSameType(a: NumberType, b: NumberType): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** The layout of a cell at the start of every pass. `initial` is missing for a field of a carried object. */
export function headerLayout(e: Emitter, { others, number }: Arrivals, initial: Term | undefined): Layout {
  const slots = new Map(others);
  const numbers: (NumberType | Numeric)[] = number ? [number] : [];
  for (const { term } of initial ? optionsOf(initial) : []) {
    if (isNumeric(term)) numbers.push(term);
    else slots.set(blendedKey(term), plainSlot(term));
  }
  if (numbers.length > 0) slots.set('number', widestOf(e, numbers));
  return { slots, keyOf: blendedKey };
}

export class LoopNest {
  /** The first error of this walk. */
  fault: LanewiseError | undefined;
  readonly #known = new Set<Arrivals>();
  #discovered = false;
  #widenings: (() => void)[] = [];
  #closings: (() => void)[] = [];
  #roundings: (() => void)[] = [];

  discover(): void {
    this.#discovered = true;
  }

  /** Notes what a cell holds at the end of a pass, and tells how that compares with the guess. */
  learn(
    e: Emitter,
    header: LoopHeader,
    cell: Cell,
    guess: Layout | undefined,
    term: Term,
  ): 'fits' | 'wider' | 'new' {
    const arrivals = header.get(cell) ?? { others: new Map(), number: undefined };
    header.set(cell, arrivals);
    this.#known.add(arrivals);
    const options = optionsOf(term).map((option) => option.term);
    for (const option of options) {
      if (isNumeric(option)) arrivals.number ??= LEAST;
      else arrivals.others.set(blendedKey(option), plainSlot(option));
    }
    if (!guess || options.some((option) => !guess.slots.has(blendedKey(option)))) {
      this.discover();
      return 'new';
    }
    const numbers = options.filter(isNumeric);
    const guessed = guess.slots.get('number') as NumberType | undefined;
    if (!guessed) return 'fits';
    const needed = widestOf(e, [guessed, ...numbers]);
    const adopt = (type: NumberType) => (): void => void (arrivals.number = type);
    if (!isSameType(exactOf(needed), exactOf(guessed))) {
      this.#widenings.push(adopt(needed));
      return 'wider';
    }
    if (needed.kind === 'float' && needed.precision === 'open')
      this.#closings.push(adopt({ ...needed, precision: e.defaultFloat }));
    if (!isSameType(needed, guessed)) this.#roundings.push(adopt(needed));
    return 'fits';
  }

  /** Ends a walk of the whole nest. Tells whether its guesses were right, and otherwise improves them. */
  settle(): boolean {
    const discovered = this.#discovered;
    const lessons = [this.#widenings, this.#closings, this.#roundings].find(({ length }) => length > 0);
    if (!discovered && !lessons) return true;
    if (!discovered) for (const apply of lessons!) apply();
    if (discovered || lessons !== this.#roundings) {
      for (const arrivals of this.#known) arrivals.number &&= discovered ? LEAST : exactOf(arrivals.number);
    }
    [this.#widenings, this.#closings, this.#roundings] = [[], [], []];
    this.#discovered = false;
    this.fault = undefined;
    return false;
  }
}
