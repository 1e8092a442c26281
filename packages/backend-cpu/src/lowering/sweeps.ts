/**
 * Neighbouring threads often loop over much the same range, as sorted particles do over a cell. One counter then sweeps
 * all their ranges, and each lane joins in for its own part. What was gathered becomes a scalar load.
 */
import {
  Definitions,
  forEachStatement,
  hasEffect,
  int,
  INT_MAX,
  INT_MIN,
  isGuard,
  someStatement,
  type Axis,
  type KernelIR,
  type Loop,
  type Statement,
  type Value,
  type Variable,
} from '@lanewise/core/compiler';
import { rewrite, type Rewriter, type Steps } from '@lanewise/core/stepwise';
import { countedLoops, type CountedLoop } from './counted-loops.js';
import { sizeOf } from './expectations.js';
import { variationAlong } from './variation.js';

/** A sweep may be 2 to this power times the longest range in it. A pass that gathers costs about that much more. */
const [SLACK, SLACK_OF_NEST] = [2, 1];
/** In statements. A longer loop is not worth compiling twice. */
const MAX_SIZE = 600;

interface Sweep {
  readonly counted: CountedLoop;
  /** Whether it leaps over what no lane wants. That takes longer in each pass, and so suits an outer loop. */
  readonly leaps: boolean;
  /** Without one, the test of a loop around it serves. */
  readonly slack: number | undefined;
}

/** In the result, a `subgroup` instruction combines the active lanes of a vector. Gives nothing if no loop gains. */
export function* sweepLoops(ir: KernelIR, along: Axis): Steps<KernelIR | undefined> {
  if (!someStatement(ir.body.statements, ({ kind }) => kind === 'loop')) return undefined;
  const planner = new Planner(
    ir,
    yield* Definitions.find(ir.body.statements),
    yield* variationAlong(ir, along),
  );
  planner.plan(ir.body.statements, [], false);
  const { sweeps } = planner;
  if (sweeps.size === 0) return undefined;

  let isApart = false;
  return yield* rewrite(ir, (loop, rewriter) => {
    const sweep = isApart ? undefined : sweeps.get(loop);
    const apart = function* (): Steps<readonly Value[]> {
      isApart = true;
      const results = yield* rewriter.copy(loop);
      isApart = false;
      return results;
    };
    return sweep && writeSweep(loop as Loop, sweep, rewriter, apart);
  });
}

class Planner {
  readonly sweeps = new Map<Statement, Sweep>();
  readonly #ir: KernelIR;
  readonly #definitions: Definitions;
  readonly #varies: (value: Value) => boolean;
  readonly #counted: ReadonlyMap<Statement, CountedLoop>;

  constructor(ir: KernelIR, definitions: Definitions, varies: (value: Value) => boolean) {
    this.#ir = ir;
    this.#definitions = definitions;
    this.#varies = varies;
    this.#counted = new Map(
      countedLoops(definitions, true).filter(
        ([loop, { step, counter, exit, test }]) =>
          step === 1 &&
          sizeOf(loop.body) <= MAX_SIZE &&
          !exit.values.some((value) => value === loop.params[counter] || value === test.result),
      ),
    );
  }

  /** `swept` are the counters of the sweeps around the statements. */
  plan(statements: readonly Statement[], swept: readonly Value[], isInNest: boolean): void {
    for (const one of statements) {
      if (one.kind === 'if') {
        this.plan(one.whenTrue.statements, swept, isInNest);
        if (!isGuard(this.#definitions.of, one)) this.plan(one.whenFalse.statements, swept, isInNest);
      }
      if (one.kind !== 'loop') continue;
      const counted = this.#counted.get(one);
      const sweep = counted && this.#sweepOf(one, counted, swept, isInNest);
      if (sweep) this.sweeps.set(one, sweep);
      const isCommon = counted && (sweep || this.#isCommon(one.inits[counted.counter]!, swept));
      const counters = isCommon ? [...swept, one.params[counted.counter]!] : swept;
      this.plan(one.body.statements, counters, isInNest || Boolean(sweep?.leaps));
    }
  }

  #sweepOf(loop: Loop, counted: CountedLoop, swept: readonly Value[], isInNest: boolean): Sweep | undefined {
    const first = loop.inits[counted.counter]!;
    const counter = loop.params[counted.counter]!;
    if (this.#isCommon(first, swept) || !this.#isFromData(first)) return undefined;
    if (this.#settlesRange(loop, [...swept, counter]))
      return { counted, leaps: true, slack: isInNest ? undefined : SLACK_OF_NEST };
    const gains = someStatement(counted.rest, (access) => {
      const index = hasEffect(access, 'indexes') ? access.args[0]! : undefined;
      if (!index || !this.#definitions.ancestry([index], (value) => value !== counter).has(counter))
        return false;
      return this.#isCommon(index, [...swept, counter]);
    });
    return gains ? { counted, leaps: false, slack: SLACK } : undefined;
  }

  /** Whether sweeping it, and the loops in it that can be, gives all lanes the same range in an innermost one. */
  #settlesRange(outer: Loop, swept: readonly Value[]): boolean {
    const counters = [...swept];
    let settles = false;
    forEachStatement(outer.body.statements, (loop) => {
      const counted = this.#counted.get(loop);
      if (loop.kind !== 'loop' || !counted) return;
      const ends = [loop.inits[counted.counter]!, counted.limit.end];
      settles ||= ends.every((end) => this.#isCommon(end, counters)) && !this.#isCommon(ends[0]!, []);
      counters.push(loop.params[counted.counter]!);
    });
    return settles;
  }

  #varyingSources(value: Value, swept: readonly Value[]): (Statement | undefined)[] {
    const varies = (source: Value): boolean => !swept.includes(source) && this.#varies(source);
    return [...this.#definitions.ancestry([value], varies)].filter(varies).map(this.#definitions.of);
  }

  /** Whether it is the same in all lanes, once the `swept` counters are. */
  #isCommon(value: Value, swept: readonly Value[]): boolean {
    return this.#varyingSources(value, swept).every(
      (source) =>
        source?.kind === 'op' ||
        (source?.kind === 'load' && this.#ir.arrays[source.array]!.space !== 'local'),
    );
  }

  #isFromData(value: Value): boolean {
    return this.#varyingSources(value, []).some((source) => source?.kind === 'load');
  }
}

/** Each lane still meets its own values of the counter, in order. `apart` writes the loop as it was. */
function* writeSweep(
  loop: Loop,
  { counted: { test, exit, rest, counter, limit }, leaps, slack }: Sweep,
  rewriter: Rewriter,
  apart: () => Steps<readonly Value[]>,
): Steps<readonly Value[]> {
  const { at } = loop;
  const op = rewriter.emitter(at);
  const combined = (name: 'min' | 'max' | 'or', value: Value): Variable =>
    rewriter.define(value.type, { kind: 'subgroup', op: name, args: [value], at });
  const inits = rewriter.values(loop.inits);
  /** Takes a value of the counter to a signed number of the same rank, and back. */
  const ranked = (value: Value): Value => op('add', value, int(limit.isUnsigned ? INT_MIN : 0));
  // A loop that ends has a counter that does not wrap.
  const first = ranked(inits[counter]!);
  const end = op('add', ranked(rewriter.value(limit.end)), int(1 - limit.gap));
  const firstFrom = (from: Value): Value =>
    combined('min', op('select', op('lt', from, end), from, int(INT_MAX)));
  const least = firstFrom(first);
  const most = combined('max', end);
  const length = op('select', op('lt', first, end), op('sub', end, first), int(0));
  // With this added to both sides, a signed test tells whether the counter is less than `length` past `first`.
  const bias = op('sub', int(INT_MIN), first);
  const room = op('add', length, int(INT_MIN));

  const together = function* (): Steps<readonly Value[]> {
    const pass = function* (): Steps<Value[]> {
      const params = rewriter.values(loop.params);
      const now = params[counter]!;
      rewriter.emit({
        kind: 'break',
        condition: op('le', most, now),
        values: rewriter.values(exit.values),
        at,
      });
      const joins = op('lt', op('add', bias, now), room);
      const others = (values: readonly Value[]): Value[] => values.toSpliced(counter, 1);
      rewriter.bind([loop.params[counter]!], [ranked(now)]);
      const work = yield* rewriter.block({ statements: [test, ...rest], yields: others(loop.body.yields) });
      const next = op('add', now, int(1));
      const results: Value[] = rewriter.branch(joins, work, others(params), at);
      return results.toSpliced(counter, 0, leaps ? firstFrom(op('max', first, next)) : next);
    };
    return yield* rewriter.loop(loop, pass, inits.with(counter, least));
  };
  if (slack === undefined) return yield* together();
  const isDense = combined('or', op('ltU', op('shrU', op('sub', most, least), int(slack)), length));
  return rewriter.branch(isDense, yield* rewriter.nested(together), yield* rewriter.nested(apart), at);
}
