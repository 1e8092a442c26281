/**
 * Gives each vector of integers or bools lanes of 8, 16 or 32 bits. A lane holds the low bits of its value, and those
 * are either all that any use reads, or enough to give the rest by the value's range.
 */
import { ANY, someStatement, type Range, type Value } from '@lanewise/core/compiler';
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

/** Bytes fill a register with this many times the lanes of words. */
const BYTES_PER_WORD = 4;
/** Each vector that stays wide then takes four registers, so only a few may, or only a small share. */
const FEW_WIDE_VECTORS = 16;
const MAX_WIDE_SHARE = 0.4;
/** Past this many vectors, more lanes add more to the compile time than they save. */
const MAX_WIDENED_SIZE = 2000;

/** A narrow vector must fill whole registers of `width` words. */
export function* chooseLaneWidths(program: VectorProgram, width: number): Steps<LaneWidths> {
  const choice = yield* Choice.make(program, width);
  const ways = new Map<Value | VectorInstruction, Way>();
  for (const [{ result, instruction }, way] of choice?.ways ?? [])
    if (Math.min(way.bits, way.reads) < 32) ways.set(result ?? instruction!, way);
  return { ways, rangeOf: choice?.known.ranges.of ?? ((): Range => ANY) };
}

/** The lanes that fill a register with bytes, if most of the program's work can be narrow, and otherwise 0. */
export function* lanesForNarrowWork(program: VectorProgram, width: number): Steps<number> {
  let [all, wide] = [0, 0];
  for (const [source, { bits }] of (yield* Choice.make(program, 0))?.ways ?? []) {
    if (source.isRare || lanesIn(source) === 1) continue;
    all++;
    if (bits === 32) wide += isByLane(source) ? FEW_WIDE_VECTORS / 4 : 1;
  }
  const gains =
    wide < all && all <= MAX_WIDENED_SIZE && wide <= Math.max(FEW_WIDE_VECTORS, MAX_WIDE_SHARE * all);
  return gains ? BYTES_PER_WORD * width : 0;
}

function isByLane({ instruction }: Source): boolean {
  return ['gather', 'scatter', 'spaced', 'update'].includes(instruction?.kind ?? '');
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
  readonly known: Knowledge;
  /** Those that have none are not needed, since a way reaches past them. */
  readonly ways = new Map<Source, Way>();
  readonly #width: number;
  /** What descends from a narrow load. Anything else is narrow only as far as its uses are. */
  readonly #fromNarrow = new Set<Value>();

  static *make(program: VectorProgram, width: number): Steps<Choice | undefined> {
    const { body, arrays } = program;
    const isPacked = (statement: VectorStatement): boolean =>
      (statement.kind === 'load' || statement.kind === 'store') && packedBits(statement, arrays) < 32;
    if (!someStatement(body, isPacked)) return undefined;
    const flow = yield* flowOf(program);
    const choice = new Choice({ flow, arrays, ranges: yield* LaneRanges.find(flow, arrays) }, width);
    // The second walk goes round the loops.
    for (const { instruction, result, args } of [...flow.sources, ...flow.sources]) {
      if (isDue()) yield;
      const inherits = !instruction || instruction.kind === 'op' || instruction.kind === 'permute';
      const isNarrow = inherits ? args.some((arg) => choice.#fromNarrow.has(arg)) : isPacked(instruction);
      if (result && isNarrow && isIntegral(result)) choice.#fromNarrow.add(result);
    }
    yield* choice.#takeNarrowest();
    yield* choice.#spareConversions();
    return choice;
  }

  private constructor(known: Knowledge, width: number) {
    this.known = known;
    this.#width = width;
  }

  /** The narrowest first. */
  #waysOf(source: Source): Way[] {
    const { instruction, result, args } = source;
    const fills = (bits: LaneBits): boolean =>
      lanesIn(source) > 1 && lanesIn(source) * bits >= 32 * this.#width;
    const mayBeNarrow = instruction !== undefined || this.#fromNarrow.has(result!);
    const narrow = ([8, 16] as const).flatMap((bits): Way[] => {
      const way = mayBeNarrow && fills(bits) ? narrowWay(source, bits, this.known) : undefined;
      return way ? [fills(way.reads) ? way : { ...way, reads: bits }] : [];
    });
    const wide: Way = { args, bits: 32, reads: 32 };
    const isFromBytes =
      instruction?.kind === 'permute' && result!.type === 'i32' && this.#fromNarrow.has(result!);
    // A permutation can add zeros to its lanes for nothing.
    const reads = ([8, 16] as const).find(
      (bits) => isFromBytes && fills(bits) && fits(this.known.ranges.of(result!), bits, false),
    );
    return [...narrow, { ...wide, reads: reads ?? 32 }];
  }

  /** The fewest bits that give all of a value. */
  #exactBits(value: Value): LaneBits {
    if (value.type === 'bool') return 8;
    const range = this.known.ranges.of(value);
    return ([8, 16] as const).find((bits) => fits(range, bits, range.low < 0)) ?? 32;
  }

  /** Goes from uses to operands, and gives each source the narrowest way that serves its uses. */
  *#takeNarrowest(): Steps {
    const { sources, sourceOf } = this.known.flow;
    const wanted = new Map<Value, LaneBits>();
    const [waiting, seen] = [[...sources], new Set<Source>()];
    for (let source = waiting.pop(); source; source = waiting.pop()) {
      if (isDue()) yield;
      seen.add(source);
      const { result } = source;
      const most = !result ? 8 : isIntegral(result) ? wanted.get(result) : 32;
      // An update happens whether or not its result is read.
      if (most === undefined && source.instruction?.kind !== 'update') continue;
      const way = this.#narrowestFor(source, most ?? 32);
      this.ways.set(source, way);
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
    const { sources, sourceOf } = this.known.flow;
    const readAs = new Map<Value, Set<LaneBits>>();
    for (const [source, { args, reads }] of this.ways) {
      if (isDue()) yield;
      if (this.#takesAnyMask(source)) continue;
      for (const arg of args.filter(isIntegral)) readAs.set(arg, (readAs.get(arg) ?? new Set()).add(reads));
    }
    const costOf = ({ args, bits, reads }: Way, result: Value): number => {
      let cost = Math.max(bits, reads) / 8 + (reads > bits ? conversionCost(reads, bits) : 0);
      for (const arg of new Set(args.filter(isIntegral))) {
        const source = sourceOf.get(arg)!;
        const held = this.ways.get(source)?.bits ?? 0;
        if (held < Math.min(reads, this.#exactBits(arg))) return Infinity;
        const isSplat = source.instruction?.kind === 'op' && source.args.every((one) => lanesOf(one) === 1);
        if (!isSplat) cost += conversionCost(held as LaneBits, reads);
      }
      for (const wanted of readAs.get(result) ?? []) cost += conversionCost(bits, wanted);
      return cost;
    };
    for (const source of sources) {
      if (isDue()) yield;
      const [narrowest, { result, loop }] = [this.ways.get(source), source];
      if (!narrowest || narrowest.bits === 32 || !result || loop) continue;
      const wider = this.#waysOf(source).filter(({ bits }) => bits > narrowest.bits);
      const cheaper = (best: Way, way: Way): Way => (costOf(way, result) < costOf(best, result) ? way : best);
      this.ways.set(source, wider.reduce(cheaper, narrowest));
    }
  }
}
