/** Bounds on sums that a loop carries, from the size of their steps and the number of its passes. */
import type { Loop, Operation, Value, Variable } from '../../ir/nodes.js';
import type { Fact } from './conditions.js';
import { counterRange, limitsIn, passFacts } from './counters.js';
import type { Definitions } from './definitions.js';
import {
  EXACT_MAX,
  FRACTION,
  INT_MAX,
  INT_MIN,
  isWholeWithin,
  NAN,
  range,
  union,
  type Range,
} from './range.js';

/** A longer chain of sums is not followed, which keeps the search within the stack. */
const MAX_CHAIN = 400;
const STILL = range(0, 0);

/** The ranges that the last walk of the loop found. */
interface Findings {
  at(statement: Pick<Operation, 'args'>, operand: number): Range;
}

/** What is known of a parameter that only ever has whole numbers added to it. */
export interface Recurrence {
  /** What one pass adds. */
  readonly step: Range;
  /** Holds for every pass if the ranges that it was made from do. It may be infinite. */
  readonly bounds: Pick<Range, 'low' | 'high'>;
}

function plus(a: Range, b: Range, sign: 1 | -1): Range {
  return sign > 0 ? range(a.low + b.low, a.high + b.high) : range(a.low - b.high, a.high - b.low);
}

export class Recurrences {
  readonly #definitions: Definitions;
  readonly #findings: Findings;
  readonly #facts = new Map<Loop, readonly Fact[]>();
  /** How far each parameter can be from its first value. */
  readonly #drifts = new Map<Value, Range | undefined>();

  constructor(definitions: Definitions, findings: Findings) {
    this.#definitions = definitions;
    this.#findings = findings;
  }

  /** Call it after each walk of the loop's body. `firsts` are the ranges of its `inits`. */
  solve(loop: Loop, firsts: readonly Range[]): (Recurrence | undefined)[] {
    const steps = loop.params.map((param, index) =>
      param.type === 'i32' || (param.type === 'f64' && !(firsts[index]!.may & FRACTION))
        ? this.#distance(loop, param, loop.body.yields[index]!, new Map(), 0)
        : undefined,
    );
    let passes = Infinity;
    const limited = steps.map((step, index) => {
      const bounds = step && this.#limited(loop, index, firsts[index]!, step);
      const least = step ? Math.max(step.low, -step.high) : 0;
      if (bounds && least > 0)
        passes = Math.min(passes, Math.max(Math.floor((bounds.high - bounds.low) / least), 1));
      return bounds;
    });
    return steps.map((step, index) => {
      const param = loop.params[index]!;
      const first = firsts[index]!;
      const drift =
        step && range(step.low < 0 ? step.low * passes : 0, step.high > 0 ? step.high * passes : 0);
      this.#drifts.set(param, drift);
      if (!drift) return undefined;
      const { low = -Infinity, high = Infinity } = limited[index] ?? {};
      // Infinities of both signs give NaN, which fails the tests below.
      const bounds = {
        low: Math.max(first.low + drift.low, low),
        high: Math.min(first.high + drift.high, high),
      };
      if (param.type === 'i32')
        return bounds.low >= INT_MIN && bounds.high <= INT_MAX ? { step, bounds } : undefined;
      const isExact = bounds.low > -EXACT_MAX && bounds.high < EXACT_MAX;
      if (isExact) return { step, bounds };
      // Sums are rounded out there, which only a direction survives.
      this.#drifts.set(param, range(step.low < 0 ? -Infinity : 0, step.high > 0 ? Infinity : 0));
      return {
        step,
        bounds: { low: step.low < 0 ? -Infinity : first.low, high: step.high > 0 ? Infinity : first.high },
      };
    });
  }

  /** The bounds of a counter that a test stops before it can wrap or be rounded. */
  #limited(loop: Loop, index: number, first: Range, step: Range): Recurrence['bounds'] | undefined {
    if ((step.low < 0 && step.high > 0) || first.may & NAN) return undefined;
    if (!this.#facts.has(loop)) this.#facts.set(loop, passFacts(this.#definitions.of, loop));
    const [param, direction] = [loop.params[index]!, step.low >= 0 ? 1 : -1] as const;
    const [least, most] = param.type === 'i32' ? [INT_MIN, INT_MAX] : [-EXACT_MAX, EXACT_MAX];
    // A `do` loop tests the next value, which holds the counter back no less.
    const limits = [param, loop.body.yields[index]!].flatMap((tested) =>
      limitsIn(this.#facts.get(loop)!, tested, direction).map((limit) => ({ ...limit, tested })),
    );
    let tightest: Recurrence['bounds'] | undefined;
    for (const { end, gap, isUnsigned, fact, tested } of limits) {
      const known = this.#findings.at(fact.test, fact.test.args.indexOf(end));
      if (isUnsigned && (known.low < 0 || first.low < 0 || direction < 0)) continue;
      if ((known.may & NAN && !fact.truth) || (tested !== param && param.type === 'i32')) continue;
      const whole = range(Math.floor(known.low), Math.ceil(known.high));
      const bounds = counterRange(first, step, whole, gap);
      if (!(bounds.low >= least && bounds.high <= most)) continue;
      if (!tightest || bounds.high - bounds.low < tightest.high - tightest.low) tightest = bounds;
    }
    return tightest;
  }

  /** `value - param`, if the value is the parameter plus whole numbers. */
  #distance(
    loop: Loop,
    param: Variable,
    value: Value,
    seen: Map<Value, Range | undefined>,
    depth: number,
  ): Range | undefined {
    if (value === param) return STILL;
    if (seen.has(value)) return seen.get(value);
    const definitions = this.#definitions;
    const definition = definitions.of(value);
    if (!definition || definition === loop || definitions.isBefore(value, loop) || depth > MAX_CHAIN)
      return undefined;
    const from = (source: Value): Range | undefined => this.#distance(loop, param, source, seen, depth + 1);
    const either = (sources: readonly Value[]): Range | undefined => {
      const distances = sources.map(from);
      return distances.every((distance) => distance !== undefined)
        ? distances.reduce(union, distances[0] ?? STILL)
        : undefined;
    };

    let distance: Range | undefined;
    if (definitions.loopOf(value)) {
      const drift = this.#drifts.get(value);
      const first = drift && from(definitions.incoming(value)![0]!);
      distance = first && plus(first, drift, 1);
    } else if (definition.kind !== 'op') {
      const incoming = definitions.incoming(value);
      distance = incoming && either(incoming);
    } else if (definition.op === 'select') {
      distance = either(definition.args.slice(1));
    } else if (definition.op === 'add' || definition.op === 'sub') {
      const sign = definition.op === 'add' ? 1 : -1;
      for (const side of sign > 0 ? [0, 1] : [0]) {
        const base = from(definition.args[side]!);
        const amount = this.#findings.at(definition, 1 - side);
        if (base && isWholeWithin(amount, -Number.MAX_VALUE, Number.MAX_VALUE))
          distance ??= plus(base, amount, sign);
      }
    }
    seen.set(value, distance);
    return distance;
  }
}
