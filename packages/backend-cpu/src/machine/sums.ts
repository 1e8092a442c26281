import {
  int,
  scale,
  termsKey,
  TRUE,
  valueKey,
  type Linear,
  type Term,
  type Value,
} from '@lanewise/core/compiler';
import type { OpenLoop } from '../block-writer.js';
import { long, type MachineInstruction } from './program.js';
import type { MachineWriter } from './writer.js';

type Width = 'i32' | 'i64';

/** A value that starts at `first`, and changes by the product of `steps` in each pass of a loop. */
interface Progress {
  readonly loop: OpenLoop<MachineInstruction>;
  readonly first: Value;
  readonly steps: readonly Value[];
}

/** A sum that must be at least `floor` and at most `ceiling`. */
interface Bounded {
  readonly inner: readonly Term[];
  floor?: Value;
  ceiling?: Value;
}

/** Computes linear forms. Terms are added from the outermost in, so that the first ones are lifted out of loops. */
export class Sums {
  /** The parameters of loops that change by a constant. */
  readonly counters: Map<Value, Progress> = new Map();
  readonly #writer: MachineWriter;

  constructor(writer: MachineWriter) {
    this.#writer = writer;
  }

  /** `start` has the sum's width. A term in `unwrapped`, such as `k * n`, steps with its loop, and is not multiplied. */
  add(width: Width, start: Value, terms: readonly Term[], unwrapped: readonly Value[] = []): Value {
    const w = this.#writer;
    return terms
      .toSorted(([a], [b]) => w.depthOf(a) - w.depthOf(b))
      .reduce((sum, [variable, coefficient]) => {
        const progress = unwrapped.includes(variable) ? this.#progressOf(variable) : undefined;
        if (!progress) return this.#plus(width, sum, variable, coefficient);
        if (w.depthOf(sum) < progress.loop.body.depth)
          return this.#stepping(width, sum, progress, coefficient);
        const alone = this.#stepping(width, (width === 'i64' ? long : int)(0), progress, coefficient);
        return w.exactly('add', width, sum, alone);
      }, start);
  }

  /**
   * Whether every form is at least 0. Forms whose terms in the innermost loop are alike, or opposite, bound one sum. Its
   * tightest bounds are found outside the loop, which leaves one comparison inside.
   */
  hold(forms: readonly Linear[]): Value {
    const w = this.#writer;
    let loop = w.scope;
    while (loop.kind !== 'loop') loop = loop.parent!;
    const changes = ([variable]: Term): boolean => w.depthOf(variable) >= loop.depth;
    const parts = forms.map((form) => {
      // With `inner` turned so that it starts with a positive term, `inner + rest >= 0` or `rest - inner >= 0`.
      const isFloor = (form.terms.find(changes)?.[1] ?? -1) > 0;
      const [turned, rest] = isFloor ? [form, scale(form, -1)] : [scale(form, -1), form];
      const fixed = rest.terms.filter((term) => !changes(term));
      return {
        isFloor,
        inner: turned.terms.filter(changes),
        bound: this.add('i64', long(rest.offset), fixed),
      };
    });
    const sums = new Map<string, Bounded>();
    for (const { isFloor, inner, bound } of parts.toSorted(
      (a, b) => w.depthOf(a.bound) - w.depthOf(b.bound),
    )) {
      const key = termsKey({ terms: inner, offset: 0 });
      const sum = sums.get(key) ?? { inner };
      if (isFloor) sum.floor = sum.floor ? w.exactly('max', 'i64', sum.floor, bound) : bound;
      else sum.ceiling = sum.ceiling ? w.exactly('min', 'i64', sum.ceiling, bound) : bound;
      sums.set(key, sum);
    }
    return [...sums.values()].reduce((all: Value, sum) => w.op('and', all, this.#isWithin(sum)), TRUE);
  }

  #isWithin({ inner, floor, ceiling }: Bounded): Value {
    const w = this.#writer;
    const sum = this.add('i64', long(0), inner);
    if (!floor || !ceiling) return w.exactly('le', 'bool', floor ?? sum, ceiling ?? sum);
    const span = w.exactly('add', 'i64', w.exactly('sub', 'i64', ceiling, floor), long(1));
    const room = w.exactly('max', 'i64', span, long(0));
    return w.exactly('ltU', 'bool', w.exactly('sub', 'i64', sum, floor), room);
  }

  #plus(width: Width, sum: Value, value: Value, coefficient: number): Value {
    const term = this.#product(width, [value], Math.abs(coefficient));
    if (term.kind === 'constant' && term.value === 0) return sum;
    if (coefficient > 0 && sum.kind === 'constant' && sum.value === 0) return term;
    return this.#writer.exactly(coefficient < 0 ? 'sub' : 'add', width, sum, term);
  }

  #product(width: Width, factors: readonly Value[], coefficient: number): Value {
    const w = this.#writer;
    const fixed = factors.reduce(
      (all, factor) => (factor.kind === 'constant' ? all * factor.value : all),
      coefficient,
    );
    const values = factors
      .filter((factor) => factor.kind === 'variable')
      .map((factor): Value =>
        width === 'i64' ? w.exactly(w.range(factor).low < 0 ? 'extend' : 'extendU', width, factor) : factor,
      );
    // A step too long for a double would leave any array, so it is never taken.
    const factor = (width === 'i64' ? long : int)(Number.isSafeInteger(fixed) ? fixed : 0);
    if (fixed !== 1 || values.length === 0) values.push(factor);
    return values.reduce((all, value) => w.exactly('mul', width, all, value));
  }

  #stepping(width: Width, start: Value, { loop, first, steps }: Progress, coefficient: number): Value {
    const w = this.#writer;
    const [init, step] = w.within(loop.body.parent!, () => [
      this.#plus(width, start, first, coefficient),
      this.#product(width, steps, coefficient),
    ]) as [Value, Value];
    const key = `stepping ${width} ${valueKey(init)} ${valueKey(step)}`;
    const known =
      loop.body.reusable.get(key) ?? loop.carry(init, (param) => w.exactly('add', width, param, step));
    loop.body.reusable.set(key, known);
    return known;
  }

  #progressOf(value: Value): Progress | undefined {
    const w = this.#writer;
    const { op, args } = w.definitionOf(value) ?? {};
    if (op !== 'add' && op !== 'mul') return this.counters.get(value);
    const [fixed, moving] = args!.toSorted((a, b) => w.depthOf(a) - w.depthOf(b)) as [Value, Value];
    const inner = this.#progressOf(moving);
    if (!inner || w.depthOf(fixed) >= inner.loop.body.depth) return undefined;
    const first = w.within(inner.loop.body.parent!, () => w.op(op, inner.first, fixed));
    return { loop: inner.loop, first, steps: op === 'mul' ? [...inner.steps, fixed] : inner.steps };
  }
}
