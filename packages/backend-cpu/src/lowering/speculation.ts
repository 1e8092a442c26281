import {
  FALSE,
  isModest,
  plus,
  scale,
  termsKey,
  TRUE,
  variablesOf,
  type Linear,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { andThen, toSteps, type Steps } from '@lanewise/core/stepwise';
import { derivedBounds, type CounterBounds } from './derived-bounds.js';
import type { Emitter } from './emitter.js';
import type { Interior } from './interior.js';
import type { VectorStatement } from './program.js';
import { without } from './rewriting.js';

/**
 * The assumptions under which the fast version of a region is written: that its accesses are in bounds, its
 * clamps idle, its edge tests false. Each is a sum that must not be negative, over values that can be
 * computed before the region starts. They are tested together, once for an interior or else once per vector.
 */
export class Speculation {
  readonly counters: Map<Variable, CounterBounds> = new Map();
  /** Present where vectors may start at any thread. */
  readonly interior: Interior | undefined;
  readonly #emitter: Emitter;
  readonly #firstOwnId: number;
  readonly #knownEarly = new Map<Variable, boolean>();
  /** Of forms with the same terms, only the strictest is kept. */
  #forms = new Map<string, Linear>();
  #flags: Value[] = [];
  /** What the forms keep from wrapping. */
  #unwrapped = new Set<Variable>();
  /** What has been computed in front of the loop over vectors. */
  #withdrawn = new Set<Variable>();
  readonly #forgetRanges: () => void;

  constructor(emitter: Emitter, interior?: Interior) {
    this.interior = interior;
    this.#emitter = emitter;
    this.#firstOwnId = emitter.nextId;
    this.#forgetRanges = emitter.checkpoint();
  }

  get isEmpty(): boolean {
    return this.#forms.size + this.#flags.length === 0;
  }

  /** Assumes that all the forms are at least 0, or none of them if one cannot be tested in advance. */
  assume(forms: readonly Linear[]): boolean {
    const pending = [...forms];
    const accepted: Linear[] = [];
    const unwrapped: Variable[] = [];
    for (let form = pending.pop(); form; form = pending.pop()) {
      const { low, high } = this.#emitter.rangeOfForm(form);
      if (low >= 0) continue;
      if (high < 0 || !isModest(form)) return false;
      const late = form.terms.findLast(([variable]) => !this.isKnownEarly(variable));
      if (!late) {
        accepted.push(form);
        continue;
      }
      const [counter, coefficient] = late;
      const derived = this.counters.has(counter) ? undefined : derivedBounds(this.#emitter, this, counter);
      const bounds = derived ?? this.counters.get(counter);
      if (!bounds) return false;
      if (derived) {
        pending.push(...derived.conditions);
        unwrapped.push(counter);
      }
      const rest = { terms: form.terms.filter((term) => term !== late), offset: form.offset };
      pending.push(plus(rest, scale(coefficient > 0 ? bounds.low : bounds.high, coefficient)));
    }
    for (const variable of unwrapped) this.#unwrapped.add(variable);
    for (const form of accepted) {
      const key = termsKey(form);
      if (form.offset < (this.#forms.get(key)?.offset ?? Infinity)) this.#forms.set(key, form);
    }
    return true;
  }

  /** Assumes that one of two forms is at least 0, and all of `required`. */
  assumeEither(first: Linear, second: Linear, required: readonly Linear[]): boolean {
    const emitter = this.#emitter;
    const possible = [first, second].filter((form) => emitter.rangeOfForm(form).high >= 0);
    if (!variablesOf(first).every((variable) => this.isKnownEarly(variable))) return false;
    if (possible.length < 2) return possible.length === 1 && this.assume([...possible, ...required]);
    const single = this.interior?.either(first, second);
    if (single) return this.assume([single, ...required]);
    if (!this.assume(required)) return false;
    this.#flags.push(emitter.op('or', emitter.holds([first]), emitter.holds([second])));
    return true;
  }

  /** The terms that, by what has been assumed so far, do not wrap. */
  unwrappedIn(address: Linear): Variable[] {
    return variablesOf(address).filter((variable) => this.#unwrapped.has(variable));
  }

  isKnownEarly(value: Value): boolean {
    if (value.kind === 'constant' || value.id < this.#firstOwnId) return true;
    // Operands have lower ids, so going through them in order needs no recursion.
    const unknown = this.#ancestry([value], (variable) => !this.#knownEarly.has(variable));
    for (const variable of unknown) {
      const args = this.#emitter.recipes.get(variable)?.args;
      this.#knownEarly.set(variable, args?.every((arg) => this.isKnownEarly(arg)) ?? false);
    }
    return this.#knownEarly.get(value)!;
  }

  /** Returns a function that takes back whatever is assumed from now on. */
  checkpoint(): () => void {
    const forms = new Map(this.#forms);
    const flags = [...this.#flags];
    const forgetRanges = this.#emitter.checkpoint();
    const unwrapped = new Set(this.#unwrapped);
    return () => {
      [this.#forms, this.#flags, this.#unwrapped] = [forms, flags, unwrapped];
      forgetRanges();
    };
  }

  withdraw(accepts: (variable: Variable) => boolean, alsoNeeded: readonly Value[]): Linear[] {
    this.#forgetRanges();
    const forms = [...this.#forms.values()].filter((form) => variablesOf(form).every(accepts));
    for (const form of forms) this.#forms.delete(termsKey(form));
    this.#withdrawn = new Set(this.#ancestry([...forms.flatMap(variablesOf), ...alsoNeeded], () => true));
    for (const variable of this.#withdrawn) this.#emitter.emit(this.#emitter.recipes.get(variable)!);
    return forms;
  }

  /**
   * Ends the speculation. Writes the tests, with what they need moved out of `fast`, then the rest of `fast`
   * under them. Gives whether it ran. Where one test decides, `otherwise` is written as its other arm, and then counts too.
   */
  *emitGuarded(fast: readonly VectorStatement[], otherwise?: () => Steps): Steps<Value> {
    const emitter = this.#emitter;
    this.#forgetRanges();
    const forms = [...this.#forms.values()];
    const moved = this.#ancestry(
      [...forms.flatMap(variablesOf), ...this.#flags],
      (one) => !this.#withdrawn.has(one),
    );
    const isMoved = new Set<Variable | undefined>([...moved, ...this.#withdrawn]);
    const newest = (form: Linear): number => form.terms.at(-1)?.[0].id ?? -1;

    // A load may rest on whatever was assumed before it was written, so that is tested first.
    const allFlags = this.#flags;
    const stage = function* (start: number, tested: number): Steps<readonly Value[]> {
      let next = start;
      let limit = Infinity;
      for (; next < moved.length; next++) {
        const { id } = moved[next]!;
        const recipe = emitter.recipes.get(moved[next]!)!;
        const isLoad = recipe.kind === 'load' || recipe.kind === 'gather';
        if (isLoad && forms.some((form) => newest(form) >= tested && newest(form) < id)) {
          limit = id;
          break;
        }
        emitter.emit(recipe);
      }
      const due = forms.filter((form) => newest(form) >= tested && newest(form) < limit);
      const sums = due.length > 0 ? emitter.holds(due) : TRUE;
      const flags = limit === Infinity ? allFlags : [];
      const passes = function* (): Steps<readonly Value[]> {
        if (limit !== Infinity) return yield* stage(next, limit);
        for (const statement of yield* without(fast, ({ result }) => isMoved.has(result)))
          emitter.emit(statement);
        return [TRUE];
      };
      const test = flags.reduce((all, flag) => emitter.op('and', all, flag), sums);
      if (!otherwise || tested >= 0 || limit !== Infinity)
        return yield* toSteps(emitter.branch(emitter.likely(test), passes, () => [FALSE]));
      yield* toSteps(emitter.branch(emitter.likely(test), () => andThen(passes(), () => {}), otherwise));
      return [TRUE];
    };
    return (yield* stage(0, -1))[0]!;
  }

  /** The region's own variables that the values are computed from, themselves included, in order of id. */
  #ancestry(values: readonly Value[], follow: (variable: Variable) => boolean): Variable[] {
    const found = new Set<Variable>();
    const pending = [...values];
    for (let value = pending.pop(); value; value = pending.pop()) {
      if (value.kind === 'constant' || value.id < this.#firstOwnId || found.has(value) || !follow(value))
        continue;
      found.add(value);
      pending.push(...(this.#emitter.recipes.get(value)?.args ?? []));
    }
    return [...found].toSorted((a, b) => a.id - b.id);
  }
}
