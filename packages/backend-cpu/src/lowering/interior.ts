/** Solves the fast version's assumptions for the thread at which a vector starts. */
import {
  int,
  INT_MAX,
  linearOf,
  minus,
  plus,
  scale,
  shift,
  TRUE,
  variablesOf,
  type Linear,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import type { Stretch } from './active-range.js';
import type { Emitter } from './emitter.js';

/** A form with a larger offset only rules out wrapping, and is tested without being solved. */
const MAX_SOLVED_OFFSET = 2 ** 29;

export interface Assumptions {
  /** Ends the speculation, and gives up the forms whose every variable is accepted. Those are computed here. */
  withdraw(accepts: (variable: Variable) => boolean, alsoNeeded: readonly Value[]): Linear[];
}

export interface Solution {
  readonly exists: Value;
  /** Vectors may start anywhere from one to the other. */
  readonly first: Value;
  readonly last: Value;
  /** Up to here the general version is to run. */
  readonly edgeEnd: Value;
}

/** The next stretch of a row in which the assumptions hold. It lies at or after the thread `start`. */
export class Interior {
  readonly #emitter: Emitter;
  /** The first thread of the fast version's vector. */
  readonly #counter: Variable;
  readonly #start: Value;
  readonly #lanes: number;
  readonly #steady = new Map<Variable, boolean>();
  readonly #periods: { readonly length: Value; readonly passed: Value }[] = [];
  #alignment: { readonly form: Linear; readonly period: number } | undefined;

  constructor(emitter: Emitter, counter: Variable, start: Value, lanes: number) {
    this.#emitter = emitter;
    this.#counter = counter;
    this.#start = start;
    this.#lanes = lanes;
  }

  /** How much the form rises from one thread to the next, if nothing else in it changes. */
  slopeOf(form: Linear): number | undefined {
    const isKnown = variablesOf(form).every((one) => one === this.#counter || this.#isSteady(one));
    return isKnown ? (form.terms.find(([one]) => one === this.#counter)?.[1] ?? 0) : undefined;
  }

  atStart(form: Linear): Linear {
    return this.#at(form, this.#start);
  }

  /** Says that the interior ends with a period, such as a row of an image, of which `start` is `passed` threads in. */
  notePeriod(length: Value, passed: Value): void {
    this.#periods.push({ length, passed });
  }

  /** Asks that the form, which rises by 1 along the row, be a multiple of a power of two where vectors start. */
  align(form: Linear, period: number): void {
    if (period > (this.#alignment?.period ?? 1)) this.#alignment = { form, period };
  }

  /** A form that holds only where one of the two does, if one rises along the row and the other is its opposite. */
  either(a: Linear, b: Linear): Linear | undefined {
    const e = this.#emitter;
    const slope = this.slopeOf(a);
    if (Math.abs(slope ?? 0) !== 1 || Math.abs(a.offset) > MAX_SOLVED_OFFSET) return undefined;
    const [rising, falling] = slope === 1 ? [a, b] : [b, a];
    // What has risen by the start stays so. Otherwise the limit is not negative by much, so it can only wrap down.
    const limit = e.evaluate(this.#at(falling, int(0)));
    const end = e.op('select', e.holds([this.atStart(rising)]), int(INT_MAX), limit);
    return minus(linearOf(end), linearOf(this.#counter));
  }

  /** Solves in 32 bits, where a sum may wrap, and then tests both ends exactly. */
  find(assumptions: Assumptions, [begin, end]: Stretch, earliest: Value): Solution {
    const e = this.#emitter;
    const lanes = this.#lanes;
    const forms = assumptions.withdraw(
      (one) => one === this.#counter || this.#isSteady(one),
      [
        ...this.#periods.flatMap(({ length, passed }) => [length, passed]),
        ...(this.#alignment ? variablesOf(this.#alignment.form) : []),
      ],
    );
    let first = this.#periods.length > 0 ? earliest : begin;
    let last = e.op('sub', end, int(lanes));
    for (const form of forms) {
      const slope = this.slopeOf(form)!;
      if (slope === 0 || Math.abs(form.offset) > MAX_SOLVED_OFFSET) continue;
      const rest = this.#at(form, int(0));
      const threads = e.op(
        'div',
        e.evaluate(slope > 0 ? shift(scale(rest, -1), slope - 1) : rest),
        int(Math.abs(slope)),
      );
      if (slope > 0) first = e.op('max', first, threads);
      else last = e.op('min', last, threads);
    }
    const tests = forms.map((form) => this.#at(form, this.slopeOf(form)! > 0 ? first : last));
    // What holds for one thread holds for later ones too, so the tests can leave the loop over a row's parts.
    first = e.op('max', first, earliest);
    const isOrdered = e.op('le', first, last);
    if (this.#alignment) {
      const { form, period } = this.#alignment;
      const excessAt = (thread: Value): Value => e.evaluate(this.#at(form, thread));
      first = e.op('add', first, e.op('and', e.op('neg', excessAt(first)), int(period - 1)));
      last = e.op('sub', last, e.op('and', excessAt(last), int(period - 1)));
    }
    const exists = e.op(
      'and',
      e.op('and', isOrdered, e.op('le', first, last)),
      tests.length > 0 ? e.holds(tests) : TRUE,
    );

    let skipped = e.op('min', e.op('sub', end, this.#start), int(lanes));
    for (const { length, passed } of this.#periods) {
      const left = e.op('max', e.op('sub', length, passed), int(1));
      skipped = e.op('select', e.op('le', int(lanes), length), e.op('min', skipped, left), skipped);
    }
    return { exists, first, last, edgeEnd: e.op('select', exists, first, e.op('add', this.#start, skipped)) };
  }

  #at(form: Linear, thread: Value): Linear {
    const slope = form.terms.find(([one]) => one === this.#counter)?.[1] ?? 0;
    return plus(form, scale(minus(linearOf(thread), linearOf(this.#counter)), slope));
  }

  /** Whether it is the same for every vector of the interior, and can be computed with no test before it. */
  #isSteady(variable: Variable): boolean {
    const { recipes } = this.#emitter;
    const pending = [variable];
    for (let next = pending.at(-1); next; next = pending.at(-1)) {
      const recipe = next.id > this.#counter.id && next !== this.#start ? recipes.get(next) : undefined;
      const args = recipe?.args.filter((arg) => arg.kind === 'variable') ?? [];
      const unknown = args.filter((arg) => !this.#steady.has(arg));
      if (unknown.length > 0) {
        pending.push(...unknown);
        continue;
      }
      const isComputed =
        recipe !== undefined && !('array' in recipe) && args.every((arg) => this.#steady.get(arg));
      this.#steady.set(pending.pop()!, next.id < this.#counter.id || next === this.#start || isComputed);
    }
    return this.#steady.get(variable)!;
  }
}
