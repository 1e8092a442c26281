/**
 * Gives each vector of integers or bools lanes of 8, 16 or 32 bits. A lane holds the low bits of its value, and those
 * are either all that any use reads, or enough to give the rest by the value's range.
 */
import { ANY, someStatement, type ArrayInfo, type Range, type Value } from '@lanewise/core/compiler';
import { isDue, type Steps } from '@lanewise/core/stepwise';
import { LaneRanges } from './lane-ranges.js';
import { fits, narrowWay, packedBits, type Knowledge, type LaneBits, type Way } from './narrow-ways.js';
import { lanesOf, type VectorInstruction, type VectorProgram, type VectorStatement } from './program.js';
import { flowOf, type Source } from './value-flow.js';

export interface LaneWidths {
  /** For each value or store that is narrow, or reads narrow lanes. */
  readonly ways: ReadonlyMap<Value | VectorInstruction, Way>;
  readonly rangeOf: (value: Value) => Range;
}

const NARROW_BITS = [8, 16] as const;
/** Bytes fill a register with this many times the lanes of words. */
const BYTES_PER_WORD = 4;
/** Each vector that stays wide then takes four registers, so only a few may, or only a small share. */
const FEW_WIDE_VECTORS = 16;
const MAX_WIDE_SHARE = 0.4;
/** Work that is done lane by lane gains nothing from more lanes, and waits longer for the slowest. */
const BY_LANE_WEIGHT = FEW_WIDE_VECTORS + 1;
/** Past this many vectors, more lanes add more to the compile time than they save. */
const MAX_WIDENED_SIZE = 2000;

/** A narrow vector must fill whole registers of `width` words. */
export function* chooseLaneWidths(program: VectorProgram, width: number): Steps<LaneWidths> {
  const known = yield* knowledgeOf(program);
  const ways = new Map<Value | VectorInstruction, Way>();
  if (!known) return { ways, rangeOf: () => ANY };
  const narrow = yield* descendantsOfNarrowLoads(known);
  // Among wide work, conversions cost more than a few narrow operations save, and make each step wait longer.
  const isFree = isMostlyNarrow(yield* new Choice(known, 0, narrow).make());
  for (const [{ result, instruction }, way] of yield* new Choice(
    known,
    width,
    isFree ? narrow : new Set(),
  ).make())
    if (Math.min(way.bits, way.reads) < 32) ways.set(result ?? instruction!, way);
  return { ways, rangeOf: known.ranges.of };
}

/** The lanes that fill a register with bytes, if most of the program's work can be narrow, and otherwise 0. */
export function* lanesForNarrowWork(program: VectorProgram, width: number): Steps<number> {
  const known = yield* knowledgeOf(program);
  const ways = known && (yield* new Choice(known, 0, yield* descendantsOfNarrowLoads(known)).make());
  return ways && isMostlyNarrow(ways) && workIn(ways).length <= MAX_WIDENED_SIZE ? BYTES_PER_WORD * width : 0;
}

function isPacked(statement: VectorStatement | undefined, arrays: readonly ArrayInfo[]): boolean {
  return (statement?.kind === 'load' || statement?.kind === 'store') && packedBits(statement, arrays) < 32;
}

/** Nothing, for a program that moves no vector of narrow elements. */
function* knowledgeOf(program: VectorProgram): Steps<Knowledge | undefined> {
  const { body, arrays } = program;
  if (!someStatement(body, (statement) => isPacked(statement, arrays))) return undefined;
  const flow = yield* flowOf(program);
  return { flow, arrays, ranges: yield* LaneRanges.find(flow, arrays) };
}

function* descendantsOfNarrowLoads({ flow, arrays }: Knowledge): Steps<Set<Value>> {
  const found = new Set<Value>();
  // The second walk goes round the loops.
  for (const { instruction, result, args } of [...flow.sources, ...flow.sources]) {
    if (isDue()) yield;
    const inherits = !instruction || instruction.kind === 'op' || instruction.kind === 'permute';
    const isNarrow = inherits ? args.some((arg) => found.has(arg)) : isPacked(instruction, arrays);
    if (result && isNarrow && isIntegral(result)) found.add(result);
  }
  return found;
}

function workIn(ways: ReadonlyMap<Source, Way>): [Source, Way][] {
  return [...ways].filter(([source]) => !source.isRare && lanesIn(source) > 1);
}

function isMostlyNarrow(ways: ReadonlyMap<Source, Way>): boolean {
  const work = workIn(ways);
  let wide = 0;
  for (const [source, { bits }] of work) if (bits === 32) wide += isByLane(source) ? BY_LANE_WEIGHT : 1;
  return (
    work.some(([, { bits }]) => bits < 32) && wide <= Math.max(FEW_WIDE_VECTORS, MAX_WIDE_SHARE * work.length)
  );
}

/** A loop that carries a mask is one whose lanes leave at different times. */
function isByLane({ instruction, args, loop, result }: Source): boolean {
  if (loop) return result!.type === 'bool';
  if (instruction?.kind === 'store' && lanesOf(args[1]!) > 1) return true;
  return ['gather', 'scatter', 'spaced', 'blocks', 'update'].includes(instruction?.kind ?? '');
}

function lanesIn({ instruction, result }: Source): number {
  return instruction && 'lanes' in instruction ? instruction.lanes : result ? lanesOf(result) : 1;
}

function isIntegral(value: Value): boolean {
  return lanesOf(value) > 1 && (value.type === 'i32' || value.type === 'bool');
}

/** In instructions, for as many lanes as one register has bytes. */
function conversionCost(from: LaneBits, to: LaneBits): number {
  return (from < to ? 3 * (to - from) : 2 * (from - to)) / 8;
}

class Choice {
  readonly #known: Knowledge;
  readonly #ways = new Map<Source, Way>();
  readonly #width: number;
  readonly #fromNarrow: ReadonlySet<Value>;

  /** What is not in `fromNarrow` is narrow only as far as its uses are. A `width` of 0 lets any vector be narrow. */
  constructor(known: Knowledge, width: number, fromNarrow: ReadonlySet<Value>) {
    this.#known = known;
    this.#width = width;
    this.#fromNarrow = fromNarrow;
  }

  /** A source that gets no way is not needed, since another's way reaches past it. */
  *make(): Steps<ReadonlyMap<Source, Way>> {
    yield* this.#takeNarrowest();
    yield* this.#spareConversions();
    return this.#ways;
  }

  /** The narrowest first. */
  #waysOf(source: Source): Way[] {
    const { instruction, result, args } = source;
    const lanes = lanesIn(source);
    const wide: Way = { args, bits: 32, reads: 32 };
    if (lanes === 1 || (result && !isIntegral(result))) return [wide];
    const fills = (bits: LaneBits): boolean => lanes * bits >= 32 * this.#width;
    const narrow: Way[] = [];
    for (const bits of instruction || this.#fromNarrow.has(result!) ? NARROW_BITS : []) {
      const way = fills(bits) && narrowWay(source, bits, this.#known);
      if (way) narrow.push(fills(way.reads) ? way : { ...way, reads: bits });
    }
    const { flow, arrays } = this.#known;
    const isNarrow = (arg: Value): boolean =>
      this.#fromNarrow.has(arg) || isPacked(flow.sourceOf.get(arg)?.instruction, arrays);
    const isFromBytes = instruction?.kind === 'permute' && result!.type === 'i32' && args.some(isNarrow);
    // A permutation can add zeros to its lanes for nothing.
    const reads =
      isFromBytes &&
      NARROW_BITS.find((bits) => fills(bits) && fits(this.#known.ranges.of(result!), bits, false));
    narrow.push(reads ? { ...wide, reads } : wide);
    return narrow;
  }

  /** The fewest bits that give all of a value. */
  #exactBits(value: Value): LaneBits {
    if (value.type === 'bool') return 8;
    const range = this.#known.ranges.of(value);
    return NARROW_BITS.find((bits) => fits(range, bits, range.low < 0)) ?? 32;
  }

  /** Goes from uses to operands, and gives each source the narrowest way that serves its uses. */
  *#takeNarrowest(): Steps {
    const { sources, sourceOf } = this.#known.flow;
    const wanted = new Map<Value, LaneBits>();
    const waiting = [...sources];
    const seen = new Set<Source>();
    for (let source = waiting.pop(); source; source = waiting.pop()) {
      if (isDue()) yield;
      seen.add(source);
      const { result } = source;
      const most = !result ? 8 : isIntegral(result) ? wanted.get(result) : 32;
      // An update happens whether or not its result is read.
      if (most === undefined && source.instruction?.kind !== 'update') continue;
      const way = this.#narrowestFor(source, most ?? 32);
      this.#ways.set(source, way);
      for (const arg of way.args.filter(isIntegral)) {
        const reads = this.#takesAnyMask(source) ? 8 : way.reads;
        if ((wanted.get(arg) ?? 0) >= reads) continue;
        wanted.set(arg, reads);
        if (seen.has(sourceOf.get(arg)!)) waiting.push(sourceOf.get(arg)!);
      }
    }
  }

  #takesAnyMask({ instruction, args }: Source): boolean {
    const isTest = instruction?.kind === 'across' && (instruction.op === 'any' || instruction.op === 'all');
    return isTest && this.#fromNarrow.has(args[0]!);
  }

  /** `most` is the most bits that any use reads. */
  #narrowestFor(source: Source, most: LaneBits): Way {
    const { result, args, loop } = source;
    // What a loop carries, and masks that are only combined, would otherwise be converted back and forth.
    const followsUses = loop !== undefined || (args.length > 0 && args.every(({ type }) => type === 'bool'));
    const isFree = result && this.#fromNarrow.has(result) && !followsUses;
    const least = isFree ? Math.min(most, this.#exactBits(result)) : most;
    return this.#waysOf(source).find(({ bits, reads }) => bits >= (reads > bits ? most : least))!;
  }

  /** Goes from operands to uses, and takes a wider way where that costs less than the conversions which it spares. */
  *#spareConversions(): Steps {
    const { sources, sourceOf } = this.#known.flow;
    const readAs = new Map<Value, Set<LaneBits>>();
    for (const [source, { args, reads }] of this.#ways) {
      if (isDue()) yield;
      if (this.#takesAnyMask(source)) continue;
      for (const arg of args.filter(isIntegral)) readAs.set(arg, (readAs.get(arg) ?? new Set()).add(reads));
    }
    const costOf = ({ args, bits, reads }: Way, result: Value): number => {
      let cost = Math.max(bits, reads) / 8 + (reads > bits ? conversionCost(reads, bits) : 0);
      for (let at = 0; at < args.length; at++) {
        const arg = args[at]!;
        if (!isIntegral(arg) || args.indexOf(arg) < at) continue;
        const source = sourceOf.get(arg)!;
        const held = this.#ways.get(source)?.bits ?? 0;
        if (held < Math.min(reads, this.#exactBits(arg))) return Infinity;
        const isSplat = source.instruction?.kind === 'op' && source.args.every((one) => lanesOf(one) === 1);
        if (!isSplat) cost += conversionCost(held as LaneBits, reads);
      }
      for (const wanted of readAs.get(result) ?? []) cost += conversionCost(bits, wanted);
      return cost;
    };
    for (const source of sources) {
      if (isDue()) yield;
      const narrowest = this.#ways.get(source);
      const { result, loop } = source;
      if (!narrowest || narrowest.bits === 32 || !result || loop) continue;
      const wider = this.#waysOf(source).filter(({ bits }) => bits > narrowest.bits);
      let least = costOf(narrowest, result);
      for (const way of wider) {
        const cost = costOf(way, result);
        if (cost < least) this.#ways.set(source, way);
        least = Math.min(least, cost);
      }
    }
  }
}
