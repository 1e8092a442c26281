/**
 * The range of each integer of a vector program, in every lane, active or not. Unlike the emitter's, these rest on
 * no assumption.
 */
import {
  ANY,
  between,
  constantRange,
  INT_MAX,
  operationRange,
  union,
  type ArrayInfo,
  type Loop,
  type Range,
  type Value,
} from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import { loadedRange } from './loaded-range.js';
import { lanesOf, type VectorInstruction } from './program.js';
import { operandsFor, type Flow, type Source } from './value-flow.js';

/** A parameter that still grows after this many walks is given no bounds. */
const PATIENT_WALKS = 5;
/** And after this many, no parameter has any. */
const MAX_WALKS = 10;
/** How many operations are followed back from a loop's next value, in search of a sum. */
const MAX_SUM_STEPS = 1000;
const ZERO = between(0, 0);

export class LaneRanges {
  readonly #flow: Flow;
  readonly #elements: readonly Range[];
  readonly #ranges = new Map<Value, Range>();
  #stepsLeft = 0;

  static *find(flow: Flow, arrays: readonly ArrayInfo[]): Steps<LaneRanges> {
    const ranges = new LaneRanges(flow, arrays);
    for (let walk = 0; yield* ranges.#walk(walk); walk++);
    return ranges;
  }

  private constructor(flow: Flow, arrays: readonly ArrayInfo[]) {
    this.#flow = flow;
    this.#elements = arrays.map(loadedRange);
  }

  readonly of = (value: Value): Range =>
    value.type !== 'i32'
      ? ANY
      : value.kind === 'constant'
        ? constantRange(value)
        : (this.#ranges.get(value) ?? ANY);

  /** Whether another walk is needed. */
  *#walk(walk: number): Steps<boolean> {
    let hasGrown = false;
    for (const source of this.#flow.sources) {
      if (isDue()) yield;
      const { result, loop, args } = source;
      if (result?.type !== 'i32') continue;
      if (!loop) {
        this.#ranges.set(result, this.#computed(source));
        continue;
      }
      const known = this.#ranges.get(result);
      const next = walk === MAX_WALKS ? ANY : known ? this.#carried(source) : this.of(args[0]!);
      if (known && next.low >= known.low && next.high <= known.high) continue;
      this.#ranges.set(result, walk > PATIENT_WALKS ? ANY : union(known ?? next, next));
      hasGrown = true;
    }
    return hasGrown;
  }

  #computed({ instruction, args }: Source): Range {
    const ranges = args.map(this.of);
    switch (instruction?.kind) {
      case undefined:
      case 'permute':
        return ranges.reduce(union, ranges[0] ?? ANY);
      case 'op':
        if (args.at(-1)!.type !== 'i32') return ANY;
        return (instruction.op === 'add' && this.#mixed(args)) || operationRange(instruction, 'i32', ranges);
      case 'ramp': {
        const last = instruction.stride * (lanesOf(instruction.result) - 1);
        return between(Math.min(0, last), Math.max(0, last));
      }
      case 'load':
      case 'spaced':
      case 'gather':
        return this.#elements[instruction.array]!;
      default:
        return ANY;
    }
  }

  /** `a * t + b * (whole - t)` lies between `a * whole` and `b * whole`, which the two products alone do not tell. */
  #mixed(terms: readonly Value[]): Range | undefined {
    const orders = <T>(pair: readonly T[] = []): (readonly T[])[] =>
      pair.length > 0 ? [pair, pair.toReversed()] : [];
    if (!terms.every((term) => operandsFor(this.#flow, term, 'mul'))) return undefined;
    const flow = this.#flow;
    const of = this.of;
    for (const [first, second] of orders(terms)) {
      for (const [b, rest] of orders(operandsFor(flow, second!, 'mul'))) {
        const [whole, t] = operandsFor(flow, rest!, 'sub') ?? [];
        const [a] = orders(operandsFor(flow, first!, 'mul')).find(([, weight]) => weight === t) ?? [];
        if (!a || whole?.kind !== 'constant' || of(t!).low < 0 || of(t!).high > whole.value) continue;
        const { low, high } = union(of(a), of(b!));
        return between(low * whole.value, high * whole.value);
      }
    }
    return undefined;
  }

  #carried(param: Source): Range {
    const [first, next] = param.args.map(this.of) as [Range, Range];
    this.#stepsLeft = MAX_SUM_STEPS;
    const gain = this.#totalGain(param);
    return gain ? between(first.low + gain.low, first.high + gain.high) : union(first, next);
  }

  /** What all the passes of a counted loop add to a parameter that is a sum. */
  #totalGain({ loop, args, result }: Source): Range | undefined {
    const passes = this.#mostPasses(loop!);
    const gain = passes < Infinity ? this.#gain(args[1]!, result!) : undefined;
    return gain && between(Math.min(0, passes * gain.low), Math.max(0, passes * gain.high));
  }

  /** The range of `value - start`, if the value is a sum that has `start` as a term. */
  #gain(value: Value, start: Value): Range | undefined {
    if (value === start) return ZERO;
    const source = this.#flow.sourceOf.get(value);
    if (!source || this.#stepsLeft-- <= 0) return undefined;
    const { instruction, loop, args } = source;
    const plus = (term: Value, other: () => Range | undefined): Range | undefined => {
      const gain = this.#gain(term, start);
      const added = gain && other();
      return added && between(gain.low + added.low, gain.high + added.high);
    };
    const [a, b] = args as [Value, Value];
    if (loop)
      return loop.params.includes(start as never) ? undefined : plus(a, () => this.#totalGain(source));
    if (instruction?.kind === 'op' && instruction.op === 'add')
      return plus(a, () => this.of(b)) ?? plus(b, () => this.of(a));
    if (instruction?.kind === 'op' && instruction.op === 'sub')
      return plus(a, () => between(-this.of(b).high, -this.of(b).low));
    const choices = instruction ? operandsFor(this.#flow, value, 'select')?.slice(1) : args;
    const gains = choices?.map((choice) => this.#gain(choice, start)) ?? [];
    return gains.length > 0 && gains.every((gain) => gain !== undefined) ? gains.reduce(union) : undefined;
  }

  /** How often the loop can go round, if it leaves once a counter has risen far enough. */
  #mostPasses({ params, inits, body }: Loop<VectorInstruction>): number {
    const exit = body.statements.find((statement) => statement.kind === 'break');
    const reached = exit && operandsFor(this.#flow, exit.condition, 'le');
    const [end, counter] = reached ?? (exit && operandsFor(this.#flow, exit.condition, 'lt')) ?? [];
    const index = params.findIndex((param) => param === counter);
    const [from, step] = (index >= 0 && operandsFor(this.#flow, body.yields[index]!, 'add')) || [];
    if (from !== counter || step?.kind !== 'constant' || step.value <= 0) return Infinity;
    const limit = this.of(end!).high + (reached ? 0 : 1);
    if (limit + step.value > INT_MAX) return Infinity;
    return Math.max(0, Math.ceil((limit - this.of(inits[index]!).low) / step.value));
  }
}
