/**
 * Finds what loops hand from one pass to the next, by walking them until their guesses hold.
 *
 * All the loops of a nest are settled together, so the number of walks grows with its depth and not
 * exponentially. A walk that has missed a change can suggest too much of a number: while a counter is still taken
 * for the literal 1, `i / 2` is no quotient of integers. So finding a new cell, or a new kind of thing in one, makes
 * the nest forget what it has learnt of numbers.
 */
import type { LanewiseError } from '../../errors.js';
import { joinBigs, widened, type BigSlot } from '../bigints/widths.js';
import { plainSlot, slotKey, type Layout, type Slot } from '../scalars/layouts.js';
import { joinNumbers, type NumberSlot } from '../scalars/numbers.js';
import type { Cell } from '../terms/scopes.js';
import { isNumeric, literal, optionsOf, type Numeric, type Single, type Term } from '../terms/terms.js';

const LEAST = joinNumbers([literal(0)], true);

/** What has been seen in a cell at the end of a pass. */
export interface Arrivals {
  readonly others: Map<unknown, Slot>;
  number: NumberSlot | undefined;
  /** Whether a walk has started from them. */
  isKnown?: true;
}

export type LoopHeader = Map<Cell, Arrivals>;

/** Notes one more thing that a cell can hold. What is learnt of a bigint only grows, so it is never forgotten. */
function admit(slots: Map<unknown, Slot>, term: Exclude<Single, Numeric>): void {
  const key = slotKey(term);
  const known = slots.get(key) as BigSlot | undefined;
  slots.set(
    key,
    term.kind === 'bigint' ? widened(joinBigs(known ? [known, term] : [term])) : plainSlot(term),
  );
}

function isSameSlot(a: Slot | undefined, b: Slot | undefined): boolean {
  const spell = (slot: Slot | undefined): string =>
    JSON.stringify(slot, (_, value: unknown) => (typeof value === 'bigint' ? `${value}` : value));
  return spell(a) === spell(b);
}

/** The layout of a cell at the start of every pass. `initial` is missing for a field of a carried object. */
export function headerLayout({ others, number }: Arrivals, initial: Term | undefined): Layout {
  const slots = new Map(others);
  const numbers: (NumberSlot | Numeric)[] = number ? [number] : [];
  for (const { term } of initial ? optionsOf(initial) : []) {
    if (isNumeric(term)) numbers.push(term);
    else admit(slots, term);
  }
  if (numbers.length > 0) slots.set('number', joinNumbers(numbers, true));
  return { slots };
}

export class LoopNest {
  /** The first error of this walk. */
  fault: LanewiseError | undefined;
  readonly #known = new Set<Arrivals>();
  #discovered = false;
  #widenings: (() => void)[] = [];

  discover(): void {
    this.#discovered = true;
  }

  /** Notes what a cell holds at the end of a pass, and tells how that compares with the guess. */
  learn(header: LoopHeader, cell: Cell, guess: Layout | undefined, term: Term): 'fits' | 'wider' | 'new' {
    const arrivals = header.get(cell) ?? { others: new Map(), number: undefined };
    header.set(cell, arrivals);
    this.#known.add(arrivals);
    const options = optionsOf(term).map((option) => option.term);
    for (const option of options) {
      if (isNumeric(option)) arrivals.number ??= LEAST;
      else admit(arrivals.others, option);
    }
    if (!guess || options.some((option) => !guess.slots.has(slotKey(option)))) {
      this.discover();
      return 'new';
    }
    const numbers = options.filter(isNumeric);
    const guessed = guess.slots.get('number') as NumberSlot | undefined;
    const needed = guessed && joinNumbers([guessed, ...numbers], true);
    const big = guess.slots.get('bigint') as BigSlot | undefined;
    const bigs = options.filter((option) => option.kind === 'bigint');
    if (isSameSlot(needed, guessed) && isSameSlot(big && widened(joinBigs([big, ...bigs])), big))
      return 'fits';
    this.#widenings.push(() => void (arrivals.number = needed ?? arrivals.number));
    return 'wider';
  }

  /** Ends a walk of the whole nest. Tells whether its guesses were right, and otherwise improves them. */
  settle(): boolean {
    if (!this.#discovered && this.#widenings.length === 0) return true;
    if (this.#discovered) for (const arrivals of this.#known) arrivals.number &&= LEAST;
    else for (const apply of this.#widenings) apply();
    this.#widenings = [];
    this.#discovered = false;
    this.fault = undefined;
    return false;
  }
}
