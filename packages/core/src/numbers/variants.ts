/** The forms of one kernel for one kind of target, and the test on the host that picks one for a launch. */
import { checkSize } from '../analysis/size.js';
import { ANY_THREADS, everyLaunch, type Launches } from '../analysis/values/launches.js';
import { contains, intersection, range, union, type Range } from '../analysis/values/range.js';
import { Ranges } from '../analysis/values/ranges.js';
import type { KernelIR, Triple } from '../ir/nodes.js';
import { isControl } from '../ir/walk.js';
import { finish, type Steps } from '../steps.js';
import { compileRoutine } from './compile-function.js';
import { LEAST_BOUND, narrow, type Narrowed } from './narrow.js';
import { isTrue, type Claim } from './proofs.js';
import { emulateDoubles } from './words/emulate.js';

export interface NumberTarget {
  readonly hasDoubles: boolean;
  readonly subgroupSize: number;
}

/** What the host knows of a launch. */
export interface LaunchValues {
  /** Absent where the counts are in a buffer. */
  readonly threads: Triple | undefined;
  readonly buffers: readonly { readonly length: number }[];
  readonly scalars: readonly number[];
}

export interface KernelVariant {
  readonly ir: KernelIR;
  /** The scalars that follow the kernel's own. */
  readonly bounds: readonly number[];
}

export interface Variants {
  /** What nearly every launch runs. */
  readonly usual: KernelIR;
  choose(launch: LaunchValues): KernelVariant;
}

/** A variant, and launches for which it has been found right. */
interface Finding extends KernelVariant {
  readonly launches: Launches;
}

/** The usual variant takes whatever is narrow when every size and argument is at most this to be narrow. */
const SMALL = range(1, 16);
const MAX_BOUND_EXPONENT = 30;
/** The last of them suits every launch. */
const MAX_VARIANTS = 6;
const MAX_FINDINGS = 16;
/** Emulated doubles are plain integer instructions, which a compiler takes many more of than of most. */
const MAX_EMULATED_INSTRUCTIONS = 200_000;

function combine(a: Launches, b: Launches, join: (x: Range, y: Range) => Range): Launches {
  const each = (key: keyof Launches): Range[] => a[key].map((own, index) => join(own, b[key][index]!));
  return { threads: each('threads'), lengths: each('lengths'), scalars: each('scalars') };
}

/** Sizes up to the next that has only `digits` leading bits, with the same sign: from 1, or if `isTight` from the last. */
function around(value: number, digits: number, isTight: boolean): Range {
  if (value === 0) return range(0, 0);
  const size = Math.abs(value);
  const unit = 2 ** Math.max(Math.floor(Math.log2(size)) - digits + 1, 0);
  const end = Math.ceil(size / unit) * unit;
  const start = isTight ? end - unit + 1 : 1;
  return value > 0 ? range(start, end) : range(-end, -start);
}

function isWithin({ low, high }: Range, value: number): boolean {
  return value >= low && value <= high;
}

export class VariantsBySize implements Variants {
  readonly #source: KernelIR;
  readonly #target: NumberTarget;
  readonly #every: Launches;
  readonly #small: Launches;
  readonly #variants: Narrowed[] = [];
  #findings: Finding[] = [];
  #searches = 0;

  /** `source` has been through `settlePrecision`. */
  static *of(source: KernelIR, target: NumberTarget): Steps<Variants> {
    const variants = new VariantsBySize(source, target);
    yield* variants.#add(variants.#small);
    return variants;
  }

  private constructor(source: KernelIR, target: NumberTarget) {
    this.#source = source;
    this.#target = target;
    this.#every = everyLaunch(source);
    this.#small = {
      threads: source.workgroup.map((size) => range(1, Math.max(2 * size, SMALL.high))),
      lengths: this.#every.lengths.map(() => SMALL),
      scalars: this.#every.scalars.map(() => SMALL),
    };
  }

  get usual(): KernelIR {
    return this.#variants[0]!.ir;
  }

  choose(launch: LaunchValues): KernelVariant {
    for (const finding of this.#findings) if (this.#covers(finding.launches, launch)) return finding;
    const finding = this.#search(launch);
    const others = this.#findings.filter(
      (other) => other.ir !== finding.ir || !this.#includes(finding.launches, other.launches),
    );
    // The usual variant is the quickest, so what is known of it is asked first.
    this.#findings = [finding, ...others.slice(0, MAX_FINDINGS)].toSorted(
      (a, b) => Number(b.ir === this.usual) - Number(a.ir === this.usual),
    );
    return finding;
  }

  #covers({ threads, lengths, scalars }: Launches, launch: LaunchValues): boolean {
    for (let axis = 0; axis < 3; axis++)
      if (!isWithin(threads[axis]!, launch.threads?.[axis] ?? ANY_THREADS.high)) return false;
    for (let i = 0; i < lengths.length; i++)
      if (!isWithin(lengths[i]!, launch.buffers[i]!.length)) return false;
    for (let i = 0; i < scalars.length; i++)
      if (this.#isInteger(i) && !isWithin(scalars[i]!, launch.scalars[i]!)) return false;
    return true;
  }

  #includes(outer: Launches, inner: Launches): boolean {
    return (['threads', 'lengths', 'scalars'] as const).every((key) =>
      inner[key].every((own, index) => contains(outer[key][index]!, own)),
    );
  }

  #isInteger(scalar: number): boolean {
    const { element } = this.#source.scalars[scalar]!;
    return element === 'i32' || element === 'u32';
  }

  #near({ threads, buffers, scalars }: LaunchValues, digits: number, isTight = false): Launches {
    const near = {
      threads: threads?.map((count) => around(count, digits, isTight)) ?? this.#every.threads,
      lengths: buffers.map(({ length }) => around(length, digits, isTight)),
      scalars: scalars.map((value, index) =>
        this.#isInteger(index) ? around(value, digits, isTight) : SMALL,
      ),
    };
    return combine(near, this.#every, intersection);
  }

  #search(launch: LaunchValues): Finding {
    const usual = this.#variants[0]!;
    if (usual.claims.length === 0)
      return { ir: usual.ir, bounds: boundsFor(usual, this.#every)!, launches: this.#every };
    const rough = this.#near(launch, 1);
    const close = this.#near(launch, 4);
    const tight = this.#near(launch, 4, true);
    const isRestless = ++this.#searches > MAX_FINDINGS;
    const attempts = this.#variants.flatMap((variant) => {
      const known = this.#findings.find(({ ir }) => ir === variant.ir)?.launches ?? this.#small;
      // A finding that keeps growing spares later launches the search, but may keep some from a narrower variant.
      const grown = variant === usual || isRestless ? [combine(known, rough, union)] : [];
      const tried = [...grown, variant === usual ? close : tight];
      return tried.map((launches) => [variant, launches] as const);
    });
    for (const [variant, launches] of attempts) {
      const bounds = boundsFor(variant, launches);
      if (bounds) return { ir: variant.ir, bounds, launches };
    }
    const launches =
      this.#variants.length < MAX_VARIANTS - 1 ? combine(this.#small, close, union) : this.#every;
    const variant = this.#variants[MAX_VARIANTS - 1] ?? finish(this.#add(launches));
    return { ir: variant.ir, bounds: boundsFor(variant, launches)!, launches: tight };
  }

  *#add(launches: Launches): Steps<Narrowed> {
    const { hasDoubles, subgroupSize } = this.#target;
    const narrowed = yield* narrow(this.#source, launches, { hasDoubles, isGuarded: true, compileRoutine });
    const ir = hasDoubles ? narrowed.ir : yield* emulateDoubles(narrowed.ir, subgroupSize);
    if (ir !== narrowed.ir) yield* checkSize(ir, MAX_EMULATED_INSTRUCTIONS);
    this.#variants.push({ ...narrowed, ir });
    return this.#variants.at(-1)!;
  }
}

/** The guards around a claim's statement, by their place among the bounds. */
function guardsAround({ definitions }: Narrowed, firstBound: number): (claim: Claim) => number[] {
  const { statements } = definitions;
  const guards = statements.flatMap((bound, place) => {
    if (bound.kind !== 'scalar' || bound.index < firstBound) return [];
    const guarded = statements.find((statement, later) => later > place && isControl(statement))!;
    return [{ index: bound.index - firstBound, ...definitions.spanOf(guarded) }];
  });
  return ({ statement }) => {
    const { start } = definitions.spanOf(statement);
    return guards.filter((guard) => guard.start <= start && start < guard.end).map(({ index }) => index);
  };
}

/** The largest bounds for a variant's guards under which its claims hold for these launches, if any do. */
function boundsFor(variant: Narrowed, launches: Launches): number[] | undefined {
  const { wide, claims, definitions } = variant;
  const broken = (exponents: readonly number[]): Claim[] => {
    if (claims.length === 0) return [];
    const bounds = exponents.map((exponent) => range(2 ** exponent, 2 ** exponent));
    const ranges = finish(
      Ranges.find(wide, { ...launches, scalars: [...launches.scalars, ...bounds] }, definitions),
    );
    return claims.filter((claim) => !isTrue(ranges, claim));
  };
  const least = wide.scalars.slice(launches.scalars.length).map(() => Math.log2(LEAST_BOUND));
  if (broken(least).length > 0) return undefined;

  // All the guards are searched by halves at once.
  const blame = guardsAround(variant, launches.scalars.length);
  const good = [...least];
  const bad = least.map(() => MAX_BOUND_EXPONENT + 1);
  while (good.some((exponent, guard) => bad[guard]! - exponent > 1)) {
    const tried = good.map((exponent, guard) => (exponent + bad[guard]!) >> 1);
    const blamed = new Set(broken(tried).flatMap(blame));
    tried.forEach((exponent, guard) => {
      if (exponent > good[guard]!) (blamed.has(guard) ? bad : good)[guard] = exponent;
    });
  }
  return (least.length === 0 || broken(good).length === 0 ? good : least).map((exponent) => 2 ** exponent);
}
